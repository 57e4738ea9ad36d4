"""Writing TOML as a person would: one table for each combatant and weapon, and small tables on one line."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import tomli_w

from tracker.engine.message import Refusal
from tracker.engine.words import escaped

# tomli-w leaves these as they are, and a terminal that is shown the file would act on them.
_OBEYED = "[\x80-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"


def escape_controls(text: str) -> str:
    """Escape the characters that a terminal would act on. The TOML means the same afterwards."""
    return text if text.isascii() else escaped(_OBEYED, text)


@lru_cache(maxsize=4096)
def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _pair(key: str, value: Any, multiline: bool = False) -> str:
    if value is None:
        raise Refusal("cannot-store", key=key)
    return f"{_key(key)} = {value_text(value, multiline=multiline)}"


def value_text(value: Any, *, multiline: bool = False) -> str:
    """Raises `Refusal` for None, which TOML does not have: left out, it would come back as a default."""
    # The commonest values are written here, since tomli-w takes several times as long over each.
    if type(value) is str and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if type(value) in (int, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(value_text, value)) + "]"
    if isinstance(value, dict | Mapping):
        return "{ " + ", ".join(map(_pair, value, value.values())) + " }" if value else "{}"
    if value is None:
        raise Refusal("cannot-store", key="[…]")
    multiline = multiline and isinstance(value, str) and "\r" not in value
    return tomli_w.dumps({"v": value}, multiline_strings=multiline).removeprefix("v = ").removesuffix("\n")


def _all_tables(items: Iterable[Any]) -> bool:
    return all(isinstance(item, Mapping) for item in items)


def table_text(table: Mapping[str, Any], name: str = "", *, listed: bool = False) -> str:
    """A table under its header. A list of tables in it comes after its other keys, under headers of its own."""
    lists = {k: v for k, v in table.items() if isinstance(v, list | tuple) and v and _all_tables(v)}
    lines = [f"\n[[{name}]]" if listed else f"\n[{name}]"] if name else []
    lines += [_pair(k, v, multiline=True) for k, v in table.items() if k not in lists]
    text = escape_controls("".join(f"{line}\n" for line in lines))
    prefix = f"{name}." if name else ""
    return text + "".join(
        table_text(item, prefix + _key(k), listed=True) for k, items in lists.items() for item in items
    )
