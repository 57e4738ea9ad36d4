"""`next`: the party stays, and a file brings the next fight."""

from itertools import islice

from msgspec.structs import replace

from tracker.commands.edits import Edited, with_rules
from tracker.commands.sheet_commands import is_here, ruling_changes
from tracker.commands.sheet_library import LoadedFile
from tracker.engine.events import remark
from tracker.engine.message import say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import joining
from tracker.engine.sheets.house_tables import differences
from tracker.engine.sheets.tables import NewCombatant
from tracker.engine.state import AnyCombatant, AnyFight, F


def cleared(rules: AnyRuleset, fight: F) -> F:
    """Remove everyone but the party and those who have left the stage. Call it only between fights."""
    staying = {c.id for c in fight.party} | {c.id for c in fight.combatants.values() if c.has_left}
    for id in [id for id in fight.combatants if id not in staying]:
        fight = rules.leaves(fight, id)
    ground = tuple(each if each.owner in staying else replace(each, owner="") for each in fight.ground)
    return replace(fight, combatants={id: c for id, c in fight.combatants.items() if id in staying}, ground=ground)


def next_fight(rules: AnyRuleset, fight: AnyFight, prepared: LoadedFile) -> Edited:
    """The result's `targets` are those who join or come back. The title and the notes are left to the caller."""
    ruled = with_rules(cleared(rules, fight), prepared.house, replacing=True)
    house = replace(ruled.after.house, reminders=prepared.house.reminders)
    after = replace(ruled.after, rulings=prepared.rulings, house=house)
    staying, newcomers, back = set(after.combatants), list[NewCombatant](), list[str]()
    # Name the file's combatants in an empty fight, so that their ids can be matched with those who have left.
    named = iter(
        joining.join(
            rules, rules.fight_type(rulings=after.rulings, house=house), prepared.newcomers
        ).combatants.values()
    )
    for newcomer in prepared.newcomers:
        copies = list(islice(named, newcomer.count))
        returning = [copy for copy in copies if copy.id in staying and after.combatants[copy.id].has_left]
        after = after.put(*(_come_back(after.combatants[copy.id], copy) for copy in returning))
        back += [copy.id for copy in returning]
        if returning:
            others = (copy for copy in copies if copy not in returning)
            newcomers += [NewCombatant(replace(newcomer.combatant, name=c.name, id=c.id)) for c in others]
        elif not is_here(after, newcomer):
            newcomers.append(newcomer)
    after = joining.join(rules, after, newcomers)
    changed = differences(fight.house, prepared.house)
    events = [
        remark("next-fight", title=prepared.title or say("next.untitled")),
        *ruling_changes(fight.rulings, after.rulings),
        *ruled.events,
        *([remark("rules-replaced", names=changed)] if changed else []),
    ]
    return Edited(after, events, [*back, *(id for id in after.combatants if id not in staying)], prepared.warnings)


def _come_back(combatant: AnyCombatant, sheet: AnyCombatant) -> AnyCombatant:
    """Someone who returns, with their wounds. The file's sheet says only where and when they appear."""
    staged = replace(combatant.on_the_stage(), hidden=sheet.hidden, at=sheet.at, facing=sheet.facing)
    return replace(staged, arrival=sheet.arrival, offstage=sheet.offstage)
