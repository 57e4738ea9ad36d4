"""Opening any file that the tracker takes. Its content, and not its name, decides its format."""

import os
from pathlib import Path

from tracker.engine.message import Message, because
from tracker.history.session import Session
from tracker.importers.choices import NO_CHOICES, ImportChoices
from tracker.importers.implausible import implausible_values
from tracker.storage.campaign_folder import CAMPAIGN_FILE, latest_file
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.encodings.decoding import guessed_encoding, read_bytes, unfenced
from tracker.storage.encounters import Encounter, read_encounter, with_sheet_problems
from tracker.storage.errors import bad_file
from tracker.storage.sessions.session_file import is_session, read_session, read_untouched
from tracker.storage.toml.documents import BadToml, file_text, parse_document
from tracker.storage.toml.headers import starts_as_session, starts_as_toml

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def open_file(
    path: Path,
    ruleset: str | None = None,
    side: str = "",
    choices: ImportChoices = NO_CHOICES,
    base: Encounter | None = None,
) -> Session | Encounter:
    """A session, or an encounter. Another tool's file is imported, for `ruleset` if it leaves that open.

    `side` is for the sheets that name none. Raises `BadFile`, with every problem.
    A campaign's folder means its latest evening. A file inherits the rules of `base`, or of its campaign.
    """
    path = latest_file(path)
    data = read_bytes(path)
    if session := read_untouched(path, data):
        return session
    if base is None and path.name != CAMPAIGN_FILE and os.path.isfile(path.parent / CAMPAIGN_FILE):  # noqa: PTH113
        base = None if starts_as_session(data) else read_campaign(path.parent)
    ruleset = ruleset or (base.rules.name if base else None)
    if data.startswith(_OLD_EXCEL):
        raise bad_file(path, because("workbook"))
    if data.startswith(_ZIP):
        from tracker.importers.job import ImportJob
        from tracker.importers.online_tables.archives import read_archive

        return _warned(_on_base(read_archive(ImportJob(path, ruleset, side, choices), data), base), [])
    text, guessed = file_text(path, data), guessed_encoding(data)
    del data
    return _warned(_read_text(path, text, ruleset, side, choices, base), guessed)


def open_text(
    path: Path, text: str, ruleset: str | None = None, side: str = "", choices: ImportChoices = NO_CHOICES
) -> Session | Encounter:
    return _warned(_read_text(path, text, ruleset, side, choices), [])


def _warned(found: Session | Encounter, first: list[Message]) -> Session | Encounter:
    if isinstance(found, Encounter):
        found.warnings = [*first, *found.warnings, *implausible_values(found)]
    return found


def _on_base(imported: Encounter, base: Encounter | None) -> Encounter:
    """Give an imported file the rulings of `base`, since it names none, and the house rules too."""
    if base and base.rules is imported.rules:
        imported.rulings, imported.house = base.rulings, imported.house.over(base.house)
    return imported


def _read_text(
    path: Path, text: str, ruleset: str | None, side: str, choices: ImportChoices, base: Encounter | None = None
) -> Session | Encounter:
    text = unfenced(text)
    if not starts_as_toml(text):
        from tracker.importers.job import ImportJob
        from tracker.importers.recognising import importer_for, refuse_unless_toml

        if importer := importer_for(text):
            return _on_base(importer(ImportJob(path, ruleset, side, choices), text), base)
        refuse_unless_toml(path, text)
    try:
        document = parse_document(path, text)
    except BadToml as bad:
        raise with_sheet_problems(bad, base) from None
    if is_session(document):
        return read_session(document)
    return read_encounter(document, side, library=path.name == CAMPAIGN_FILE, base=base)


def as_encounter(found: Session | Encounter) -> Encounter:
    """An encounter as it is, or a session as an encounter with everyone's present sheet."""
    return Encounter.of(found) if isinstance(found, Session) else found
