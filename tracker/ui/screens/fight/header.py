"""The top of a fight: where it has got to, who is next, who rolls, and whether it is saved."""

from collections.abc import Callable

from rich.cells import cell_len
from textual.content import Content

from tracker.engine.state import Phase
from tracker.history.session import DiceMode
from tracker.ui.content import CHOSEN, DIM, cell, fit, join, link, name_cell, text
from tracker.ui.prompts.base import FightContext
from tracker.ui.session.game import Game

_DOT = text(" · ", DIM)
_SHORTEST_TITLE = 20
"""A title is not cut to fewer cells than this."""


def header(game: Game, width: int) -> tuple[Content, Content]:
    """Its two ends. The title shows if there is room for it in everyone's turn, so that it does not come and go."""

    def short(name: str) -> str:
        return name_cell(name, max(12, (width - 46) // 2)).rstrip()

    moment, status, title = _moment(game, short), _status(game, width), game.session.title
    longest = short(max((c.name for c in game.fight.combatants.values()), key=cell_len, default=""))
    room = width - _moment(game, lambda _: longest).cell_length - status.cell_length - _DOT.cell_length - 1
    if title and room >= min(cell_len(title), _SHORTEST_TITLE):
        moment = join(fit(text(title, "bold"), min(room, cell_len(title))), _DOT, moment)
    return moment, status


def _moment(game: Game, short: Callable[[str], str]) -> Content:
    words, fight = game.words, game.fight
    phase = Phase.SETUP if game.awaits_start else fight.phase
    round, now, later = "", words("header.adjourned" if game.adjourned else f"phase.{phase}"), ""
    if phase is Phase.FIGHT and not game.adjourned:
        round, now = words("event.round", round=fight.round), words("state.nobody")
        if fight.active:
            now = words("header.interrupts" if fight.paused else "event.turn", name=short(fight.actor.name))
        if fight.paused and not fight.paused[-1].removed:
            later = words("header.interrupted", name=short(fight.combatants[fight.paused[-1].id].name))
        elif upcoming := game.upcoming:
            later = words("state.next", name=short(fight.combatants[upcoming[0]].name))
    return join(round, text(f" {now} ", CHOSEN), text(later, DIM), gap=" ")


def _status(game: Game, width: int) -> Content:
    words, session, failed = game.words, game.session, game.autosave.failure is not None
    word = words("header.unsaved" if failed else "header.saved" if game.saved else "header.saving")
    # "Saving" and "saved" take one width, so that nothing moves when one gives way to the other.
    saving = text(cell(word, max(6, cell_len(word))), "bold $danger" if failed else DIM)
    totals = words("dice.totals") if session.totals and session.dice is not DiceMode.AUTO else ""
    dice = link(text(words(f"dice.{session.dice}") + totals, DIM), "command", "dice")
    return join(" ", dice, _DOT, saving) if width >= 58 else saving


def failure_text(context: FightContext) -> str:
    """The whole path could fill the banner before the cause is reached, so it has only the file's name."""
    autosave, key = context.game.autosave, context.commands["save"].shown_key
    if not (failure := autosave.failure):
        return ""
    wording = "header.failure-rescued" if autosave.rescued else "header.failure"
    return context.game.words(wording, cause=failure.args.get("cause", failure), file=autosave.store.path.name, key=key)
