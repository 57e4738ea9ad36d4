"""The player characters' own dice, which their replay has. A foe's are never shown, nor what would reveal its sheet."""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from tracker.engine.events import Entry, Remark, Role, Rolled, Throw
from tracker.engine.trials import Modifier, Verdict, plain_key, target_in
from tracker.history.session import Session
from tracker.play.players.censor import OF_A_TURN_CHANGE, names_a_secret
from tracker.play.players.sight import Sighting

OWN = "own"
"""The name of the trial that holds them. It has no outcome, so it only adds to the line of dice."""
_AMOUNTS = ("", "total", "damage")
"""The verdicts of rolls such as damage. Beside the HP that a foe lost, their dice would give its armour."""


def with_own_dice(session: Session, sighting: Sighting, shown: Entry) -> Entry:
    """`shown` is what the censor has let through of the entry."""
    if shown.verb == "end" or not (throws := tuple(_throws(session, sighting))):
        return shown
    rollers = {throw.who: Role(sighting.seen[throw.who].name, True, False) for throw in throws if throw.who}
    return replace(shown, events=(Rolled(OWN, throws, Verdict()), *shown.events), cast=shown.cast | rollers)


def _throws(session: Session, sighting: Sighting) -> Iterator[Throw]:
    whole, seen = sighting.past.entry, sighting.seen
    if any(isinstance(e, Remark) and e.kind.startswith("ticked") and names_a_secret(session, e) for e in whole.events):
        return  # The rolls for a wound would show that something had dealt one.
    players = {id for id, member in seen.items() if member.pc}
    aimed_at = {*whole.targets, *(e.who for e in whole.events if isinstance(e, Remark) and e.kind == "on")}
    for rolled in whole.events:
        if not isinstance(rolled, Rolled) or rolled.name in OF_A_TURN_CHANGE:
            continue
        if rolled.verdict.word in _AMOUNTS and not aimed_at <= players:
            continue
        for throw in rolled.throws:
            if throw.who in players and target_in(throw.key) in (None, *seen):
                among_players = {*aimed_at, *filter(None, [whole.actor, target_in(throw.key)])} <= players
                yield _as_known(session, throw, () if among_players else session.rules.secret_modifiers)


def _as_known(session: Session, throw: Throw, of_foes: Container[str]) -> Throw:
    """The roll as its player would work it out: without a secret effect's modifier, or one from a foe's sheet."""
    bare = Throw(plain_key(throw.key), throw.dice, throw.shown, throw.who, throw.faces)
    if throw.under and any(effect.secret and effect.stats for effect in session.fight.house.effects.values()):
        return bare  # A level could reveal the effect. All are hidden, or the gap would show who has it.
    return replace(
        bare, under=throw.under, modifiers=tuple(m for m in throw.modifiers if _is_known(session, m, of_foes))
    )


def _is_known(session: Session, modifier: Modifier, of_foes: Container[str]) -> bool:
    group, _, name = modifier.name.partition(".")
    if group == "condition" and name not in session.rules.conditions:
        effect = session.fight.house.effects.get(name)
        return effect is not None and not effect.secret
    return modifier.sheet or modifier.name not in of_foes
