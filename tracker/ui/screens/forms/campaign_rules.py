"""Editing a campaign's house rules and rulings."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from tracker.engine.house.declared import HouseRules
from tracker.engine.sheets.tables import Table, read_table, write_table
from tracker.engine.state import Rulings
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.campaigns.house_rules import save_house_rules
from tracker.ui.screens.forms.house.books import RuleBook
from tracker.ui.screens.forms.house.rule_list import RuleList
from tracker.ui.screens.forms.rulings import rulings_editor
from tracker.ui.state import AppState


def _save_rules(state: AppState, folder: Path, rulings: Rulings | None, house: HouseRules | None) -> None:
    now = read_campaign(folder)
    rulings = rulings or now.rulings or now.rules.rulings_type()
    kept = save_house_rules(folder, rulings, now.house if house is None else house)
    state.say(state.words("page.rules-saved" if kept else "page.rules-rewritten"))


class _CampaignBook(RuleBook):
    heading, kinds = "page.own-rules", ("effect", "ability")


def edit_house_rules(state: AppState, folder: Path, saved: Callable[[], object]) -> None:
    def changed(house: HouseRules) -> None:
        _save_rules(state, folder, None, house)
        saved()

    campaign = read_campaign(folder)
    state.open(RuleList(_CampaignBook(state, campaign.rules, replace(campaign.house, reminders=()), changed)))


def edit_rulings(state: AppState, folder: Path, saved: Callable[[], object]) -> None:
    campaign = read_campaign(folder)
    rules = campaign.rules

    def apply(table: Table) -> None:
        _save_rules(state, folder, read_table(rules.rulings_type, table), None)
        saved()

    editor = rulings_editor(state, rules, write_table(campaign.rulings or rules.rulings_type(), whole=True), apply)
    editor.keeps_itself = False  # It could be brought back only as a lone encounter's.
    state.open(editor)
