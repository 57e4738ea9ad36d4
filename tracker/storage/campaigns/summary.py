"""A campaign as the start screen lists it."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tracker.engine.state import FOES
from tracker.storage.campaign_folder import evenings
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved


def campaign_summary(folder: Path) -> saved.Summary:
    """Its own title and notes, and the party of its latest evening. It has no phase if either cannot be read."""
    with suppress(BadFile):
        campaign, found = read_campaign(folder), evenings(folder)
        latest = (
            saved.summary(found.file(found.latest)) if found.latest else saved.summary_of(folder, campaign.session())
        )
        party = tuple(each for each in latest.combatants if each[1] != FOES)
        return replace(
            latest, path=folder, title=campaign.title, notes=campaign.notes, combatants=party, evening=found.latest
        )
    return saved.Summary(folder)
