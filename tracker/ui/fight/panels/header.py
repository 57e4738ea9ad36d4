"""The top line: where the fight has got to, who is next, who rolls, and whether it is saved."""

from typing import TYPE_CHECKING

from tracker.engine import turns
from tracker.engine.state import Phase
from tracker.history.session import DiceMode
from tracker.ui.lines import Line, Span, block, fit, inset, name_cell, paragraphs, span, toned, width_of

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

_DOT = Span(" · ", "dim")


def draw(page: "FightPage", width: int) -> list[Line]:
    game, words = page.game, page.words
    session, fight, failure = game.session, game.fight, game.autosave.failure
    dice = words(f"dice.{session.dice}") + words("dice.totals") * (session.totals and session.dice is not DiceMode.AUTO)
    saving = ("unsaved", "danger bold") if failure else ("saved", "dim") if game.saved else ("saving", "dim")
    # The three words take one width, so that nothing moves when one gives way to another.
    widest = max(width_of([span(words(f"header.{state}"))]) for state in ("saved", "saving"))
    status = [span(words(f"header.{saving[0]}"), saving[1])]
    right = [span(dice, "dim", game.next_dice_mode), _DOT, *fit(status, max(widest, width_of(status)))]

    def short(name: str) -> str:
        return name_cell(name, max(12, (width - 48) // 2)).rstrip()

    if fight.phase is not Phase.FIGHT:
        now, later = [span(f" {words(f'phase.{fight.phase}')} ", "accent badge")], []
    else:
        turn = words("event.turn", name=short(fight.actor.name)) if fight.active else words("state.nobody")
        now = [span(words("event.round", round=fight.round)), Span(" "), span(f" {turn} ", "accent badge")]
        upcoming = turns.upcoming(game.rules, fight)[:1]
        later = [Span(" "), span(words("state.next", name=short(fight.names(upcoming)[0])), "dim")] if upcoming else []
    room = width - width_of([*now, *later, *right, _DOT]) - 4
    title = [span(session.title, "bold")]
    title = [*fit(title, min(room, width_of(title))), _DOT] if session.title and room >= 8 else []
    lines = [page.header([*title, *now, *later], width, right if width >= 60 else status)]

    if failure:
        # The whole path could fill the banner before the cause is reached.
        cause, file = failure.args.get("cause", failure), game.autosave.store.path.name
        wording = "header.failure-rescued" if game.autosave.rescued else "header.failure"
        text = words(wording, cause=cause, file=file, key=page.binding("save").shown_key)
        banner = inset(paragraphs(text, width - 2))[:4]
        lines += [toned(line, "danger badge") for line in block(banner, width, len(banner))]
    return lines
