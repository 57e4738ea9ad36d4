"""The formats that rulesets bring through `Ruleset.importers`."""

from collections.abc import Iterator
from itertools import chain

from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.files.folders import worded_by
from tracker.engine.files.importing import Content, Importer
from tracker.engine.message import Message, Refusal, excerpt, say
from tracker.engine.sheets.tables import BadSheet
from tracker.importers.job import ImportJob
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file


def all_importers() -> Iterator[tuple[str, Importer]]:
    """Each with its ruleset's name."""
    return ((rules.name, importer) for rules in rulesets.usable() for importer in rules.importers())


def file_endings() -> tuple[str, ...]:
    return tuple(ending for _, importer in all_importers() for ending in importer.endings)


def list_formats(style: str) -> Message | str:
    """The formats as part of a sentence, each worded by `formats.STYLE` in the catalogue."""
    rest: Message | str = ""
    for ruleset, importer in reversed(list(all_importers())):
        if importer.loose and style != "list":  # The other sentences are about sheets that a program saved.
            continue
        name = importer.name if isinstance(importer.name, str) else worded_by(ruleset, importer.name)
        rest = say(f"formats.{style}", name=name, ruleset=ruleset, rest=rest)
    return rest


def is_recognised(content: Content) -> bool:
    return any(importer.recognises(content) for _, importer in all_importers())


def read_content(job: ImportJob, content: Content) -> Encounter | None:
    """What the first importer to recognise it makes of it, preferring the ruleset asked for. Raises `BadFile`."""
    asked_for = [(job.rules.name, importer) for importer in job.rules.importers()] if job.ruleset else []
    for ruleset, importer in chain(asked_for, all_importers()):
        if importer.recognises(content):
            job.ruleset = ruleset
            return _read(job, importer, content)
    return None


def _read(job: ImportJob, importer: Importer, content: Content) -> Encounter:
    try:
        for sheet in importer.read(content, job):
            try:
                job.add_sheet(sheet)
            except BadSheet as bad:
                job.add_problem(bad.message, place=excerpt(sheet.get("name", ""), 40))
            if len(job.newcomers) + len(job.problems) > limits.COMBATANTS:
                raise Refusal(limits.TOO_MANY)
    except Refusal as refusal:
        raise bad_file(job.path, worded_by(job.ruleset, refusal.message)) from None
    job.warnings = [worded_by(job.ruleset, warning) for warning in job.warnings]
    job.needs_confirming = importer.loose
    encounter = job.encounter()
    encounter.rulings = job.rules.new_rulings()
    return encounter
