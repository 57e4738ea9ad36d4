"""Reading JSON within the limits, and taking values from it without trusting its shape."""

import json
import math
import re
from pathlib import Path
from typing import Any

from tracker.engine import limits
from tracker.engine.fields import scalar
from tracker.engine.message import Refusal, because, excerpt
from tracker.storage.errors import bad_file
from tracker.storage.nesting import DIGITS, TOO_DEEP, TOO_MANY_VALUES, VALUES, check_structure

Object = dict[str, Any]

_BETWEEN = re.compile(r"[\s,]*")
_CHARACTER = re.compile(r'"kind"\s*:\s*"character"')


def _whole(digits: str) -> int | str:
    return int(digits) if len(digits) < DIGITS else digits[:DIGITS]


def read_json(path: Path, text: str) -> list[Any]:
    """The items of a list, or else each value in the text, since people paste one after another."""
    if any(count == limits.COMBATANTS for count, _ in enumerate(_CHARACTER.finditer(text))):
        raise bad_file(path, limits.TOO_MANY)
    if text.count(",") + text.count("{") > VALUES:
        raise bad_file(path, TOO_MANY_VALUES)
    decoder = json.JSONDecoder(parse_int=_whole, strict=False)
    values, at = list[Any](), 0
    try:
        while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
            value, at = decoder.raw_decode(text, gap.end())
            check_structure(value)
            values += value if isinstance(value, list) else [value]
            if len(values) > limits.COMBATANTS:
                raise Refusal(limits.TOO_MANY)
    except json.JSONDecodeError as error:
        near = excerpt(text[error.pos : error.pos + 30].partition("\n")[0])
        cut = not near.strip() or error.msg.startswith("Unterminated")
        raise bad_file(path, because("json-cut") if cut else because("not-json", value=near), error.lineno) from None
    except RecursionError:
        raise bad_file(path, TOO_DEEP) from None
    except Refusal as refusal:
        raise bad_file(path, refusal.message) from None
    return values


def dig(value: object, *keys: str) -> Any:
    """What is under those keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: object, *keys: str) -> list[Object]:
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def text_at(value: object, *keys: str) -> str:
    found = dig(value, *keys)
    if isinstance(found, dict | list):
        return scalar(json.dumps(found, ensure_ascii=False)) if found else ""
    if isinstance(found, float) and found.is_integer() and abs(found) <= limits.NUMBER:
        found = int(found)
    return "" if found is None else scalar(found).strip()


def number_at(value: object, *keys: str) -> float | None:
    try:
        number = float(text_at(value, *keys))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
