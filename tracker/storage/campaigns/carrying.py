"""`campaign.toml`, and the new evening that is made from it and from the end of the last one."""

import dataclasses
import zlib
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from tracker.commands.edits import with_rules
from tracker.commands.next_fight import cleared
from tracker.engine import turns
from tracker.engine.message import Message, say
from tracker.engine.sheets import joining
from tracker.engine.sheets.tables import NewCombatant
from tracker.engine.state import AnyFight, Phase
from tracker.engine.words import fold
from tracker.history.past import entries_backwards, present
from tracker.history.session import Session
from tracker.storage.campaign_folder import CAMPAIGN_FILE
from tracker.storage.encounters import Encounter, read_encounter
from tracker.storage.errors import blaming
from tracker.storage.toml.documents import read_document


def read_campaign(folder: Path) -> Encounter:
    """Read `campaign.toml`. It may have no sheets, and its rules may name a foe's skills. Raises `BadFile`."""
    return read_encounter(read_document(folder / CAMPAIGN_FILE), library=True)


def is_adjourned(session: Session) -> bool:
    return bool(session.history) and session.history[-1].verb == "adjourn"


def party_ever(session: Session) -> set[str]:
    """The ids of all who have been in the party, in this evening or, as far as it records, in an earlier one."""
    groups = [present(session), *(past.before for past in entries_backwards(session) if past.left)]
    return {*(session.seen or ()), *(id for group in groups for id, member in group.items() if member.of_party)}


def first_evening(campaign: Encounter) -> Session:
    session = campaign.session()
    return dataclasses.replace(session, seen=tuple(sorted(session.fight.combatants)))


def evening_after(
    folder: Path, campaign: Encounter, last: Session, seen: Iterable[str]
) -> tuple[Session, list[Message]]:
    """The new evening, and what the GM should be told of it. `seen` has the ids that must not join again."""
    rules, known = last.rules, set(seen)
    with blaming(folder / CAMPAIGN_FILE):
        sheets = campaign.under(rules).fight().combatants
        fight = _carried(last, campaign)
        names = {fold(c.name) for c in fight.combatants.values()} | fight.combatants.keys()
        new = [c for id, c in sheets.items() if id not in known and names.isdisjoint((id, fold(c.name)))]
        fight = joining.join(rules, fight, [NewCombatant(sheet) for sheet in new])
    seed = zlib.crc32(f"after {last.seed}".encode())
    session = Session(rules, fight, seed, campaign.title, dice=last.dice, totals=last.totals, notes=campaign.notes)
    session.seen = tuple(sorted({*known, *sheets}))
    notes = [say("campaign.fight-left")] if last.fight.phase is Phase.FIGHT else []
    return session, notes + ([say("campaign.joined", names=tuple(c.name for c in new))] if new else [])


def _carried(last: Session, campaign: Encounter) -> AnyFight:
    rules, fight = last.rules, last.fight
    fight = cleared(rules, turns.finish(rules, fight) if fight.phase is Phase.FIGHT else fight)
    fight = with_rules(fight, campaign.house, replacing=True).after
    return replace(
        fight,
        phase=Phase.SETUP,
        round=0,
        next_number=max((c.number for c in fight.combatants.values()), default=0) + 1,
        rulings=campaign.rulings_over(fight.rulings),
        house=replace(fight.house, reminders=campaign.house.reminders),
    )
