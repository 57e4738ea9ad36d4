"""Several files, as one encounter."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.files.folders import worded_by
from tracker.engine.message import Message, because, say
from tracker.engine.sheets.house_tables import differences, within_limits
from tracker.engine.sheets.tables import NewCombatant, head_count
from tracker.engine.state import PARTY
from tracker.importers.any_file import as_encounter, open_file
from tracker.importers.job import ImportedEncounter, with_distinct_ids
from tracker.importers.ruleset_formats import list_formats
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile, bad_file, located


def _as_player(newcomer: NewCombatant) -> NewCombatant:
    return replace(newcomer, combatant=replace(newcomer.combatant, pc=True))


def merge_files(paths: Sequence[Path], ruleset: str | None = None, side: str = "", *, pc: bool = False) -> Encounter:
    """The first title and the first rulings are kept, but the GM's own rulings outrank those that an import brings.

    Raises `BadFile`, with the problems of every file.
    `side` is for those who have none, and `pc` makes everyone a player character.
    """
    found = _open_all(paths, ruleset, side or (PARTY if pc else ""))
    merged = ImportedEncounter(found[0][1].rules)
    for path, encounter in found:
        warnings = [*encounter.warnings, *_merge_all_but_sheets(merged, encounter)]
        merged.warnings += [located(path, warning) for warning in warnings]
        merged.newcomers += map(_as_player, encounter.newcomers) if pc else encounter.newcomers
        if head_count(merged.newcomers) > limits.COMBATANTS:
            raise bad_file(path, limits.TOO_MANY)
        if isinstance(encounter, ImportedEncounter):
            merged.labels_in_notes |= encounter.labels_in_notes
    imported = (encounter.rulings for _, encounter in found if isinstance(encounter, ImportedEncounter))
    merged.rulings = merged.rulings or next(filter(None, imported), None)
    return with_distinct_ids(merged)


def _open_all(paths: Sequence[Path], ruleset: str | None, side: str) -> list[tuple[Path, Encounter]]:
    """Raises `BadFile` unless every file is good and all have one ruleset."""
    found: list[tuple[Path, Encounter]] = []
    failures: list[BadFile] = []
    for path in paths:
        try:
            found.append((path, as_encounter(open_file(path, ruleset, side))))
        except BadFile as bad:
            failures.append(bad)
    problems: list[Message] = [worded_by(bad.ruleset, problem) for bad in failures for problem in bad.problems]
    for path, encounter in found:
        first, rules = found[0][0], found[0][1].rules
        if encounter.rules is not rules:
            fixed = list_formats("always")
            cause = because(
                "mixed-rulesets", other=encounter.rules.name, file=str(first), ruleset=rules.name, formats=fixed
            )
            problems.append(located(path, cause))
    if problems:
        raise BadFile(problems, failures[0].ruleset if failures else None)
    return found


def _merge_all_but_sheets(merged: Encounter, encounter: Encounter) -> list[Message]:
    """Take in the title, the rulings, the notes and the house rules. Returns a warning for each that is lost."""
    warnings = []
    if merged.title and encounter.title not in ("", merged.title):
        warnings.append(say("import.title-dropped", title=encounter.title))
    merged.title = merged.title or encounter.title

    unchosen = isinstance(encounter, ImportedEncounter) or encounter.rulings == merged.rules.rulings_type()
    rulings = None if unchosen else encounter.rulings
    if merged.rulings and rulings not in (None, merged.rulings):
        warnings.append(say("import.rulings-dropped"))
    merged.rulings = merged.rulings or rulings

    notes = "\n".join(filter(None, [merged.notes, encounter.notes]))
    if len(notes) > limits.NOTES_LENGTH:
        warnings.append(say("import.joined-notes-cut", most=limits.NOTES_LENGTH))
    merged.notes = notes[: limits.NOTES_LENGTH]

    if differing := differences(merged.house, encounter.house):
        warnings.append(say("warning.rules-kept", names=differing))
    reminders = (*merged.house.reminders, *encounter.house.reminders)
    merged.house = within_limits(replace(merged.house.over(encounter.house), reminders=reminders))
    return warnings
