"""Sheets: reading and writing their tables, and putting them into a fight."""
