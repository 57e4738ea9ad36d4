"""One GCS sheet, read from the results that GCS stored under `calc`.

GCS's own dodge and move may be halved for wounds or fatigue, which our rules do in play, so they are worked out afresh.
"""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tracker.engine import limits
from tracker.engine.files.importing import ImportReport, JsonObject, dig, number_at, objects, text_at
from tracker.engine.sheets.tables import Table
from tracker.rules.common.sheet import COMBAT_REFLEXES
from tracker.rules.gurps.converting.defences import DefenceFitter
from tracker.rules.gurps.converting.draft import SheetDraft, short_list
from tracker.rules.gurps.converting.traits import add_traits
from tracker.rules.gurps.converting.weapons import add_weapons, leading_number
from tracker.rules.gurps.gcs.body_reader import add_body
from tracker.rules.gurps.gcs.items import (
    features_of,
    filled,
    in_use,
    is_folder,
    level_of,
    name_of,
    pounds,
    trait_of,
)
from tracker.rules.gurps.gcs.weapon_reader import WeaponReader
from tracker.rules.gurps.sheet.character import basic_speed

_LOADS = (1, 2, 3, 6)
"""Each multiple of basic lift that is exceeded is one level of encumbrance."""
_READ_ATTRIBUTES = ("st", "dx", "iq", "ht", "hp", "fp", "will", "per", "basic_speed", "basic_move", "dodge", "move")
_FOLLOWS = {"fright_check": "will", **dict.fromkeys(("vision", "hearing", "taste_smell", "touch"), "per")}
_TIME = re.compile(r"([0-9]{1,4})(?: ?(s|secs?|seconds?|mins?|minutes?)\.?)?")
_LONGEST_INDEX_ENTRY = 60


class _Shield(NamedTuple):
    item: JsonObject
    entry: JsonObject
    """Its entry among the weapons, which has the block."""
    db: float
    counted: bool
    """Whether GCS has its bonus in the defences already."""


def _as_shield(item: JsonObject) -> _Shield | None:
    entry = next((e for e in objects(item, "weapons") if leading_number(text_at(e, "block")) is not None), None)
    for feature in sorted(objects(item, "features"), key=lambda feature: text_at(feature, "type")):
        type, amount = text_at(feature, "type"), number_at(feature, "amount")
        counted = type == "attribute_bonus" and text_at(feature, "attribute") == "dodge"
        conditional = type == "conditional_modifier" and "dodge" in text_at(feature, "situation").lower()
        if entry and amount is not None and (counted or conditional):
            return _Shield(item, entry, amount, counted)
    return None


def _texts(notes: list[JsonObject]) -> Iterator[str]:
    """The text of each note. A short label with a page reference is only an index entry, and is left out."""
    for note in notes:
        text = filled(text_at(note, "markdown") or text_at(note, "text"), note)
        inner = list(_texts(objects(note, "children")))
        is_label = len(text) <= _LONGEST_INDEX_ENTRY and not text.endswith((".", "!", "。"))
        if text and (inner or not (is_label and (text_at(note, "reference") or objects(note, "children")))):
            yield re.sub(r"\s*\n\s*", "\n", text.replace("\r", " "))
        yield from inner


def _lift(st: float) -> float:
    return round(st * st / 5) if st * st >= 50 else st * st / 5


