"""The weapons of a GCS sheet."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.engine.files.importing import JsonObject, dig, objects, text_at
from tracker.engine.sheets.tables import Table
from tracker.rules.gurps.converting import weapons as columns
from tracker.rules.gurps.converting.defences import DefenceFitter
from tracker.rules.gurps.converting.draft import SheetDraft
from tracker.rules.gurps.damage import BASES, HIGHEST_ST, by_st, read_damage
from tracker.rules.gurps.gcs.items import POUNDS_IN_KG, filled, level_of, name_of, pounds, quantity

_RANGED_COLUMNS = {"acc": "accuracy", "rof": "rate_of_fire", "shots": "shots", "bulk": "bulk", "recoil": "recoil"}


def _figure(entry: JsonObject, key: str) -> str:
    return text_at(entry, "calc", key) or text_at(entry, key)


def _is_ranged(entry: JsonObject) -> bool:
    type = text_at(entry, "type")
    return type == "ranged_weapon" if type else text_at(entry, "id").startswith("W")


def _weapon_name(item: JsonObject, entries: list[JsonObject]) -> str:
    usages = "/".join(dict.fromkeys(filter(None, (filled(text_at(entry, "usage"), item) for entry in entries))))
    name = name_of(item) or "?"
    return f"{name} ({usages})" if usages else name


@dataclass
class WeaponReader:
    draft: SheetDraft
    defences: DefenceFitter
    counted_db: int
    """What a shield adds to the parries that GCS stored."""
    weapons: list[Table] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)

    def add(self, item: JsonObject, *, natural: bool) -> bool:
        """Add an item's weapons. Returns False if it has none, not even one for the GM to run."""
        groups: dict[object, list[tuple[JsonObject, str]]] = {}
        shown = [entry for entry in objects(item, "weapons") if not dig(entry, "hide")]
        self.hidden += [_weapon_name(item, [entry]) for entry in objects(item, "weapons") if dig(entry, "hide")]
        for index, entry in enumerate(shown):
            name, (damage, rest) = _weapon_name(item, [entry]), self._damage(entry)
            if damage is None or level_of(entry) is None or (_is_ranged(entry) and not self._ranges(entry)):
                figures = {key: _figure(entry, key) for key in ("level", "damage", "reach", "range", "usage_notes")}
                told = [f"{key} {text}".removeprefix("usage_notes ") for key, text in figures.items() if text]
                self.draft.leave_to_gm(name, filled(", ".join(told), item))
                continue
            remark = filled(text_at(entry, "usage_notes"), item)
            if rest or remark:
                self.draft.leave_to_gm(name, "; ".join(filter(None, [rest and _figure(entry, "damage"), remark])))
            groups.setdefault((index,) if _is_ranged(entry) else level_of(entry), []).append((entry, damage))
        for group in groups.values():
            entries = [entry for entry, _ in group]
            name = self.draft.report.name(_weapon_name(item, entries if len(groups) > 1 else []))
            weapon = {"name": name, "damage": list(dict.fromkeys(damage for _, damage in group)), "natural": natural}
            self.weapons.append(self._with_figures(weapon, item, entries))
        return bool(shown)

    def _ranges(self, entry: JsonObject) -> columns.Ranges | None:
        return columns.ranges(_figure(entry, "range"), self.draft.table["st"])

    def _damage(self, entry: JsonObject) -> tuple[str | None, str]:
        """The damage, and the text after it. It is written as `sw` or `thr` if it can be, so blows can be pulled."""
        stored, st = text_at(entry, "calc", "damage"), self.draft.table["st"]
        found = columns.DAMAGE.match(stored)
        if not found or not (text := columns.damage_text(found)):
            return None, ""
        formula, base = read_damage(text), text_at(entry, "damage", "st")
        if formula.base and st > HIGHEST_ST:
            return None, ""
        if base in BASES and st <= HIGHEST_ST and (by_strength := by_st(base, st))[0] == formula.dice:
            adds = self.draft.whole("damage", formula.adds - by_strength[1])
            formula = replace(formula, base=base, dice=0, adds=adds)
        return str(formula), stored[found.end() :].strip(" ,;")

    def _with_figures(self, weapon: Table, item: JsonObject, entries: list[JsonObject]) -> Table:
        draft, name, first = self.draft, weapon["name"], entries[0]
        weapon |= {"level": draft.whole(f"{name}: level", level_of(first) or 0), "parry": False}
        weapon |= columns.strength(_figure(first, "strength"), draft.table["st"])
        if not weapon["natural"] and (weight := pounds(text_at(item, "calc", "extended_weight"))) is not None:
            weapon["weight"] = draft.fit(f"{name}: weight", round(float(weight) / quantity(item) / POUNDS_IN_KG, 4))
        if _is_ranged(first) and (ranges := self._ranges(first)):
            texts = {ours: _figure(first, theirs) for ours, theirs in _RANGED_COLUMNS.items()}
            weapon |= columns.ranged_fields(draft, name, ranges, texts, int(quantity(item)))
            return columns.no_firearm(weapon, by_muscle=bool(text_at(first, "damage", "st")))
        weapon["reach"] = columns.reach(_figure(entry, "reach") for entry in entries)
        if parrying := next((each for each in entries if re.match("[-+−]?[0-9]", text_at(each, "parry"))), None):
            self._set_parry(weapon, parrying)
        return weapon

    def _set_parry(self, weapon: Table, entry: JsonObject) -> None:
        own, stored = text_at(entry, "parry"), columns.leading_number(text_at(entry, "calc", "parry"))
        letter = columns.parry_letter(_figure(entry, "parry")) or columns.parry_letter(own)
        if stored is None:
            weapon["parry"] = f"{self.draft.whole('parry', columns.leading_number(own) or 0)}{letter}"
        else:
            self.defences.fit_weapon(weapon, stored - self.counted_db, letter)
