"""A terminal combat tracker for game masters."""

__version__ = "1.0.0"
