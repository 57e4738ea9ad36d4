"""What the keys do in a fight: the ruleset's actions, and the app's own commands."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.engine.actions import Action, Command, Cost, Shortcut
from tracker.engine.message import Refusal
from tracker.engine.state import AnyCombatant
from tracker.ui.keys import KeyCommand
from tracker.ui.prompts.base import FightContext, Offer
from tracker.ui.prompts.command_line import CommandLine
from tracker.ui.prompts.house.abilities import use_command
from tracker.ui.prompts.questions.squares import Placing
from tracker.ui.screens.fight import between, file_commands

WHILE_ASKING = frozenset({"sheets", "dice", "totals", "odds", "chart", "save", "export", "home", "log", "search"})
"""The commands that work while a question is open."""

_BY_SCREEN = ("set", "add", "rule", "reverse", "forget")
"""Verbs that the app reaches through a screen or the log instead."""


_OF_CAMPAIGN = ("next", "rest", "update", "adjourn", "enter")
"""In an evening these have a group of their own in the menu."""

_BY_FORM = {"effect": "effect", "ability": "ability", "remind": "reminder"}


def _way_in(context: FightContext, action: Action, command: Command) -> Callable[[], object]:
    """A ruleset's own action may have the verb of a common one, and is then begun like any other."""
    if action.gives_way and action.verb in _BY_FORM:
        return partial(make_rule, context, _BY_FORM[action.verb])
    if action.gives_way and action.verb == "next":
        return partial(between.choose_next, context.game, partial(file_commands.add_file, context.game, clearing=True))
    if action.gives_way and action.verb == "update":
        return partial(between.choose_sheet, context.game)
    return lambda: context.begin(as_begun(context, command))


def as_begun(context: FightContext, command: Command) -> Command:
    """The command that an action's key begins just now."""
    is_common_use = command.verb == "use" and context.game.rules.actions[command.verb].gives_way
    return use_command(context) if is_common_use else command


def offers(context: FightContext) -> dict[str, Offer]:
    found = {}
    for action in context.game.rules.actions.values():
        plain = [] if action.verb in _BY_SCREEN else [Shortcut(action.verb, action.key, {}, action.shown)]
        group = "house" if action.gives_way else "gm" if action.cost is Cost.GM else "actions"
        group = "campaign" if context.game.campaign and action.verb in _OF_CAMPAIGN else group
        for way in (*plain, *action.shortcuts):
            command, label = Command(action.verb, dict(way.answers)), context.game.words(f"verb.{way.name}")
            if action.gives_way and action.verb in _BY_FORM:
                label = context.game.words(f"house.new-{_BY_FORM[action.verb]}")
            key = context.state.bind(way.name, _way_in(context, action, command), label, way.key, group)
            found[way.name] = Offer(key, action, command, way.shown)
    return found


def own_commands(
    context: FightContext, open_log: Callable[..., object], go_home: Callable[[], object]
) -> dict[str, KeyCommand]:
    game, state = context.game, context.state
    groups: dict[str, dict[str, Callable[[], object]]] = {
        "actions": {
            "play-turn": partial(_play_turn, context),
            "overrule": lambda: setattr(context, "overruling", not context.overruling),
        },
        "gm": {
            "add": partial(file_commands.add, game),
            "edit": partial(_edit, context),
            "hide": partial(_hide, context),
            "place": lambda: setattr(context, "overlay", Placing(context, _subject(context))),
            "command": lambda: setattr(context, "overlay", CommandLine(context)),
        },
        "view": {
            "log": open_log,
            "search": partial(open_log, searching=True),
            "sheets": lambda: setattr(context, "reading_sheets", not context.reading_sheets),
            "odds": partial(_toggle_odds, context),
            "chart": partial(_toggle_chart, context),
            "simulate": partial(_simulate, context),
        },
        "campaign": {"absent": partial(context.begin, Command("leave", {"as": "absent"}))},
        "house": {"house-rules": partial(_house_rules, context)},
        "session": {
            "dice": game.next_dice_mode,
            "totals": game.toggle_totals,
            "rulings": partial(_rulings, context),
            "add-file": partial(file_commands.add_file, game),
            "next-file": partial(file_commands.add_file, game, clearing=True),
            "save": partial(file_commands.save, game),
            "export": partial(file_commands.export, game),
            "home": partial(state.leave_all, go_home),
        },
    }
    bound = {name: state.bind(name, run, group=group) for group, runs in groups.items() for name, run in runs.items()}
    if game.campaign:
        bound["home"] = bound["home"]._replace(label=state.words("command.home-page"))
    return bound


def _subject(context: FightContext) -> AnyCombatant:
    """Whoever is selected, or else whose turn it is, or else the first in the order."""
    if not (id := context.selected or context.game.fight.active or next(iter(context.listed), None)):
        raise Refusal("nobody-here", remedy="add")
    combatant: AnyCombatant = context.game.fight.combatants[id]
    return combatant


def _play_turn(context: FightContext) -> None:
    context.overruling = False
    context.game.play_turn()


def _hide(context: FightContext) -> None:
    """With nobody selected, the key reveals: the actor if it is hidden, or else the first who is."""
    fight = context.game.fight
    hidden = [id for id in (fight.active, *context.listed) if id and fight.combatants[id].hidden]
    if not (id := context.selected or next(iter(hidden), None)):
        raise Refusal("select-first")
    combatant = fight.combatants[id]
    context.game.play(Command("set", {"targets": combatant.handle, "hidden": "no" if combatant.hidden else "yes"}))


def _edit(context: FightContext) -> None:
    from tracker.ui.screens.forms.sheet_editor import sheet_editor_in

    context.state.open(sheet_editor_in(context.game, _subject(context)))


def _rulings(context: FightContext) -> None:
    from tracker.ui.screens.forms.rulings import rulings_editor_in

    context.state.open(rulings_editor_in(context.game))


def _house_rules(context: FightContext) -> None:
    from tracker.ui.screens.forms.house.books import SessionBook
    from tracker.ui.screens.forms.house.rule_list import RuleList

    context.state.open(RuleList(SessionBook(context.game), [context.selected] if context.selected else []))


def make_rule(context: FightContext, kind: str, name: str = "", to: Sequence[str] = ()) -> None:
    """It is for whoever is selected, unless others are named."""
    from tracker.ui.screens.forms.house.books import SessionBook
    from tracker.ui.screens.forms.house.rule_editor import open_rule_editor

    to = to or ([context.selected] if context.selected else [])
    open_rule_editor(SessionBook(context.game), kind, name=name, to=to)


def _simulate(context: FightContext) -> None:
    from tracker.ui.screens.simulation import SimulationScreen

    context.state.open(SimulationScreen(context.state, context.game.session, context.game))


def _toggle_odds(context: FightContext) -> None:
    state = context.state
    state.remember("odds", not state.settings.odds)
    state.say(state.words("notice.odds-on" if state.settings.odds else "notice.odds-off"), "news")


def _toggle_chart(context: FightContext) -> None:
    context.charting = not context.charting
    if not context.game.dialogue.open:
        context.state.say(context.state.words("notice.chart-on" if context.charting else "notice.chart-off"), "news")
