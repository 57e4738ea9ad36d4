"""The old name of `ImportJob`. Delete this module once `any_file.py` uses the new one."""

from tracker.importers.job import ImportJob

Intake = ImportJob
