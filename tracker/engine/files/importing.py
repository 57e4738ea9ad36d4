"""Importers that a ruleset brings."""


class Importer:
    """A reader of another tool's format."""
