"""Reading JSON within the limits."""

import json
import re
from pathlib import Path
from typing import Any

from tracker.engine import limits
from tracker.engine.message import Refusal, because, excerpt
from tracker.storage.errors import bad_file
from tracker.storage.nesting import DIGITS, TOO_DEEP, TOO_MANY_VALUES, VALUES, check_structure

_BETWEEN = re.compile(r"[\s,]*")
CCFOLIA_PIECE = re.compile(r'"kind"\s*:\s*"character"')


def _whole(digits: str) -> int | str:
    """A very long number stays text, since converting it is slow, and Python refuses past a limit."""
    return int(digits) if len(digits) < DIGITS else digits[:DIGITS]


def read_json(path: Path, text: str) -> list[Any]:
    """The items of a list, or else each value in the text, since people paste one after another."""
    if any(count == limits.COMBATANTS for count, _ in enumerate(CCFOLIA_PIECE.finditer(text))):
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
