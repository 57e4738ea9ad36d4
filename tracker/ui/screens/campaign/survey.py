"""What a campaign's page knows: what is read at once, and what is worked out in the background."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tracker.engine.message import Message, Refusal
from tracker.forecast.difficulty import Forecast, forecast
from tracker.play.campaigns.evenings import Evening, evening_to_play
from tracker.play.campaigns.fight_order import written_order
from tracker.play.campaigns.overview import Party, PastEvening, PreparedFight, past_evenings, prepared_fights
from tracker.play.campaigns.situation import Situation, situation
from tracker.storage.campaign_folder import evenings
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.errors import BadFile
from tracker.ui.screens.how_many import FIGHTS

_RECENT = 3
"""How many evenings are read before the forecasts are begun."""
_ROUGH = 20
"""Every fight is first played this often, so that the last in the list does not wait long for a figure."""


class Survey:
    """Whatever cannot be read is one of its problems, and the rest is still there."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.title, self.evenings = folder, folder.name, evenings(folder)
        self.problems: list[Message] = self.evenings.problems()
        self.evening: Evening | None = None
        self.situation: Situation | None = None
        self.party: Party | None = None
        self.ruleset: str | None = None
        self.fights: list[PreparedFight] = []
        self.past: dict[int, PastEvening] = {}
        self.forecasts: dict[tuple[Path, bool], Forecast | Message] = {}
        """By the fight's file and whether fire is spread. A message says why there is none."""
        try:
            self.evening = evening_to_play(folder)
            self.ruleset = self.evening.session.rules.name
            self.situation = situation(self.evening.session, self.evenings.file(self.evening.number))
            self.party = Party.of(self.evening.session, folder)
            self.party.seed = 1  # A first evening's is random, and the figures would differ at each visit.
        except BadFile as bad:
            self._note(bad.problems)
        try:
            campaign = read_campaign(folder)
            self.title, self.ruleset = campaign.title or self.title, self.ruleset or campaign.rules.name
            self.fights = prepared_fights(folder, self.party)
            written_order(folder)
        except BadFile as bad:
            self._note(bad.problems)

    def _note(self, problems: list[Message]) -> None:
        self.problems = [*self.problems, *(each for each in problems if each not in self.problems)]

    def played_in(self, fight: PreparedFight) -> int | None:
        """The latest evening so far read that had a fight of its title."""
        return max((n for n, past in self.past.copy().items() if fight.title in past.fights), default=None)

    def steps(self) -> Iterator[bool]:
        checks = self._checks()
        yield from islice(checks, _RECENT)
        for fights, spread in ((_ROUGH, False), (FIGHTS, False), (FIGHTS, True)):
            for fight in self.fights:
                yield from self._forecast(fight, fights, spread)
        yield from checks

    def _checks(self) -> Iterator[bool]:
        for past in past_evenings(self.folder):
            self.past[past.number] = past
            if past.number in self.evenings.present:  # The missing ones are named already.
                self._note(past.problems)
            yield True

    def _forecast(self, fight: PreparedFight, fights: int, spread: bool) -> Iterator[bool]:
        if not (party := self.party) or not fight.encounter:
            return
        try:
            if not (staged := party.against(fight.encounter)).party:
                raise Refusal("party-empty")
            for step in forecast(party.rules, staged, fights, party.seed, spread=spread, singly=True):
                if step.done:
                    self.forecasts[fight.path, spread] = step
                yield step.done
        except Refusal as refusal:
            self.forecasts[fight.path, spread] = refusal.message
            yield True
