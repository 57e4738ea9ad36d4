"""One GCS sheet, read from the results that GCS stored under `calc`.

GCS's own dodge, parry, block and move hold things that our rules add in play, so they are worked out afresh.
"""

import math
from collections.abc import Iterator

from tracker.engine import limits
from tracker.engine.fields import Levels
from tracker.engine.files.importing import ImportReport, JsonObject, dig, first_few, number_at, objects, text_at
from tracker.engine.letters import lettered
from tracker.engine.message import Message, excerpt, say
from tracker.engine.sheets.tables import Table
from tracker.engine.state import UNARMED
from tracker.engine.words import fold
from tracker.rules.common.sheet import COMBAT_REFLEXES
from tracker.rules.gurps.gcs.items import in_use, leading_number, level_of, name_of, pounds
from tracker.rules.gurps.gcs.weapon_reader import WeaponReader
from tracker.rules.gurps.sheet import HIGH_PAIN_THRESHOLD, SKILLS

_TRAITS = {
    COMBAT_REFLEXES: COMBAT_REFLEXES,
    "enhanced-time-sense": COMBAT_REFLEXES,
    HIGH_PAIN_THRESHOLD: HIGH_PAIN_THRESHOLD,
}
_LOADS = (1, 2, 3, 6)
"""Each multiple of basic lift that is exceeded is one level of encumbrance."""
_TORSO = ("torso", "chest", "body")
_READ_ATTRIBUTES = ("st", "dx", "iq", "ht", "hp", "basic_speed", "basic_move")
_MOST_NAMED = 30


def _defence_bonus(item: JsonObject) -> tuple[float, bool] | None:
    """A shield's DB, and whether GCS has it in the dodge already."""
    for feature in sorted(objects(item, "features"), key=lambda feature: text_at(feature, "type")):
        type, amount = text_at(feature, "type"), number_at(feature, "amount")
        if amount is not None and type == "attribute_bonus" and text_at(feature, "attribute") == "dodge":
            return amount, True
        if amount is not None and type == "conditional_modifier" and "dodge" in text_at(feature, "situation").lower():
            return amount, False
    return None


def _blocks(item: JsonObject) -> list[JsonObject]:
    return [entry for entry in objects(item, "weapons") if leading_number(text_at(entry, "block")) is not None]


def _texts(notes: list[JsonObject]) -> Iterator[str]:
    for note in notes:
        yield text_at(note, "markdown") or text_at(note, "text")
        yield from _texts(objects(note, "children"))


