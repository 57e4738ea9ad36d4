"""The weapons of a GCS sheet."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tracker.engine import limits
from tracker.engine.files.importing import JsonObject, dig, objects, text_at
from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import Table
from tracker.rules.gurps.damage import BASES, HIGHEST_ST, DamageFormula, by_st, read_damage
from tracker.rules.gurps.gcs.items import POUNDS_IN_KG, leading_number, level_of, name_of, pounds, quantity

_DAMAGE = re.compile(r"([0-9]+(?:d6?)?(?:[-+][0-9]+)? ?(?:\([0-9.]+\))? ?[a-z]+[-+]*)(?![^\s,;])[\s,;]*(.*)", re.DOTALL)
_NUMBER = r"([0-9]{1,12})(?:\.[0-9]+)?"
_FIGURES = ("reach", "parry", "range", "accuracy", "shots")


def _figure(entry: JsonObject, key: str) -> str:
    return text_at(entry, "calc", key) or text_at(entry, key)


def _is_ranged(entry: JsonObject) -> bool:
    type = text_at(entry, "type")
    return type == "ranged_weapon" if type else text_at(entry, "id").startswith("W")


def _range(entry: JsonObject) -> int | None:
    """`x15/x20` is in multiples of ST, and is no distance until GCS has worked it out."""
    text = _figure(entry, "range").replace(",", "")
    numbers = re.findall(_NUMBER, text)
    return int(numbers[-1]) if numbers and not re.search("[x×] ?[0-9.]", text) else None


def _weapon_name(item: JsonObject, entries: list[JsonObject]) -> str:
    usages = "/".join(dict.fromkeys(filter(None, (text_at(entry, "usage") for entry in entries))))
    name = name_of(item) or "?"
    return f"{name} ({usages})" if usages else name


@dataclass
class WeaponReader:
    st: int
    fit: Callable[[str, float, int], float]
    """Takes a label, a number and its minimum, and gives the number within the limits."""
    weapons: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)

    def add(self, item: JsonObject, *, natural: bool) -> bool:
        """Add an item's weapons. Returns False if it has none that can be used."""
        groups: dict[object, list[tuple[JsonObject, str]]] = {}
        for index, entry in enumerate(objects(item, "weapons")):
            if dig(entry, "hide"):
                self.hidden.append(_weapon_name(item, [entry]))
                continue
            formula, rest = self._damage(entry)
            if formula is None or level_of(entry) is None or (_is_ranged(entry) and _range(entry) is None):
                self.notes.append(self._as_note(item, entry))
                continue
            if rest:
                self.notes.append(f"{_weapon_name(item, [entry])}: {rest}")
            groups.setdefault((index,) if _is_ranged(entry) else level_of(entry), []).append((entry, str(formula)))
        for group in groups.values():
            entries = [entry for entry, _ in group]
            name = _weapon_name(item, entries if len(groups) > 1 else [])
            damages = list(dict.fromkeys(damage for _, damage in group))
            self.weapons.append({"name": name, "damage": damages} | self._figures(name, item, entries, natural))
        return bool(groups)

    def _damage(self, entry: JsonObject) -> tuple[DamageFormula | None, str]:
        """The damage, and the text after it. It is written as `sw` or `thr` if it can be, so blows can be pulled."""
        if not (found := _DAMAGE.fullmatch(text_at(entry, "calc", "damage"))):
            return None, ""
        try:
            formula, base = read_damage(found[1]), text_at(entry, "damage", "st")
            if base in BASES and self.st <= HIGHEST_ST and (by_strength := by_st(base, self.st))[0] == formula.dice:
                formula = read_damage(
                    str(DamageFormula(base, 0, formula.adds - by_strength[1], formula.type, formula.divisor))
                )
        except Refusal:
            return None, ""
        return formula, found[2]

    def _figures(self, name: str, item: JsonObject, entries: list[JsonObject], natural: bool) -> Table:
        first = entries[0]
        reaches = [int(n) for entry in entries for n in re.findall(_NUMBER, _figure(entry, "reach"))]
        parries = [n for entry in entries if (n := leading_number(text_at(entry, "parry"))) is not None]
        weight = None if natural else pounds(text_at(item, "calc", "extended_weight"))
        numbers = {
            "level": level_of(first),
            "reach": max([1, *reaches]),
            "parry": parries[0] if parries else None,
            "weight": None if weight is None else round(float(weight) / quantity(item) / POUNDS_IN_KG, 4),
        }
        if _is_ranged(first):
            shots = leading_number(_figure(first, "shots")) or 0
            accuracy = leading_number(_figure(first, "accuracy"))
            numbers |= {"range": _range(first), "acc": accuracy, "ammo": shots if shots > 1 else None}
        fitted = {
            key: self.fit(f"{name}: {key}", number, -limits.NUMBER if key == "parry" else 0)
            for key, number in numbers.items()
            if number is not None
        }
        return {"parry": False, "natural": natural} | fitted

    @staticmethod
    def _as_note(item: JsonObject, entry: JsonObject) -> str:
        figures = {"level": text_at(entry, "calc", "level"), "damage": text_at(entry, "calc", "damage")}
        figures |= {key: _figure(entry, key) for key in _FIGURES}
        return f"{_weapon_name(item, [entry])}: " + ", ".join(f"{key} {text}" for key, text in figures.items() if text)
