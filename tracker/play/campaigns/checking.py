"""Finding what is amiss with a campaign's evenings."""

import os
from collections.abc import Iterator
from pathlib import Path

from tracker.engine.message import Message, because, say
from tracker.history.session import Session
from tracker.play.opening import opened
from tracker.storage.campaign_folder import EVENINGS, Evenings, evening_of, evenings, is_campaign
from tracker.storage.errors import BadFile, bad_file, located
from tracker.storage.sessions import elsewhere


def session_in(path: Path, *, whole: bool = False) -> Session:
    if not isinstance(session := opened(path, whole=whole), Session):
        raise bad_file(path, because("not-a-session"))
    return session


def problems_at(path: Path) -> list[Message]:
    """What to warn of when a path is opened. It is quick, and empty unless the path is a campaign or an evening."""
    folder, number = evening_of(path) or (path, None)
    if not is_campaign(folder):
        return []
    return quick_problems(evenings(folder), but=number)


def not_the_latest(path: Path) -> list[Message]:
    """A warning for a GM who opens an earlier evening to play."""
    if (place := evening_of(path)) and place[1] < (latest := evenings(place[0]).latest):
        return [say("campaign.not-latest", n=place[1], latest=latest)]
    return []


def quick_problems(found: Evenings, but: int | None = None) -> list[Message]:
    suspects = (path for path in found.look_unfinished() if but is None or path != found.file(but))
    damage = (problem for path in suspects for problem in _damage(path, whole=False))
    return [*found.problems(), *_vanished(found), *damage]


def _vanished(found: Evenings) -> list[Message]:
    """A warning if the latest evening is gone with its backup. Only this computer's own list can show that.

    A GM who has deleted the whole `evenings` folder means to start again.
    """
    played, folder = elsewhere.last_evening(found.folder), found.folder / EVENINGS
    if played <= found.latest or not os.path.isdir(folder):  # noqa: PTH112
        return []
    return [located(found.file(played), because("evening-vanished", n=played))]


def _damage(path: Path, *, whole: bool) -> list[Message]:
    try:
        session_in(path, whole=whole)
    except BadFile as bad:
        return bad.problems
    return []


def check_evenings(folder: Path, *, whole: bool = False) -> Iterator[tuple[int, list[Message]]]:
    """Each evening that is there, latest first, with what is wrong in it. A step reads one, and locks nothing.

    A history whose checksum is right is not read, unless `whole` is set.
    """
    found = evenings(folder)
    for number in sorted(found.present, reverse=True):
        yield number, _damage(found.file(number), whole=whole)
