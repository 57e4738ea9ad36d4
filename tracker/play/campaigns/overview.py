"""What a campaign's page shows: the party as it stands, the prepared fights and the past evenings. It only reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from tracker.commands.next_fight import next_fight
from tracker.engine import turns
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant
from tracker.engine.state import AnyFight, Phase
from tracker.history.fights import fights_of
from tracker.history.session import Session
from tracker.importers.any_file import as_encounter, open_file
from tracker.play.campaigns.evenings import evening_to_play, load_evening
from tracker.play.campaigns.fight_order import files_in_order
from tracker.play.opening import as_session, opened
from tracker.play.sheet_sources import base_for, loaded
from tracker.storage.campaign_folder import campaign_at, evenings, is_campaign
from tracker.storage.campaigns.carrying import is_adjourned, read_campaign
from tracker.storage.disk.paths import stamp
from tracker.storage.encodings.decoding import read_bytes
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.library import for_ruleset

_UNESCAPED = re.compile(r'[^"\\]*')
"""The start of a text, as far as TOML writes it unchanged."""


@dataclass
class Party:
    """The party as it stands, which is all that a forecast needs of a campaign or a session."""

    rules: AnyRuleset
    fight: AnyFight
    """The state between fights. Any foes are still in it, until `against` removes them as `next` would."""
    base: Encounter
    """The ruleset, rulings and house rules that a prepared fight inherits."""
    seed: int

    @classmethod
    def of(cls, session: Session, campaign: Path | None = None) -> "Party":
        rules, fight = session.rules, session.fight
        fight = turns.finish(rules, fight) if fight.phase is Phase.FIGHT else fight
        return cls(rules, fight, base_for(rules, fight, campaign), session.seed)

    @classmethod
    def at(cls, path: Path) -> "Party":
        """The party of a campaign as it would open to play, or of a session or an encounter. Raises `BadFile`."""
        session = evening_to_play(path).session if is_campaign(path) else as_session(opened(path))
        return cls.of(session, campaign_at(path))

    def read(self, file: Path) -> Encounter:
        """A prepared fight, as `next` would read it. Raises `BadFile`."""
        return for_ruleset(self.rules, file, as_encounter(open_file(file, self.rules.name, base=self.base)))

    def foes_away(self) -> list[NewCombatant]:
        """Sheets by which a prepared fight can bring back those who fled."""
        party = {c.id for c in self.fight.party}
        away = (c for c in self.fight.combatants.values() if c.has_left and c.id not in party)
        return [NewCombatant(replace(c.on_the_stage(), hp_now=c.hp, at=None)) for c in away]

    def against(self, encounter: Encounter) -> AnyFight:
        """The state that `next` would leave."""
        return next_fight(self.rules, self.fight, loaded(encounter.under(self.rules), self.base)).after


@dataclass
class PreparedFight:
    path: Path
    encounter: Encounter | None = None
    """None if it is broken."""
    problems: list[Message] = field(default_factory=list)

    @property
    def title(self) -> str:
        return (self.encounter and self.encounter.title) or self.path.stem


def party_or_first(folder: Path) -> Party:
    """The campaign's party or, if the latest evening cannot be read, the party that `campaign.toml` describes."""
    try:
        return Party.at(folder)
    except BadFile:  # The evening's problem is reported with the evenings, and need not stop this.
        return Party.of(read_campaign(folder).session(), folder)


def prepared_fights(folder: Path, party: Party | None = None) -> list[PreparedFight]:
    """The prepared fights, in their order. Raises `BadFile` only if `campaign.toml` cannot be read."""
    party = party or party_or_first(folder)
    return [_prepared(party, path) for path in files_in_order(folder)]


def _prepared(party: Party, path: Path) -> PreparedFight:
    try:
        party.against(encounter := party.read(path))
    except Refusal as refusal:
        bad = refusal if isinstance(refusal, BadFile) else bad_file(path, refusal.message)
        return PreparedFight(path, problems=bad.problems)
    return PreparedFight(path, encounter)


@dataclass
class PastEvening:
    number: int
    path: Path
    saved_at: float | None = None
    fights: list[str] = field(default_factory=list)
    """The title of each fight that was started."""
    commands: int = 0
    adjourned: bool = False
    problems: list[Message] = field(default_factory=list)
    """Why it cannot be read, if it is missing or damaged."""


def past_evenings(folder: Path) -> Iterator[PastEvening]:
    """Every evening, even a missing one, latest first. Each is read whole, so take only as many as are shown."""
    found = evenings(folder)
    for number in range(found.latest, 0, -1):
        path = found.file(number)
        evening = PastEvening(number, path, when[0] / 1e9 if (when := stamp(path)) else None)
        try:
            session = load_evening(folder, number, whole=True)
        except BadFile as bad:
            evening.problems = bad.problems
        else:
            evening.fights, evening.commands = fights_of(session).titles, len(session.history)
            evening.adjourned = is_adjourned(session)
        yield evening


def played_titles(folder: Path, session: Session, wanted: set[str]) -> set[str]:
    """Which of these fights were started in the session, or in any of the campaign's evenings that can be read."""
    unplayed, found = wanted - set(fights_of(session).titles), evenings(folder)
    for number in range(found.latest, 0, -1):
        with suppress(BadFile):
            # Reading a whole history is slow, so it is done only if the file has one of the titles somewhere.
            data = read_bytes(found.file(number))
            if any(_UNESCAPED.findall(title)[0].encode() in data for title in unplayed):
                unplayed -= set(fights_of(load_evening(folder, number, whole=True)).titles)
    return wanted - unplayed
