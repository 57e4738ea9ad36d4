"""A piece is a character on an online table. Its labels are free text, so a value that does not fit becomes a note."""

from collections.abc import Sequence

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.sheets.tables import BadSheet, sheet_fields
from tracker.engine.words import arithmetic
from tracker.importers.job import ImportJob
from tracker.importers.labels.matching import SheetPlace, match_labels, may_number_rows
from tracker.importers.labels.sheet_builder import LabelledValue, build_sheet

_MOST_LABELS = 2 * limits.LIST_LENGTH
"""Labels past this many go to the notes without being matched to fields."""


class PieceValue(Struct, frozen=True):
    label: str
    text: str
    maximum: str = ""
    """For a bar such as HP, its maximum. `text` is then the current value."""
    field: str = ""
    """The sheet's field, if the format fixes it. Otherwise the label decides."""


def _cell(job: ImportJob, value: PieceValue, place: SheetPlace | None) -> LabelledValue:
    if value.field:
        kind = sheet_fields(job.rules)[value.field].kind
        place = SheetPlace((value.field,), kind, initiative=value.field == job.rules.order_field)
    now, most = value.text.strip(), value.maximum.strip()
    if not now or arithmetic(most[:80]) in ("", "0"):
        return LabelledValue(value.label, now or most, place)
    both = place is None or place.path == ("hp",) or (place.path == ("hp_now",) and place.inferred)
    return LabelledValue(value.label, f"{now}/{most}" if both else now, place)


def add_piece(job: ImportJob, name: str, values: Sequence[PieceValue]) -> bool:
    """Add a piece as a sheet. Returns False if it has no HP and the ruleset requires HP."""
    values = [PieceValue("name", name, field="name"), *values]
    # The format's own initiative and memo are left out of the matching, so that a label for the same field wins.
    labels = ["" if value.field not in ("", "name") else value.label for value in values[:_MOST_LABELS]]
    labels = job.choices.relabel(labels)
    found = match_labels(job.rules, labels, unsure=[i for i, label in enumerate(labels) if may_number_rows(label)])
    cells = [_cell(job, value, found[i] if i < len(found) else None) for i, value in enumerate(values)]
    sheet, warned = build_sheet(job.rules, cells, lambda _: True), len(job.warnings)
    try:
        job.add_sheet(sheet.table(job.rules, job))
    except BadSheet:
        del job.warnings[warned:]
        return False
    sheet.report_labels(job.label_report)
    return True
