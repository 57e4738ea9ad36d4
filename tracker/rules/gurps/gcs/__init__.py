"""Importing the `.gcs` files of GURPS Character Sheet."""

from collections.abc import Iterator

from tracker.engine.files.importing import Content, Importer, ImportReport, JsonObject, number_at, text_at
from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import Table
from tracker.rules.gurps.gcs.sheet_reader import SheetReader

OLDEST, NEWEST = 2, 5

_GCS_KEYS = ("profile", "attributes", "rows", "traits", "advantages", "skills", "spells", "equipment")


class GcsImporter(Importer):
    name = "GCS"
    endings = (".gcs",)
    json_keys = ("profile", "attributes")

    def recognises(self, content: Content) -> bool:
        """Old versions of GCS wrote XML. That cannot be imported, but the GM is told how to convert it."""
        if content.xml is not None:
            return content.xml.tag in ("character", "template") or content.xml.tag.endswith("_list")
        return bool(content.json) and all(map(_is_gcs, content.json))

    def read(self, content: Content, report: ImportReport) -> Iterator[Table]:
        if content.xml is not None:
            raise Refusal("gcs-no-results" if content.xml.tag == "character" else "gcs-not-sheet")
        for data in content.json:
            _check_kind(report, data)
            yield SheetReader(report, data).sheet()


def _is_gcs(value: object) -> bool:
    return isinstance(value, dict) and "version" in value and any(key in value for key in _GCS_KEYS)


def _check_kind(report: ImportReport, data: JsonObject) -> None:
    """Refuse templates, libraries, and sheets too old to hold their calculated values."""
    version = number_at(data, "version") or 0
    untyped_template = "attributes" not in data and ("profile" not in data or version > OLDEST)
    if text_at(data, "type") not in ("", "character") or "rows" in data or untyped_template:
        raise Refusal("gcs-not-sheet")
    if version < OLDEST or not isinstance(data.get("calc"), dict):
        raise Refusal("gcs-no-results")
    if version > NEWEST:
        report.warn("gcs-newer", found=f"{version:g}", known=NEWEST)
