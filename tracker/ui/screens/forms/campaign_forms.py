"""The forms that the start screen and a campaign's page open."""

from tracker.ui.screens.forms.campaign_grids import PartyGrid, PreparedGrid, save_fight
from tracker.ui.screens.forms.campaign_rules import edit_house_rules, edit_rulings

__all__ = ["PartyGrid", "PreparedGrid", "edit_house_rules", "edit_rulings", "save_fight"]
