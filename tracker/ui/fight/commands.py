"""What the keys do on the fight page: the ruleset's actions, and the app's own commands."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tracker.engine.actions import Action, Command, Cost, Shortcut
from tracker.engine.fields import fields_of
from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import Table, read_table, whole_sheet, write_table
from tracker.engine.state import AnyCombatant, AnyFight, Phase
from tracker.ui.fight import paperwork
from tracker.ui.keys import Binding

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

WHILE_ASKING = frozenset({"sheets", "dice", "totals", "odds", "chart", "save", "export", "home", "log", "search"})
"""The commands that work while a question is open."""

_BY_PAGE = ("set", "add", "rule", "reverse")
"""Verbs that the app reaches through a page or the log instead."""


class Offer(NamedTuple):
    """An action, or one of its shortcuts."""

    binding: Binding
    action: Action
    command: Command
    shown: Callable[[Any], object] | None

    def fits(self, fight: AnyFight) -> bool:
        """Whether it is worth listing just now."""
        needs_actor = self.action.cost is not Cost.GM and fight.phase is Phase.FIGHT
        if fight.phase not in self.action.phases or (needs_actor and fight.active is None):
            return False
        return self.shown is None or bool(self.shown(fight))


def offers(page: "FightPage") -> list[Offer]:
    found = []
    for action in page.game.rules.actions.values():
        plain = [Shortcut(action.verb, action.key, {}, action.shown)] * (action.verb not in _BY_PAGE)
        for way in (*plain, *action.shortcuts):
            command = Command(action.verb, dict(way.answers))
            binding = page.desk.bind(way.name, partial(page.begin, command), page.words(f"verb.{way.name}"), way.key)
            found.append(Offer(binding, action, command, way.shown))
    return found


def own_bindings(page: "FightPage") -> list[Binding]:
    game = page.game
    runs: dict[str, Callable[[], object]] = {
        "command": page.open_command_line,
        "play-turn": partial(_play_turn, page),
        "add": partial(paperwork.add, page),
        "edit": partial(_edit, page),
        "log": page.open_log,
        "search": partial(page.open_log, searching=True),
        "sheets": lambda: setattr(page, "reading_sheets", not page.reading_sheets),
        "hide": partial(_hide, page),
        "simulate": partial(_simulate, page),
        "overrule": partial(_overrule, page),
        "place": lambda: page.open_placing(_subject(page)),
        "dice": game.next_dice_mode,
        "totals": game.toggle_totals,
        "odds": partial(_toggle_odds, page),
        "chart": partial(_toggle_chart, page),
        "rulings": partial(_rulings, page),
        "add-file": partial(paperwork.add_file, page),
        "save": partial(paperwork.save, page),
        "export": partial(paperwork.export, page),
        "home": lambda: page.desk.leave_all(page.opener.home),
    }
    return [page.desk.bind(name, run) for name, run in runs.items()]


def _subject(page: "FightPage") -> AnyCombatant:
    """Whoever is selected, or else whose turn it is, or else the first in the order."""
    if not (id := page.selected or page.game.fight.active or next(iter(page.listed), None)):
        raise Refusal("nobody-here", remedy="add")
    combatant: AnyCombatant = page.game.fight.combatants[id]
    return combatant


def _play_turn(page: "FightPage") -> None:
    page.overruling = False
    page.game.play_turn()


def _overrule(page: "FightPage") -> None:
    page.overruling = not page.overruling


def _hide(page: "FightPage") -> None:
    """With nobody selected, the key reveals: the actor if it is hidden, or else the first who is."""
    fight = page.game.fight
    hidden = [id for id in (fight.active, *page.listed) if id and fight.combatants[id].hidden]
    if not (id := page.selected or next(iter(hidden), None)):
        raise Refusal("select-first")
    combatant = fight.combatants[id]
    page.game.play(Command("set", {"targets": combatant.handle, "hidden": "no" if combatant.hidden else "yes"}))


def _edit(page: "FightPage") -> None:
    from tracker.ui.pages.editor import sheet_editor

    game, combatant = page.game, _subject(page)

    def apply(table: Table) -> None:
        game.do(lambda: game.controller.change_sheet(combatant.id, table))

    page.desk.open(sheet_editor(page.desk, game.rules, whole_sheet(combatant), apply, joined=combatant))


def _rulings(page: "FightPage") -> None:
    from tracker.ui.pages.editor import rulings_editor

    game = page.game

    def apply(table: Table) -> None:
        rulings = read_table(game.rules.rulings_type, table)
        fields = fields_of(type(rulings)).values()
        game.play(Command("rule", {field.key: field.kind.text(getattr(rulings, field.attribute)) for field in fields}))

    page.desk.open(rulings_editor(page.desk, game.rules, write_table(game.fight.rulings, whole=True), apply))


def _simulate(page: "FightPage") -> None:
    from tracker.ui.pages.simulation import SimulationPage

    page.desk.open(SimulationPage(page.desk, page.game.session))


def _toggle_odds(page: "FightPage") -> None:
    page.desk.remember("odds", not page.desk.settings.odds)
    page.desk.say(page.words("notice.odds-on" if page.desk.settings.odds else "notice.odds-off"), "accent")


def _toggle_chart(page: "FightPage") -> None:
    page.charting = not page.charting
    if not page.game.dialogue.open:
        page.desk.say(page.words("notice.chart-on" if page.charting else "notice.chart-off"), "accent")
