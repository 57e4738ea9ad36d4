"""Making a campaign, listing the GM's campaigns, and writing the files of one that are not evenings."""

import dataclasses
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from tracker.commands.next_fight import cleared
from tracker.engine import turns
from tracker.engine.fields import Name
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.message import because
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table
from tracker.engine.state import Rulings
from tracker.history.session import Session
from tracker.storage import home
from tracker.storage.campaign_folder import (
    CAMPAIGN_FILE,
    campaign_at,
    evening_file,
    is_campaign,
    latest_file,
    names_in,
    refuse_if_example,
)
from tracker.storage.campaigns.carrying import party_ever, read_campaign
from tracker.storage.disk.paths import free_name, real, stamp
from tracker.storage.disk.writing import write_atomically, write_new
from tracker.storage.encounter_text import encounter_text, newcomer_sheet, rulings_to_name, sheets_of
from tracker.storage.encounters import Encounter, read_encounter
from tracker.storage.errors import BadFile, bad_file, os_cause
from tracker.storage.sessions import elsewhere, saved
from tracker.storage.sessions.session_file import Encoder, is_session
from tracker.storage.toml.documents import parse_document, read_document


def campaigns() -> list[Path]:
    """The campaigns in the GM's own folder and those lately played elsewhere, the last played first."""
    own = [home.campaigns_folder() / name for name in names_in(home.campaigns_folder()) if not name.startswith(".")]
    elsewhere = (campaign_at(path) for _, path in saved.newest_first(with_missing=True))
    return sorted(
        {real(each) for each in (*own, *elsewhere) if each and is_campaign(each)}, key=played_at, reverse=True
    )


def played_at(folder: Path) -> float:
    """When its latest evening was saved or, with none, its `campaign.toml`. It is 0 if that file is missing."""
    with suppress(BadFile):
        return (stamp(latest_file(folder)) or (0,))[0] / 1e9
    return 0


def example_campaigns() -> list[Path]:
    return sorted(filter(is_campaign, home.shipped("saves").iterdir()))


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """Give a hidden folder to fill, and then rename it, so that a campaign appears whole or not at all."""
    if os.path.lexists(folder):
        raise bad_file(folder, because("folder-exists"))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=folder.parent) as hidden:
            (filling := Path(hidden) / folder.name).mkdir()
            yield filling
            filling.rename(folder)
        elsewhere.forget_campaign(folder)
    except OSError as error:
        raise bad_file(folder, os_cause(error)) from None


def _folder_for(title: str) -> Path:
    return free_name(home.campaigns_folder(), title, "")


def new_campaign(
    rules: AnyRuleset,
    title: str,
    party: list[NewCombatant],
    folder: Path | None = None,
    *,
    rulings: Rulings | None = None,
    house: HouseRules = NO_HOUSE_RULES,
) -> Path:
    """A campaign with no evening. The party may be empty. By default it goes in the GM's campaigns folder."""
    text = Encounter(rules, Name().read(title), party, rulings or rules.new_rulings(), house=house).text()
    with _new_folder(folder := folder or _folder_for(title)) as filling:
        write_atomically(filling / CAMPAIGN_FILE, text.encode())
        read_campaign(filling)
    return folder


def campaign_from(session: Session, title: str, folder: Path | None = None) -> Path:
    """A campaign whose first evening is a copy of the session, with all its history. The session is left as it is."""
    rules, fight = session.rules, session.fight
    party = cleared(rules, turns.finish(rules, fight))
    party = replace(party, combatants={c.id: c.on_the_stage() for c in party.party})
    house = replace(fight.house, reminders=())
    text = encounter_text(rules, Name().read(title), sheets_of(rules, party), fight.rulings, house=house)
    with _new_folder(folder := folder or _folder_for(title)) as filling:
        write_atomically(filling / CAMPAIGN_FILE, text.encode())
        seen = {*party_ever(session), *read_campaign(filling).fight().combatants}
        evening = dataclasses.replace(session.copy(), seen=tuple(sorted(seen)))
        write_atomically(evening_file(filling, 1), Encoder().encode(evening))
    return folder


def copy_example(example: Path) -> Path:
    """A copy in the GM's campaigns folder. The installed files may be read-only, so only their content is copied."""
    with _new_folder(folder := _folder_for(real(example).name)) as filling:
        for file in example.glob("*.toml"):
            shutil.copyfile(file, filling / file.name)
    return folder


def own_rules(house: HouseRules, campaigns: HouseRules) -> HouseRules:
    """Those of a prepared fight's rules that are not simply the campaign's."""
    return HouseRules(
        effects={name: each for name, each in house.effects.items() if campaigns.effect(name) != each},
        abilities={name: each for name, each in house.abilities.items() if campaigns.ability(name) != each},
        reminders=house.reminders,
    )


def _holds_session(path: Path) -> bool:
    with suppress(BadFile):
        return is_session(read_document(path))
    return False


def save_prepared(folder: Path, encounter: Encounter, path: Path | None = None) -> Path:
    """Write a prepared fight, under a new name from its title or else over `path`, which is kept as a backup.

    It leaves out the effects and abilities that are the campaign's, and has only the rulings that its own file named
    or that differ from the campaign's, so that it follows later changes to the house rules. An encounter that is not
    from a file, such as the grid's, has no rulings of its own.
    """
    refuse_if_example(folder)
    campaign = read_campaign(folder)
    rules, own = encounter.under(campaign.rules).rules, own_rules(encounter.house, campaign.house)
    rulings: Table = {}
    if encounter.rulings and encounter.named_rulings is not None:
        rulings = rulings_to_name(encounter.rulings, campaign.rulings or encounter.rulings, encounter.named_rulings)
    sheets = [newcomer_sheet(rules, each) for each in encounter.newcomers]
    text = encounter_text(rules, encounter.title, sheets, rulings, encounter.notes, own)
    if path and (path.suffix.lower() != ".toml" or path.name == CAMPAIGN_FILE or _holds_session(path)):
        path = None  # Another tool's file, or one with a history, is never rewritten as an encounter.
    target = path or free_name(folder, encounter.title, taken=lambda name: name.name == CAMPAIGN_FILE)
    read_encounter(parse_document(target, text), library=bool(own), base=campaign)
    if path:
        write_atomically(path, text.encode(), backup=True)
    else:
        write_new(target, text)
    return target
