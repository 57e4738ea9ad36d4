"""The hit locations of a GCS sheet, and the DR of each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tracker.engine.files.importing import JsonObject, dig, number_at, objects, text_at
from tracker.engine.letters import lettered
from tracker.engine.sheets.tables import Table
from tracker.engine.words import match, slug
from tracker.rules.gurps.converting.draft import SheetDraft
from tracker.rules.gurps.converting.traits import damage_kinds
from tracker.rules.gurps.damage import TYPES
from tracker.rules.gurps.gcs.items import features_of, modifiers_of, name_of, remark_of
from tracker.rules.gurps.sheet.anatomy import EVERY_ROLL, HUMANOID, PAIRED, PLACES, TORSO
from tracker.rules.gurps.sheet.armour import DR
from tracker.rules.gurps.sheet.character import SKULL_DR

_LIKE = {
    **dict.fromkeys(("chest", "body", "abdomen"), TORSO),
    "brain": "skull",
    "pelvis": "groin",
    "wing": "limb",
    "tail": "extremity",
    "fin": "extremity",
}
_FLEXIBLE = re.compile(r"(?<!not )\bflexible|tough skin", re.IGNORECASE)
_ARMOUR_REMARK = re.compile(r"[^;.]*\bDR\b[^;.]*\b(?:vs\.?|versus|against|only)\b[^;]*")


@dataclass
class _Place:
    name: str
    kind: str
    side: str
    penalty: int
    rolls: tuple[int, ...]
    dr: DR

    @property
    def like(self) -> str:
        return f"{self.side}-{self.kind}" if self.side else self.kind


def _flexible_places(items: Iterable[JsonObject]) -> set[str]:
    """The ids of the locations where all that gives DR says that it is flexible."""
    flexible, rigid = set[str](), set[str]()
    for item in items:
        said = " ".join([name_of(item), remark_of(item), *(text_at(each, "name") for each in modifiers_of(item))])
        for feature, amount in features_of(item):
            if text_at(feature, "type") == "dr_bonus" and amount > 0:
                places = re.findall(r"\w+", text_at(feature, "locations") or text_at(feature, "location"))
                (flexible if _FLEXIBLE.search(said) else rigid).update(places)
    return set() if "all" in rigid else flexible - rigid


def _types_named(text: str) -> list[str]:
    """Empty unless it means the whole of each type."""
    if type := match(text, TYPES, TYPES):
        return [type]
    kinds = damage_kinds(text)
    return kinds.types if kinds and not kinds.narrower else []


def _dr(draft: SheetDraft, location: JsonObject, flexible: bool) -> DR:
    """A location's DR. GCS adds each damage type's entry to `all`. Armour too thin for blunt trauma stays rigid."""
    stored = dig(location, "calc", "dr")
    every = number_at(stored, "all") or number_at(location, "calc", "dr") or 0
    more: dict[str, float] = {}
    for key in stored if isinstance(stored, dict) else ():
        if key != "all" and (amount := number_at(stored, key)):
            if not (types := _types_named(key)):
                draft.leave_to_gm(f"DR {amount:+g} ({key})")
            for each in types:
                more[each] = amount if each.startswith("pi") and each in more else more.get(each, 0) + amount
    sizes = [type for type in more if type != "pi" and type.startswith("pi") and more[type] == more.get("pi")]
    by_type = [(t, draft.whole("dr", max(0, every + more[t]))) for t in TYPES if t in more and t not in sizes]
    dr = DR(draft.whole("dr", every, 0), tuple(by_type))
    thick = dr.against("cr") >= 5 or max(map(dr.against, TYPES)) >= 10
    return DR(dr.all, dr.by_type, flexible and thick and not number_at(location, "dr_bonus"))


def _places(draft: SheetDraft, locations: list[JsonObject], flexible: set[str]) -> list[_Place]:
    places, next_roll = [], EVERY_ROLL[0]
    for location in locations:
        id = text_at(location, "id").lower()
        name = text_at(location, "table_name") or text_at(location, "choice_name") or id
        kind = _LIKE.get(id) or (match(id, PLACES, PLACES) or "").rpartition("-")[2]
        if not kind or dig(location, "sub_table"):
            draft.leave_to_gm(f"hit location: {name}")
        side = re.search("right|left", f"{id} {name}".lower()) if kind in PAIRED else None
        slots = int(min(max(number_at(location, "slots") or 0, 0), len(EVERY_ROLL) + 1))
        rolls, next_roll = tuple(range(next_roll, next_roll + slots)), next_roll + slots
        penalty = draft.whole(name, number_at(location, "hit_penalty") or 0)
        dr = _dr(draft, location, id in flexible or "all" in flexible)
        places.append(_Place(name, kind or TORSO, side[0] if side else "", penalty, rolls, dr))
    return places


def _implied(kind: str, torso: DR) -> DR:
    """The DR of a location that the sheet does not name."""
    return {"eye": DR(), "skull": torso.plus(SKULL_DR)}.get(kind, torso)


def _armour(places: list[_Place], torso: DR) -> Table:
    """Only the locations whose DR does not follow from the torso's."""
    by_place = {place.like: place.dr for place in reversed(places) if place.like in PLACES and place.kind != TORSO}
    for kind in PAIRED:
        if f"right-{kind}" in by_place and by_place[f"right-{kind}"] == by_place.get(f"left-{kind}"):
            by_place[kind] = by_place.pop(f"right-{kind}")
            del by_place[f"left-{kind}"]
    return {key: str(by_place[key]) for key in PLACES if by_place.get(key) not in (None, _implied(key, torso))}


