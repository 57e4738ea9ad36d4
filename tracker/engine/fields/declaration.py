"""Reading a struct's annotations, to learn its fields and the words for them."""

from collections.abc import Iterable, Mapping
from typing import Any, get_type_hints

import msgspec
from msgspec import Struct

from tracker.engine.fields.kinds import Kind
from tracker.engine.message import Refusal
from tracker.engine.words import (
    match,
    unknown,
)


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A piece of state, as a session stores it."""


class Field(Struct, frozen=True):
    key: str
    attribute: str
    kind: Kind
    required: bool = False
    default: Any = None


_declared: dict[type[Struct], dict[str, Field]] = {}


def fields_of(struct: type[Struct]) -> dict[str, Field]:
    """The declared fields of a struct, by their keys in files."""
    if struct not in _declared:
        _declared[struct] = _read_declaration(struct)
    return _declared[struct]


def _read_declaration(struct: type[Struct]) -> dict[str, Field]:
    hints = get_type_hints(struct, include_extras=True)
    fields = {}
    for info in msgspec.structs.fields(struct):
        for kind in getattr(hints[info.name], "__metadata__", ()):
            key = kind.key or info.name
            default = info.default if info.default_factory is msgspec.NODEFAULT else info.default_factory()
            fields[key] = Field(key, info.name, kind, info.required, None if info.required else default)
    return fields


def spellings(fields: Iterable[Field]) -> dict[str, tuple[str, ...]]:
    return {field.key: field.kind.also for field in fields}


def find_field(fields: Mapping[str, Field], text: str) -> Field | None:
    """The field whose key `text` spells, in any of its words."""
    key = text if text in fields else match(text, fields, spellings(fields.values()))
    return None if key is None else fields[key]


def need_field(fields: Mapping[str, Field], text: str) -> Field:
    if field := find_field(fields, text):
        return field
    raise Refusal(unknown("key", text, fields, spellings(fields.values())))
