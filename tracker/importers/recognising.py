"""Telling the formats of text apart by their content."""

import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from tracker.engine.files.importing import Content
from tracker.engine.message import Message, because
from tracker.importers import ruleset_formats
from tracker.importers.job import ImportJob
from tracker.importers.spreadsheets.roster import read_roster
from tracker.importers.spreadsheets.rows import find_header
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file
from tracker.storage.toml.headers import table_word

Reader = Callable[[ImportJob, str], Encounter]

_JSON = re.compile(r"""\s*+(?:(?:\[\s*+)?\{\s*+(?:["'“”}]|\Z)|\[\s*+\]\s*+\Z|(?:\[\s*+){3})""")
_XML = re.compile(r"\s*+<(?:[?!]|(?:room|character|template|\w+_list)[\s/>])")
_TOML_HEADER = re.compile(r"^[^\S\n]*+[\[［「]{2}.{1,80}[\]］」]", re.MULTILINE)
_TOML_LINE = re.compile(r"^[^\S\n]*+(?:[\[［「]|[^\n,;\t=＝]{1,80}+\t*+[=＝])", re.MULTILINE)
_LOOKED_AT = 100_000


def _read_json(job: ImportJob, text: str) -> Encounter:
    from tracker.importers.json_text import read_json
    from tracker.importers.online_tables import ccfolia

    values = read_json(job.path, text)
    if any(map(ccfolia.is_ccfolia, values)):
        return ccfolia.read_ccfolia(job, values)
    if encounter := ruleset_formats.read_content(job, Content(json=values)):
        return encounter
    raise bad_file(job.path, because("unknown-json", formats=ruleset_formats.list_formats("nor")))


def _read_xml(job: ImportJob, text: str) -> Encounter:
    from tracker.importers.online_tables.udonarium import is_udonarium, read_udonarium
    from tracker.importers.xml_text import read_xml

    root = read_xml(job.path, text)
    if is_udonarium(root):
        return read_udonarium(job, [root])
    if encounter := ruleset_formats.read_content(job, Content(xml=root)):
        return encounter
    raise bad_file(job.path, because("workbook" if "Workbook" in root.tag else "unknown-xml"))


def _read_plain_text(job: ImportJob, text: str) -> Encounter:
    if encounter := ruleset_formats.read_content(job, Content(text=text)):
        return encounter
    raise bad_file(job.path, _unknown_format())


def _unknown_format() -> Message:
    return because("unknown-format", formats=ruleset_formats.list_formats("list"))


def _is_roster(text: str) -> bool:
    """Whether it has a header row. One below a `[[combatant]]` does not count: it is in an encounter's notes."""
    if not (found := find_header(text)):
        return False
    table = _TOML_HEADER.search(text, 0, _LOOKED_AT)
    return table is None or text.count("\n", 0, table.start()) >= found[1].line


def _lists_combatants(text: str) -> bool:
    """Whether it has a `[[combatant]]`, which makes it an encounter even if its start is damaged."""
    headers = (found[0].strip(" \t[]［］「」") for found in _TOML_HEADER.finditer(text, 0, _LOOKED_AT))
    return any(table_word(header) == "combatant" for header in headers)


def importer_for(text: str) -> Reader | None:
    """The function that reads this text, or None if it can only be one of our own TOML files."""
    if _JSON.match(text):
        return _read_json
    if _XML.match(text):
        return _read_xml
    if _is_roster(text):
        return read_roster
    if not _lists_combatants(text) and ruleset_formats.is_recognised(Content(text=text)):
        return _read_plain_text
    return _read_xml if re.match(r"\s*+<\w", text) else None


def looks_importable(text: str) -> bool:
    """Whether pasted text is clearly meant to be imported, even if it turns out to be damaged."""
    importer = importer_for(text)
    if importer is _read_json:
        from tracker.importers.json_text import CCFOLIA_PIECE

        keys = [key for _, each in ruleset_formats.all_importers() for key in each.json_keys]
        return bool(re.search("|".join([CCFOLIA_PIECE.pattern, *(rf'"{re.escape(key)}"\s*:' for key in keys)]), text))
    if importer is _read_xml:
        return bool(re.search(r"<(?:room|character)[\s/>]", text))
    if importer is read_roster:  # A header row with nothing below it may be ordinary words.
        return len(list(islice(re.finditer(r"\S.*", text), 2))) == 2
    return importer is not None


def refuse_unless_toml(path: Path, text: str) -> None:
    """Refuse text with nothing like TOML in it as an unknown format, since TOML errors would only confuse."""
    if not text or text.isspace():
        raise bad_file(path, because("empty-file"))
    if not _TOML_LINE.search(text, 0, _LOOKED_AT) and not re.match(r"\s*+#", text):
        raise bad_file(path, because("binary") if "\0" in text else _unknown_format())
