"""Rosters, as text or in a workbook."""
