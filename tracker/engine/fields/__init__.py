"""A sheet's fields.

A field is declared once, on its struct: `reaction: Annotated[int, Whole("反応値")] = 0`. Validation, `set`, the
editor, the importers and the writing of files all read that declaration through `fields_of`.
"""

from tracker.engine.fields.declaration import Field, Record, fields_of, find_field, need_field, spellings
from tracker.engine.fields.kinds import (
    Decimal,
    Flag,
    Group,
    Groups,
    Kind,
    Name,
    Names,
    Notes,
    Place,
    Whole,
    Word,
    items,
    plain_number,
    scalar,
)
from tracker.engine.fields.levels import Levels

__all__ = [
    "Decimal",
    "Field",
    "Flag",
    "Group",
    "Groups",
    "Kind",
    "Levels",
    "Name",
    "Names",
    "Notes",
    "Place",
    "Record",
    "Whole",
    "Word",
    "fields_of",
    "find_field",
    "items",
    "need_field",
    "plain_number",
    "scalar",
    "spellings",
]