def _own_locations(draft: SheetDraft, places: list[_Place], torso: DR) -> list[Table]:
    words = [match(place.name, PLACES, PLACES) or slug(draft.report.name(place.name)) or "?" for place in places]
    return [
        {"name": name, "rolls": list(place.rolls), "penalty": place.penalty, "like": place.like}
        | ({} if place.dr == _implied(place.kind, torso) else {"dr": str(place.dr)})
        for name, place in zip(lettered(words), places, strict=True)
    ]


def add_body(draft: SheetDraft, settings: object, worn: list[JsonObject]) -> None:
    """Sets `dr`, and `armour` for a humanoid or else `locations`. `worn` is the equipment and traits in use."""
    body = dig(settings, "body_type") or dig(settings, "hit_locations")
    places = _places(draft, objects(body, "locations")[:100], _flexible_places(worn))
    if not places:
        return
    torso = next((place for place in places if place.kind == TORSO), places[0]).dr
    draft.table["dr"] = str(torso)
    rolls = [roll for place in places for roll in place.rolls]
    humanoid = {(p.like, p.penalty, p.rolls) for p in places} == {(h.place, h.penalty, h.rolls) for h in HUMANOID}
    usable = rolls == list(EVERY_ROLL) and text_at(body, "roll") in ("", "3d", "3d6")
    if usable and not humanoid:
        draft.table["locations"] = _own_locations(draft, places, torso)
    else:
        draft.table["armour"] = _armour(places, torso)
        if rolls and not usable:
            draft.leave_to_gm(f"hit locations: {text_at(body, 'name')}", ", ".join(f"{p.name} {p.dr}" for p in places))
    _tell_of_remarks(draft, worn)


def _tell_of_remarks(draft: SheetDraft, worn: list[JsonObject]) -> None:
    """Some armour has its DR against one type only in its notes, where GCS does not count it."""
    owners: dict[str, list[str]] = {}
    for item in worn:
        bonuses = [feature for feature, _ in features_of(item) if text_at(feature, "type") == "dr_bonus"]
        untyped = bonuses and all(text_at(feature, "specialization") in ("", "all") for feature in bonuses)
        if untyped and (remark := _ARMOUR_REMARK.search(remark_of(item)[:500])):
            owners.setdefault(remark[0].strip(" ."), []).append(name_of(item))
    for text, names in owners.items():
        draft.leave_to_gm(text, ", ".join(names))
