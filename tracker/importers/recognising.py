"""Telling the formats of text apart by their content."""

import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from tracker.engine.message import because
from tracker.importers.intake import Intake
from tracker.importers.spreadsheets.roster import read_roster
from tracker.importers.spreadsheets.rows import find_header
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file

Importer = Callable[[Intake, str], Encounter]

_JSON = re.compile(r"""\s*+(?:(?:\[\s*+)?\{\s*+(?:["'“”}]|\Z)|\[\s*+\]\s*+\Z|(?:\[\s*+){3})""")
_KNOWN_JSON = re.compile(r'"kind"\s*:\s*"character"|"(?:profile|attributes)"\s*:')
_XML = re.compile(r"\s*+<(?:[?!]|(?:room|character|template|\w+_list)[\s/>])")
_TOML_HEADER = re.compile(r"^[^\S\n]*+[\[［「]{2}.{1,80}[\]］」]", re.MULTILINE)
_TOML_LINE = re.compile(r"^[^\S\n]*+(?:[\[［「]|[^\n,;\t=＝]{1,80}+\t*+[=＝])", re.MULTILINE)
_LOOKED_AT = 100_000


def _read_json(intake: Intake, text: str) -> Encounter:
    from tracker.importers import gcs
    from tracker.importers.json_text import read_json
    from tracker.importers.online_tables import ccfolia

    values = read_json(intake.path, text)
    if any(map(ccfolia.is_ccfolia, values)):
        return ccfolia.read_ccfolia(intake, values)
    if values and all(map(gcs.is_gcs, values)):
        return gcs.read_gcs(intake, values)
    raise bad_file(intake.path, because("unknown-json"))


def _read_xml(intake: Intake, text: str) -> Encounter:
    from tracker.importers.online_tables.udonarium import is_udonarium, read_udonarium
    from tracker.importers.xml_text import read_xml

    root = read_xml(intake.path, text)
    if is_udonarium(root):
        return read_udonarium(intake, [root])
    if root.tag == "template" or root.tag.endswith("_list"):
        raise bad_file(intake.path, because("gcs-not-sheet"))
    reason = {"character": "gcs-no-results"}.get(root.tag, "workbook" if "Workbook" in root.tag else "unknown-xml")
    raise bad_file(intake.path, because(reason))


def _is_roster(text: str) -> bool:
    """An encounter's notes may hold what looks like a header row, but only below a `[[combatant]]`."""
    if not (found := find_header(text)):
        return False
    table = _TOML_HEADER.search(text, 0, _LOOKED_AT)
    return table is None or text.count("\n", 0, table.start()) >= found[1].line


def importer_for(text: str) -> Importer | None:
    if _JSON.match(text):
        return _read_json
    if _XML.match(text):
        return _read_xml
    if _is_roster(text):
        return read_roster
    return _read_xml if re.match(r"\s*+<\w", text) else None


def is_foreign(text: str) -> bool:
    """Whether some importer would make something of it, or say what is wrong. A header alone is just words."""
    importer = importer_for(text)
    if importer is _read_json:
        return bool(_KNOWN_JSON.search(text))
    if importer is _read_xml:
        return bool(re.search(r"<(?:room|character)[\s/>]", text))
    return importer is not None and len(list(islice(re.finditer(r"\S.*", text), 2))) == 2


def refuse_unless_toml(path: Path, text: str) -> None:
    """Text that no importer knows is not blamed for its TOML unless it has some."""
    if not text or text.isspace():
        raise bad_file(path, because("empty-file"))
    if not _TOML_LINE.search(text, 0, _LOOKED_AT) and not re.match(r"\s*+#", text):
        raise bad_file(path, because("binary" if "\0" in text else "unknown-format"))
