"""The editor that the fight's screen opens for the rulings."""

from tracker.ui.screens.forms.rulings import rulings_editor_in

__all__ = ["rulings_editor_in"]
