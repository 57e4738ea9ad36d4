"""The wording of the situation, which a GM reads on coming back after days."""

from collections.abc import Iterator

from tracker.engine.message import Message
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.counters import counters_on
from tracker.engine.state import OFFSTAGE, AnyCombatant, AnyFight, Phase
from tracker.play.campaigns.situation import LastFight, Situation
from tracker.text.state import condition_name, moment, worth_telling
from tracker.text.terminal import columns, inert
from tracker.text.wording import Words


def member_row(words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant) -> list[str]:
    """Name, HP, ammunition and counters, and conditions."""
    ammo = [f"{w.name} {w.ammo}/{w.capacity}" for w in c.weapons if w.ammo is not None]
    counters = [
        f"{words(f'counter.{each.name}')} {each.now}" + (f"/{each.full}" if each.full > each.now else "")
        for each in counters_on(rules, c)
        if c.pc or each.full
    ]
    told = worth_telling(rules, rules.listed_conditions(fight, c), down=c.incapacitated)
    conditions = [condition_name(words, c, name) for name in told if name != OFFSTAGE]
    return [c.name, f"{c.hp_now}/{c.hp}", words.join([*ammo, *counters]), words.join(conditions)]


def heading(words: Words, situation: Situation) -> str:
    fight, evening = situation.fight, situation.evening
    phase = Phase.SETUP if situation.awaits_start else fight.phase
    now = moment(words, phase, fight.round, fight.actor.name if fight.active else None)
    return " · ".join(filter(None, [situation.title, words("campaign.evening", n=evening) if evening else "", now]))


def sections(words: Words, situation: Situation, *, members: bool = True) -> list[tuple[str, list[str]]]:
    """Each heading with its lines. Empty ones are left out. Without `members`, so are the party and those away."""
    words, party = words.of(situation.rules.name), situation.party
    rows = columns([member_row(words, situation.rules, situation.fight, c) for c in (*party, *situation.away)], (1,))
    rows = rows if members else []
    found = {
        "party": rows[: len(party)],
        "away": rows[len(party) :],
        "last-fight": [*_outcome(words, situation.last_fight)] if situation.last_fight else [],
        "notes": situation.notes,
        "problems": [*map(words.say, situation.problems)],
    }
    return [(words(f"situation.{key}"), [*map(inert, lines)]) for key, lines in found.items() if lines]


def _outcome(words: Words, fight: LastFight) -> Iterator[str]:
    if len(fight.standing) == 1:
        result = words("situation.won", side=Message(f"side.{fight.standing[0]}"), n=fight.rounds)
    else:
        result = words("situation.broken-off" if fight.standing else "situation.nobody", n=fight.rounds)
    evening = words("campaign.evening", n=fight.evening) if fight.evening else ""
    yield " · ".join(filter(None, [fight.title, evening, result]))
    for key, names in (("fallen", fight.fallen), ("fled", fight.fled), ("surrendered", fight.surrendered)):
        if names:
            yield words(f"situation.{key}", names=tuple(names))
