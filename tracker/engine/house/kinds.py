"""The kinds of value that only the GM's own rules have."""

import re
from collections.abc import Mapping
from typing import Any

from tracker.engine import limits
from tracker.engine.fields import Group, Kind, Levels, Whole, items, scalar
from tracker.engine.house.formulas import read_formula
from tracker.engine.message import Refusal
from tracker.engine.words import arithmetic, match, narrow

CUE = "cue"
"""Someone who arrives on cue is offstage until the GM has them enter."""

_CUE_WORDS = {CUE: ("合図",)}
_NOW_AND_MOST = re.compile(r"(.*?)[ :=]*([0-9]+ ?/ ?[0-9]+)")


class AmountField(Kind):
    """A number, or dice with any arithmetic."""

    def read(self, raw: object) -> str:
        formula = read_formula(scalar(raw))
        if (formula.fixed or 0) < 0:
            raise Refusal("negative", value=formula.fixed or 0)
        return formula.text


class Stats(Levels):
    """Numbers by their keys on the sheet. TOML reads an unquoted `skills.dodge = 2` as a table within the table."""

    def read(self, raw: object) -> Any:
        if isinstance(raw, dict):
            parts = [(key, value if isinstance(value, dict) else {"": value}) for key, value in raw.items()]
            raw = {f"{key}.{part}".removesuffix("."): n for key, table in parts for part, n in table.items()}
        return super().read(raw)


class CheckField(Group):
    """A check. A plain `"body"` is short for `{ check = "body" }`."""

    main_key = "check"


class Arrival(Kind):
    """A round, or `cue`."""

    def read(self, raw: object) -> int | str:
        text = scalar(raw)
        if not match(text, _CUE_WORDS, _CUE_WORDS) and not arithmetic(text).lstrip("+-")[:1].isdecimal():
            raise Refusal("not-arrival", value=text[: limits.NAME_LENGTH])
        return match(text, _CUE_WORDS, _CUE_WORDS) or Whole(least=1).read(raw)


class Counters(Levels):
    """Names, each with its current value and its maximum: `mp 8/10, potions 3`."""

    def level(self, raw: object) -> Any:
        parts = items(raw) if isinstance(raw, list | tuple) else arithmetic(scalar(raw)).split("/", 1)
        if len(parts) not in (1, 2):
            raise Refusal("not-single", value=str(raw)[: limits.NAME_LENGTH])
        now, most = (Whole(least=0).read(part) for part in (parts[0], parts[-1]))
        if now > most:
            raise Refusal("above-maximum", value=now, most=most)
        return now, most

    def level_as_written(self, level: Any) -> int | str:
        now, most = level
        return int(now) if now == most else f"{now}/{most}"

    def pair(self, item: object) -> tuple[str, str]:
        found = _NOW_AND_MOST.fullmatch(narrow(scalar(item)).strip()[: 2 * limits.NAME_LENGTH])
        return (found[1], found[2]) if found and found[1] else super().pair(item)

    def write(self, value: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.level_as_written(level) for name, level in value.items()}
