"""Writing TOML as a person would: one table for each combatant and weapon, and small tables on one line."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w

from tracker.engine.words import escaped

# tomli-w leaves these as they are, and a terminal that is shown the file would act on them.
_OBEYED = re.compile("[\x80-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def value_text(value: Any, *, multiline: bool = False) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(k)} = {value_text(v)}" for k, v in value.items()) + " }" if value else "{}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(value_text, value)) + "]"
    multiline = multiline and isinstance(value, str) and "\r" not in value
    return tomli_w.dumps({"v": value}, multiline_strings=multiline).removeprefix("v = ").removesuffix("\n")


def table_text(table: Mapping[str, Any], name: str = "", *, listed: bool = False) -> str:
    """A table under its header. A list of tables in it comes after its other keys, under headers of its own."""
    lists = {k: v for k, v in table.items() if isinstance(v, list | tuple) and v and isinstance(v[0], Mapping)}
    lines = [f"\n[[{name}]]" if listed else f"\n[{name}]"] if name else []
    lines += [f"{_key(k)} = {value_text(v, multiline=True)}" for k, v in table.items() if k not in lists]
    text = escaped(_OBEYED, "".join(f"{line}\n" for line in lines))
    prefix = f"{name}." if name else ""
    return text + "".join(
        table_text(item, prefix + _key(k), listed=True) for k, items in lists.items() for item in items
    )
