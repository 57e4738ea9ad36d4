"""The wording of the present state."""

import re
from collections.abc import Iterable, Mapping

from tracker.engine import effects, turns
from tracker.engine.house.kinds import CUE
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.state import (
    LEAVING,
    OFFSTAGE,
    SURRENDERED,
    AnyCombatant,
    AnyFight,
    Phase,
)
from tracker.history.session import Session
from tracker.text.house import what_it_does
from tracker.text.terminal import columns
from tracker.text.wording import Words

_WHEREABOUTS = (OFFSTAGE, SURRENDERED, *LEAVING)
_PHRASE = re.compile(r"(?:^|(?<=[:;] ))[A-Za-z][A-Za-z ]*?(?=: |; | \[|$)")


def moment(words: Words, phase: str, round: int, active: str | None) -> str:
    """Where the fight has got to: `Round 2 · Aya's turn`."""
    if phase != Phase.FIGHT:
        return words(f"phase.{phase}")
    turn = words("event.turn", name=active) if active else words("state.nobody")
    return f"{words('event.round', round=round)} · {turn}"


def worth_telling(rules: AnyRuleset, conditions: Iterable[str], *, down: bool) -> list[str]:
    """The grave ones first. That someone who is down is also prone, or reeling, is left out."""
    known = {name: rules.conditions.get(name) for name in conditions}
    grave = [name for name, each in known.items() if each and each.grave]
    minor = [name for name, each in known.items() if down and each and each.lasts is not Lasts.LIFTED]
    return grave + [name for name in known if name not in (*grave, *minor) or name in _WHEREABOUTS]


def notes_text(words: Words, notes: str) -> str:
    """A sheet's notes. An import writes its own phrases there in English, and they are shown in the GM's language."""

    def key(phrase: str) -> str:
        return "in-notes." + phrase.lower().replace(" ", "-")

    def worded(found: re.Match[str]) -> str:
        return words(key(found[0])) if words.has(key(found[0])) else found[0]

    def line(text: str) -> str:
        label, colon, _ = text.partition(": ")
        return _PHRASE.sub(worded, text) if colon and words.has(key(label)) else text

    return notes if words.language == "en" else "\n".join(map(line, notes.split("\n")))


def condition_name(words: Words, combatant: AnyCombatant, condition: str) -> str:
    """With the rounds that it has left, if it is timed."""
    name, rounds = words(f"condition.{condition}"), combatant.marks.get(condition)
    if condition == OFFSTAGE and combatant.arrival is not None:
        return words("state.on-cue") if combatant.arrival == CUE else words("state.arrives", n=combatant.arrival)
    return words("state.timed", condition=name, n=rounds) if rounds else name


def counters_text(words: Words, counters: Mapping[str, int]) -> str:
    """The counters that are not 0, with their names."""
    return " ".join(f"{words(f'counter.{key}')} {n}" for key, n in counters.items() if n)


def listed(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """Everyone, in this round's order or the order that a fight would have. Those offstage come last."""
    offstage = (id for id, combatant in fight.combatants.items() if combatant.offstage)
    return [*(fight.order or turns.ordinary_order(rules, fight)), *offstage]


def state_lines(words: Words, session: Session) -> list[str]:
    """What `tracker show` prints."""
    rules, fight = session.rules, session.fight
    head = [session.title, moment(words, fight.phase, fight.round, fight.actor.name if fight.active else None)]
    if fight.active:
        main, sub = turns.left(rules, fight)
        head.append(words("state.left", main=main, sub=sub))
    rows = []
    for id in listed(rules, fight):
        c = fight.combatants[id]
        conditions = [condition_name(words, c, condition) for condition in rules.listed_conditions(fight, c)]
        conditions += [f"{name} {now}/{most}" for name, (now, most) in c.own_counters.items()]
        rows.append(
            [
                "▸" if id == fight.active else "",
                str(c.number),
                c.name,
                words(f"side.{c.side}"),
                f"{c.hp_now}/{c.hp}",
                c.holding or "",
                words.join([*conditions, words("event.hidden")] if c.hidden else conditions),
            ]
        )
    borne = {effect.name: effect for c in fight.combatants.values() for effect in effects.borne(fight, c)}
    key = [f"{name}{words('punctuation.colon')}{what_it_does(words, rules, each)}" for name, each in borne.items()]
    return [" · ".join(filter(None, head)), *columns(rows, right=(1, 4)), *key]
