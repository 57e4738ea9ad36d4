"""The quick-entry grid: a row for each combatant."""

from tracker.ui.screens.forms.grid.screen import AddCombatants, GridScreen, encounter_grid, newcomers_grid

__all__ = ["AddCombatants", "GridScreen", "encounter_grid", "newcomers_grid"]
