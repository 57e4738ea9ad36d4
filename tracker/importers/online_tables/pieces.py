"""The pieces of an online table. Their labels are free text, so a value that its field cannot take is only a note."""

from collections.abc import Sequence

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.sheets.tables import BadSheet, sheet_fields
from tracker.engine.words import arithmetic
from tracker.importers.intake import Intake
from tracker.importers.labels.assembly import Cell, fitted
from tracker.importers.labels.matching import SheetPlace, may_number_rows, targets

_MOST_LABELS = 2 * limits.LIST_LENGTH
"""Those after so many go to the notes unread."""


class Value(Struct, frozen=True):
    label: str
    text: str
    maximum: str = ""
    """Of a gauge, whose `text` is its current value."""
    field: str = ""
    """The field that it is for, where the format says so and not the label."""


def _cell(intake: Intake, value: Value, target: SheetPlace | None) -> Cell:
    if value.field:
        kind = sheet_fields(intake.rules)[value.field].kind
        target = SheetPlace((value.field,), kind, initiative=value.field == intake.rules.order_field)
    now, most = value.text.strip(), value.maximum.strip()
    if not now or arithmetic(most[:80]) in ("", "0"):
        return Cell(value.label, now or most, target)
    both = target is None or target.path == ("hp",) or (target.path == ("hp_now",) and target.inferred)
    return Cell(value.label, f"{now}/{most}" if both else now, target)


def add_piece(intake: Intake, name: str, values: Sequence[Value]) -> bool:
    """NewCombatant a piece. False if it has no HP, and the rules cannot do without."""
    values = [Value("name", name, field="name"), *values]
    # The format's own initiative and memo give way to a label, so they do not count as its rivals.
    labels = ["" if value.field not in ("", "name") else value.label for value in values[:_MOST_LABELS]]
    found = targets(intake.rules, labels, unsure=[i for i, label in enumerate(labels) if may_number_rows(label)])
    cells = [_cell(intake, value, found[i] if i < len(found) else None) for i, value in enumerate(values)]
    sheet, warned = fitted(intake, cells, lambda _: True), len(intake.warnings)
    try:
        intake.add_sheet(sheet.table(intake))
    except BadSheet:
        del intake.warnings[warned:]
        return False
    sheet.report(intake)
    return True
