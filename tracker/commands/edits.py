"""The result of a command that edits the session, and adding house rules, which many such commands do."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import Remark, remark
from tracker.engine.house.declared import HouseRules
from tracker.engine.message import Message, say
from tracker.engine.sheets.house_tables import differences, within_limits
from tracker.engine.state import AnyFight


class Edited(Struct, frozen=True):
    """The fight after an edit, with what to log and what to tell the GM."""

    after: AnyFight
    events: Sequence[Remark] = ()
    targets: Sequence[str] = ()
    notes: Sequence[Message] = ()


def with_rules(fight: AnyFight, more: HouseRules, *, replacing: bool = False) -> Edited:
    """Add effects and abilities. Unless `replacing`, the session keeps its own of the same name, and a note says so."""
    house = fight.house
    merged = house.with_rules(*more.effects.values(), *more.abilities.values()) if replacing else house.over(more)
    after = replace(fight, house=within_limits(merged))
    for combatant in fight.combatants.values():  # An existing label with an effect's name becomes that effect.
        spelt = {mark: effect.name for mark in combatant.marks if (effect := after.house.effect(mark))}
        if any(mark != name for mark, name in spelt.items()):
            marks = {spelt.get(mark, mark): rounds for mark, rounds in combatant.marks.items()}
            after = after.put(
                replace(combatant, marks=marks, fresh_marks=tuple(spelt.get(m, m) for m in combatant.fresh_marks))
            )
    new = (*list(merged.abilities)[len(house.abilities) :], *list(merged.effects)[len(house.effects) :])
    events, differing = [remark("brought-along", names=new)] if new else [], differences(merged, more)
    return Edited(after, events, notes=[say("warning.rules-kept", names=differing)] if differing else [])
