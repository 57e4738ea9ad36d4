"""Opening a campaign to play, which may start a new evening."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tracker.engine.message import Message, because
from tracker.history.session import Session
from tracker.play.campaigns.checking import quick_problems, session_in
from tracker.play.opening import as_session
from tracker.storage.campaign_folder import Evenings, evenings, refuse_if_example
from tracker.storage.campaigns import carrying
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.sessions.store import Store


@dataclass
class Evening:
    number: int
    session: Session
    is_new: bool
    notes: list[Message]
    """What the GM should be told: who joined, and what is amiss in the folder."""


def load_evening(folder: Path, number: int, *, whole: bool = False) -> Session:
    """Raises `BadFile`, or `Damaged` if its backup will open."""
    return session_in(evenings(folder).played_file(number), whole=whole)


def is_under_way(folder: Path) -> bool:
    """Whether its latest evening can be read, and was not adjourned."""
    try:
        return not carrying.is_adjourned(load_evening(folder, evenings(folder).latest))
    except BadFile:
        return False


def evening_to_play(folder: Path) -> Evening:
    """The latest evening or, if there is none or it was adjourned, the next. Nothing is written or locked."""
    return _to_play(evenings(folder))


def _to_play(found: Evenings) -> Evening:
    folder, problems = found.folder, quick_problems(found)
    last = session_in(found.file(found.latest)) if found.latest else None
    if last and not carrying.is_adjourned(last):
        return Evening(found.latest, last, False, problems)
    campaign = carrying.read_campaign(folder)
    if last is None:
        return Evening(1, carrying.first_evening(campaign), True, [*problems, *campaign.warnings])
    seen, earlier, number = carrying.party_ever(last), last, found.latest
    while earlier.seen is None and number > 1:  # A session that was copied in by hand has no such record.
        number -= 1
        seen |= carrying.party_ever(earlier := session_in(found.file(number)))
    session, notes = carrying.evening_after(folder, campaign, last, seen)
    return Evening(found.latest + 1, session, True, [*problems, *campaign.warnings, *notes])


def open_evening(folder: Path, seed: int | None = None, dice: str | None = None) -> tuple[Evening, Store]:
    """The evening to play, which is saved already, and its locked store. Raises `BadFile`, or `Damaged`.

    The latest evening is locked while it is read, so it is refused while another tracker has it and could still undo
    its `adjourn`. A new one appears whole or not at all, and is the only file that is written.
    """
    refuse_if_example(folder)
    while True:
        before = evenings(folder)
        with ExitStack() as locks:
            store = locks.enter_context(Store(before.file(before.latest or 1)))
            if (found := evenings(folder)).latest != before.latest:
                continue  # Another tracker started an evening before we had the lock.
            evening, ended = _to_play(found), None
            if evening.is_new and found.latest:
                ended, store = store, locks.enter_context(Store(found.file(evening.number)))
                if evenings(folder).latest != found.latest:
                    continue  # A sync client has just brought it.
            session, options = evening.session, (evening.session.seed, evening.session.dice)
            as_session(session, seed, dice)
            if evening.is_new or options != (session.seed, session.dice):
                store.save(session)
            locks.pop_all()
            if ended:
                ended.close()
            return evening, store


def last_played_evening(folder: Path) -> int:
    """The latest evening in which anything was played. Raises `BadFile` for a later one that cannot be read."""
    found = evenings(folder)
    for number in range(found.latest, 0, -1):
        if any(entry.verb != "adjourn" for entry in session_in(found.file(number)).history):
            return number
    raise bad_file(folder, because("nothing-played"))
