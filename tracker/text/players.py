"""The wording of the players' view. It is given only what `play.players.public` lets through."""

from collections.abc import Iterator

from tracker.engine.letters import letter
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.squares import Square
from tracker.play.players.public import Seen, View
from tracker.text.entries import LogLine
from tracker.text.log import tell
from tracker.text.map import Token, on_top, plain_map
from tracker.text.state import counters_text, moment, worth_telling
from tracker.text.terminal import columns
from tracker.text.wording import Words

LOG_ENTRIES = 120
"""How far back the view's log goes."""


def heading(words: Words, view: View) -> tuple[str, str, str]:
    """The title, where the fight has got to, and who is next."""
    active = next((seen.name for seen in view.order if seen.active), None)
    if view.gm_turn:
        now = f"{words('event.round', round=view.round)} · {words('state.gm-turn')}"
    else:
        now = moment(words, view.phase, view.round, active)
    return view.title, now, words("state.next", name=view.next) if view.next else ""


def state_words(words: Words, rules: AnyRuleset, seen: Seen) -> str:
    conditions = [
        words(f"condition.{condition}") for condition in worth_telling(rules, seen.conditions, down=seen.down)
    ]
    plain = [] if seen.pc or seen.down else [words("state.hurt" if seen.hurt else "state.unhurt")]
    return words.join(conditions or plain) if seen.hurt else words.join(plain + conditions)


def map_labels(view: View) -> dict[str, str]:
    """Letters, by id, that tie the map to the list. The GM's numbers would show a gap where someone is hidden."""
    placed = sorted((not seen.pc, seen.name, seen.id) for seen in view.order if seen.at)
    return {id: letter(position).lower() for position, (_, _, id) in enumerate(placed, 1)}


def log_of(words: Words, rules: AnyRuleset, view: View) -> Iterator[LogLine]:
    for index, entry in enumerate(view.log):
        line = tell(words, rules, entry)
        if index in view.taken_back:
            line.headline.append((words("replay.taken-back"), "dim"))
        yield line


def map_tokens(view: View) -> dict[Square, Token]:
    labels = map_labels(view)
    return on_top((s.at, Token(labels[s.id], s.side, s.facing, s.down, s.active)) for s in view.order if s.at)


def view_lines(words: Words, rules: AnyRuleset, view: View) -> list[str]:
    """What `tracker watch --once` prints."""
    labels = map_labels(view)
    rows = [
        [
            "▸" if seen.active else "",
            *([labels.get(seen.id, "")] if labels else []),
            seen.name,
            f"{seen.hp[0]}/{seen.hp[1]}" if seen.hp else "",
            counters_text(words, seen.counters),
            state_words(words, rules, seen),
        ]
        for seen in view.order
    ]
    lines = [" · ".join(filter(None, heading(words, view))), "", *columns(rows)]
    if tokens := map_tokens(view):
        lines += ["", *plain_map(tokens)]
    log = []
    for line in log_of(words, rules, view):
        log += [
            *filter(None, [line.text]),
            *(f"── {text} ──" if kind == "round" else text for kind, text in line.then),
        ]
    return [*lines, "", *log] if log else lines