class SheetReader:
    def __init__(self, report: ImportReport, data: JsonObject) -> None:
        self.report, self.data = report, data
        self.name = report.character_name(text_at(data, "profile", "name"))
        self.attributes = {text_at(attribute, "attr_id"): attribute for attribute in objects(data, "attributes")}
        self.skipped = [name_of(item) for item in objects(data, "other_equipment")]
        self.equipment = list(in_use(objects(data, "equipment"), self.skipped, equipment=True))
        self.traits = list(in_use(objects(data, "traits") + objects(data, "advantages"), self.skipped))
        self.skills = list(in_use(objects(data, "skills"), self.skipped))
        self.spells = list(in_use(objects(data, "spells"), self.skipped))
        self.shield = next((item for item in self.equipment if _blocks(item) and _defence_bonus(item)), None)
        self.notes: list[str] = []
        self.noted: list[Message] = []
        """The kinds of thing that went only to the notes, for a warning."""

    def fit(self, label: str, number: float, least: int = -limits.NUMBER) -> float:
        """The number brought within the limits, with a warning if that changes it."""
        fitted = min(max(number, least), limits.NUMBER)
        if fitted != number:
            self.report.warn("number-cut", name=self.name, label=excerpt(label), value=f"{number:g}", to=int(fitted))
        return fitted

    def attribute(self, id: str, default: float, least: int = -limits.NUMBER) -> float:
        value = number_at(self.attributes.get(id), "calc", "value")
        if value is None:
            self.report.warn("no-attribute", name=self.name, label=id, value=f"{default:g}")
        return self.fit(id, default if value is None else value, least)

    def note(self, label: str, names: list[str]) -> None:
        if names := list(filter(None, names)):
            self.notes.append(f"{label}: {'; '.join(names)}")
            self.noted += [] if label == "notes" else [say(f"import.gcs-{label}", n=len(names))]

    def table(self) -> Table:
        table: Table = {key: int(self.attribute(key, 10)) for key in ("dx", "iq", "ht")}
        table["st"] = int(self.attribute("st", 10, least=1))
        table["hp"] = int(self.attribute("hp", table["st"], least=1))
        now = number_at(self.attributes.get("hp"), "calc", "current")
        if now is not None and now > table["hp"]:
            self.report.warn("hp-cut", name=self.name, value=f"{now:g}", most=table["hp"])
        table["hp_now"] = table["hp"] if now is None else int(self.fit("hp_now", min(now, table["hp"])))
        table["speed"] = self.attribute("basic_speed", (table["dx"] + table["ht"]) / 4, least=0)
        table["traits"] = [_TRAITS[word] for t in self.traits if (word := fold(excerpt(name_of(t)))) in _TRAITS]
        table |= self.movement(table["speed"], COMBAT_REFLEXES in table["traits"])
        table |= self.weapons(table["st"]) | {"name": self.name, "dr": self.armour(), "skills": self.levels()}
        self.note(
            "traits", [self.with_levels(t) for t in self.traits if fold(excerpt(name_of(t))) not in table["traits"]]
        )
        self.note("spells", [name_of(spell) for spell in self.spells])
        others = {id: text_at(a, "calc", "value") for id, a in self.attributes.items() if id not in _READ_ATTRIBUTES}
        self.note("attributes", [f"{id} {value}" for id, value in others.items() if value])
        self.note("notes", list(_texts(objects(self.data, "notes"))))
        if skipped := [excerpt(name) for name in self.skipped if name]:
            self.report.warn("gcs-skipped", name=self.name, items=first_few(skipped, _MOST_NAMED))
        if self.noted:
            self.report.warn("gcs-noted", name=self.name, items=tuple(self.noted))
        return table | {"notes": self.report.notes(self.name, self.notes)}

    @staticmethod
    def with_levels(trait: JsonObject) -> str:
        return f"{name_of(trait)} {text_at(trait, 'levels')}".strip()

    def encumbrance(self) -> int:
        lift = pounds(text_at(self.data, "calc", "basic_lift"))
        weights = (pounds(text_at(item, "calc", "extended_weight")) for item in objects(self.data, "equipment"))
        carried = sum(filter(None, weights))
        return 0 if lift is None else sum(carried > times * lift for times in _LOADS)

    def movement(self, speed: float, reflexes: bool) -> Table:
        load, basic = self.encumbrance(), self.attribute("basic_move", int(speed), least=0)
        db, counted = (self.shield and _defence_bonus(self.shield)) or (0, False)
        bonus = self.fit("dodge_bonus", number_at(self.data, "calc", "dodge_bonus") or 0)
        db = self.fit("db", db, 0)
        added_in_play = (1 if reflexes else 0) + (int(db) if counted else 0)
        dodge = math.floor(speed) + 3 + math.floor(bonus) - load - added_in_play
        table = {"move": max(int(basic * (5 - load) // 5), int(basic > 0)), "dodge": self.fit("dodge", dodge)}
        return table | ({"shield": {"db": int(db)}} if self.shield else {})

    def armour(self) -> int:
        settings = dig(self.data, "settings")
        locations = objects(settings, "body_type", "locations") or objects(settings, "hit_locations", "locations")
        torso = next((place for place in locations if text_at(place, "id") in _TORSO), next(iter(locations), None))
        return int(self.fit("dr", number_at(torso, "calc", "dr", "all") or number_at(torso, "calc", "dr") or 0, 0))

    def levels(self) -> dict[str, int]:
        """Of two skills with one name, the higher counts."""
        levels: dict[str, tuple[str, int]] = {}
        others = []
        for skill in self.skills:
            name, level = self.report.name(name_of(skill)), level_of(skill)
            if name and level and len(levels) < limits.LIST_LENGTH - 1:
                name = Levels(known=SKILLS).name(name)
                if fold(name) in levels and level != levels[fold(name)][1]:
                    self.report.warn("gcs-skill-twice", name=self.name, skill=name)
                if level > levels.get(fold(name), ("", 0))[1]:
                    levels[fold(name)] = name, int(self.fit(name, level))
            elif "children" not in skill:
                others.append(f"{name} {level or ''}".strip())
        self.note("skills", others)
        if self.shield and (level := level_of(_blocks(self.shield)[0])):
            levels["shield"] = "shield", int(self.fit("shield", level))
        return dict(levels.values())

    def weapons(self, st: int) -> Table:
        reader = WeaponReader(st, self.fit)
        gear = [item for item in self.equipment if item is self.shield or not reader.add(item, natural=False)]
        for item in (*self.traits, *self.skills, *self.spells):
            reader.add(item, natural=True)
        weapons = reader.weapons[: limits.LIST_LENGTH]
        self.skipped += reader.hidden + [weapon["name"] for weapon in reader.weapons[limits.LIST_LENGTH :]]
        self.notes += reader.notes
        self.noted += [say("import.gcs-attacks", n=len(reader.notes))] if reader.notes else []
        self.note("equipment", [name_of(item) for item in gear])
        names = lettered([self.report.name(weapon["name"]) for weapon in weapons], taken=[UNARMED])
        for weapon, name in zip(weapons, names, strict=True):
            weapon["name"] = name
        best = max(weapons, key=lambda weapon: (not weapon["natural"], weapon["level"]), default=None)
        return {"weapon": weapons, "holding": best["name"]} if best else {}