class SheetReader:
    def __init__(self, report: ImportReport, data: JsonObject) -> None:
        self.data = data
        self.draft = SheetDraft(report, report.character_name(text_at(data, "profile", "name")))
        self.table = self.draft.table
        self.attributes = {text_at(attribute, "attr_id"): attribute for attribute in objects(data, "attributes")}
        self.skipped = [name_of(item) for item in objects(data, "other_equipment")]
        self.equipment = list(in_use(objects(data, "equipment"), self.skipped, equipment=True))
        self.traits = self._leaves(objects(data, "traits") + objects(data, "advantages"))
        self.skills = self._leaves(objects(data, "skills"))
        self.spells = self._leaves(objects(data, "spells"))
        self.shield = next(filter(None, map(_as_shield, self.equipment)), None)

    def _leaves(self, items: list[JsonObject]) -> list[JsonObject]:
        return [item for item in in_use(items, self.skipped) if not is_folder(item)]

    def sheet(self) -> Table:
        draft = self.draft
        self._add_attributes()
        traits = [trait_of(item) for item in self.traits]
        add_traits(draft, traits)
        add_body(draft, dig(self.data, "settings"), self.equipment + self.traits)
        draft.add_skills((name_of(skill), level_of(skill)) for skill in self.skills)
        reader = self._add_defences()
        held = [item for item in self.equipment if not (self.shield and item is self.shield.item)]
        armed = {id(item) for item in held if reader.add(item, natural=False)}
        for item in (*self.traits, *self.skills, *self.spells):
            reader.add(item, natural=True)
        add_weapons(draft, reader.weapons, [trait.text for trait in traits])
        self._add_spells()
        draft.note_list("equipment", [name_of(item) for item in self.equipment if id(item) not in armed])
        draft.note_list("attributes", self._other_attributes())
        for text in _texts(objects(self.data, "notes")):
            draft.note(text)
        if skipped := short_list(self.skipped + reader.hidden):
            draft.warn("gcs-skipped", items=skipped)
        return draft.finished()

    def _value(self, id: str) -> float | None:
        return number_at(self.attributes.get(id), "calc", "value")

    def _calc(self, key: str) -> int:
        return self.draft.whole(key, math.floor(number_at(self.data, "calc", key) or 0))

    def _attribute(self, id: str, default: float, least: int = -limits.NUMBER) -> float:
        if (value := self._value(id)) is None:
            self.draft.warn("no-attribute", label=id, value=f"{default:g}")
        return self.draft.fit(id, default if value is None else value, least)

    def _add_attributes(self) -> None:
        table, draft = self.table, self.draft
        table |= {key: int(self._attribute(key, 10)) for key in ("dx", "iq", "ht")}
        table["st"] = int(self._attribute("st", 10, least=1))
        table["hp"] = int(self._attribute("hp", table["st"], least=1))
        table["fp"] = draft.whole("fp", self._value("fp") or 0, 0)
        for key in ("will", "per"):
            table[key] = table["iq"] if (value := self._value(key)) is None else draft.whole(key, value)
        for key in ("hp", "fp"):
            now = number_at(self.attributes.get(key), "calc", "current")
            if now is not None and now > table[key]:
                draft.warn(f"{key}-cut", value=f"{now:g}", most=table[key])
            table[f"{key}_now"] = table[key] if now is None else draft.whole(f"{key}_now", min(now, table[key]))
        table["speed"] = self._attribute("basic_speed", basic_speed(table["dx"], table["ht"]), least=0)
        features = (each for item in self.traits + self.equipment for each in features_of(item))
        grown = sum(amount for feature, amount in features if text_at(feature, "attribute") == "sm")
        table["sm"] = draft.whole("sm", (number_at(self.data, "profile", "SM") or 0) + grown)
        load = table["encumbrance"] = self._encumbrance()
        basic = self._attribute("move" if self._value("move") is not None else "basic_move", int(table["speed"]), 0)
        table["move"] = max(int(basic * (5 - load) // 5), int(basic > 0))

    def _other_attributes(self) -> list[str]:
        others = {id: self._value(id) for id in self.attributes if id not in _READ_ATTRIBUTES}
        implied = {id: self.table[base] for id, base in _FOLLOWS.items()}
        return [f"{id} {n:g}" for id, n in others.items() if n is not None and n != implied.get(id)]

    def _encumbrance(self) -> int:
        """GCS halves the ST of anyone with few or no fatigue points, and so quarters their lift. Our rules do not."""
        lift: float | Fraction | None = pounds(text_at(self.data, "calc", "basic_lift"))
        if lift is None:
            return 0
        st, more = self.table["st"], self._calc("lifting_st_bonus")
        if 3 * self.table["fp_now"] <= self.table["fp"] + 1 and abs(lift - _lift(math.ceil(st / 2) + more)) < 0.5:
            lift = _lift(st + more)
        weights = (pounds(text_at(item, "calc", "extended_weight")) for item in objects(self.data, "equipment"))
        carried = sum(filter(None, weights))
        return sum(carried > times * lift for times in _LOADS)

    def _add_defences(self) -> WeaponReader:
        """GCS's bonuses hold Combat Reflexes, and sometimes the shield. Our rules add both, so they are taken out."""
        table, draft, shield = self.table, self.draft, self.shield
        counted_db = 0
        if shield:
            table["shield"] = {"db": draft.whole("db", shield.db, 0)}
            counted_db = table["shield"]["db"] if shield.counted else 0
            self._add_shield_skill(shield.entry)
        if "parry_bonus" in self.data["calc"]:
            added = counted_db + (COMBAT_REFLEXES in table["traits"])
            table["parry_bonus"] = draft.whole("parry_bonus", self._calc("parry_bonus") - added)
        defences, own = DefenceFitter(draft, shielded=False), self._value("dodge")
        dodge = math.floor(table["speed"] + 3 if own is None else own) + self._calc("dodge_bonus")
        defences.fit("dodge", max(1, dodge - table["encumbrance"]) - counted_db)
        if shield and (block := leading_number(text_at(shield.entry, "calc", "block"))) is not None:
            defences.fit("block", block - counted_db)
        return WeaponReader(draft, defences, counted_db)

    def _add_shield_skill(self, entry: JsonObject) -> None:
        """Set the shield skill. GCS may give a cloak's block as its level, and then the skill is derived from it."""
        if not (level := level_of(entry)):
            return
        added = self._calc("block_bonus") + (leading_number(text_at(entry, "block")) or 0)
        block = leading_number(text_at(entry, "calc", "block"))
        if block is not None and block != 3 + level // 2 + added and block in (level, level + added):
            level = max(1, 2 * (block - added - 3))
        self.table["skills"]["shield"] = self.draft.whole("shield", level)

    def _add_spells(self) -> None:
        """A cost such as "2 to 6" is stored as its first number. In play, `energy=` gives the real one."""
        spells, unclear = [], []
        for item in self.spells:
            name, cost, time = name_of(item), text_at(item, "casting_cost"), text_at(item, "casting_time")
            if not (level := level_of(item)):
                self.draft.note_list("spells", [name])
                continue
            spell: Table = {"name": name, "level": self.draft.whole(name, level)}
            spell["cost"] = self.draft.whole(name, leading_number(cost) or 0, 0)
            if seconds := _TIME.fullmatch(time.lower()):
                spell["time"] = self.draft.whole(name, int(seconds[1]) * (60 if "m" in (seconds[2] or "") else 1) or 1)
            if (resisted_by := text_at(item, "resist").lower()) in ("st", "dx", "iq", "ht", "will", "per"):
                spell["resist"] = {"check": resisted_by}
            figures = ([] if cost.isdigit() else [f"cost {cost or '?'}"]) + ([] if seconds else [f"time {time or '?'}"])
            unclear += [f"{name}: {', '.join(figures)}"] if figures else []
            spells.append(spell)
        self.draft.add_named("spell", spells)
        if spells:
            self.draft.leave_to_gm("what spells do", "; ".join(unclear))
