"""Widgets. Each is given what it shows, and reports a click with a message."""
