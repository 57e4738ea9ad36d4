"""The old name of `implausible_values`. Delete this module once `any_file.py` uses the new one."""

from tracker.importers.implausible import implausible_values

doubts = implausible_values
