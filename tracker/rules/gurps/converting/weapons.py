"""The columns of the books' weapon tables, as the fields of our weapons."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import Table
from tracker.rules.gurps.converting.draft import SheetDraft
from tracker.rules.gurps.damage import HIGHEST_ST, TYPES, by_st, read_damage

_YARDS_IN_A_MILE = 1760
_NUMBER = r"[0-9]{1,12}(?:\.[0-9]{1,6})?"
_TYPE_WORDS = {
    "small piercing": "pi-",
    "large piercing": "pi+",
    "huge piercing": "pi++",
    "crush": "cr",
    "impale": "imp",
    "pierce": "pi",
    "corrosive": "cor",
    **{word: type for type, others in TYPES.items() for word in (type, *others)},
}
_TYPE = "|".join(map(re.escape, sorted(_TYPE_WORDS, key=len, reverse=True)))
_FRAGMENTS = r"\[([0-9]{1,2}d(?:[-+][0-9]{1,2})?)(?: cut(?:ting)?)?\]"
DAMAGE = re.compile(
    r"(?<![A-Za-z0-9.+-])"
    r"(?P<amount>(?:thrust|thr|swing|sw|[0-9]{1,3}(?:d6?| dice| die))(?: ?[-+] ?[0-9]{1,4})?|[0-9]{1,4}(?: points?)?)"
    r"(?: ?[x×] ?(?P<times>[0-9]{1,3}))?(?: ?\((?P<divisor>[0-9.]{1,5}|∞|inf)\))?"
    rf"(?: ?{_FRAGMENTS})? ?(?P<type>{_TYPE})(?![a-z])(?P<ex> ex(?:plosion|plosive)?\b)?"
    rf"(?P<point> ?/ ?(?:point|pt|energy)\b| per (?:point of )?energy\b)?(?: ?{_FRAGMENTS})?",
    re.IGNORECASE,
)
_BY_TRAIT = (
    ("Bite", {"sharp", "teeth"}, "cut"),
    ("Bite", {"fangs"}, "imp"),
    ("Beak", {"sharp", "beak"}, "pi+"),
    ("Claws", {"sharp", "claws"}, "cut"),
    ("Claws", {"talons"}, "cut"),
)
_LAUNCHED = re.compile(r"bow\b|sling|blowpipe|blowgun|dart|atlatl|弓", re.IGNORECASE)


def damage_text(found: re.Match[str]) -> str | None:
    """A match of `DAMAGE` as we write it, or None if the rules cannot roll it."""
    amount = re.sub(r" di(?:c)?e", "d", found["amount"].lower())
    amount = re.sub(r" points?| ", "", amount) + (f"x{found['times']}" if found["times"] else "")
    divisor = found["divisor"] and ("9999" if found["divisor"].lower() in ("∞", "inf") else found["divisor"])
    fragments = found[4] or found[8]
    text = f"{amount}{f'({divisor})' if divisor else ''} {_TYPE_WORDS.get(found['type'].lower(), found['type'])}"
    text += (" ex" if found["ex"] or fragments else "") + ("/point" if found["point"] else "")
    try:
        return str(read_damage(text + (f" [{fragments}]" if fragments else "")))
    except Refusal:
        return None


def leading_number(text: str) -> int | None:
    """The number that starts text such as `0U`, `-1` or `8+1(3)`."""
    found = re.match(r"[-+]?[0-9]{1,12}", text.replace(",", "").replace("−", "-"))
    return int(found[0]) if found else None


def parry_letter(text: str) -> str:
    """The `U` or `F` of a parry such as `0U`."""
    found = re.match(r"[-+−]?[0-9]+ ?([UF])", text.upper())
    return found[1] if found else ""


def reach(texts: Iterable[str]) -> int | str:
    """One reach that covers all of these: `C`, `C,1`, `1-3*`."""
    ends = [end for text in texts for end in re.findall(r"[0-9]{1,3}|\b[Cc]\b", text)]
    return ",".join(dict.fromkeys(ends)) or 1


class Ranges(NamedTuple):
    half: int | None
    most: int


def ranges(text: str, st: int) -> Ranges | None:
    """From `150/1,600`, `2/5 mi`, or `x15/x20` in multiples of ST."""
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", text.lower())
    parts = [found for part in text.split("/") if (found := re.search(rf"([x×])? ?({_NUMBER}) ?(mi)?", part))]
    if not parts:
        return None
    all_miles = bool(parts[-1][3]) and float(parts[0][2]) <= float(parts[-1][2])
    yards = [int(float(p[2]) * (st if p[1] else _YARDS_IN_A_MILE if p[3] or all_miles else 1)) for p in parts]
    return Ranges(yards[0] if 0 < yards[0] < yards[-1] else None, max(1, yards[-1]))


def strength(text: str, st: int) -> Table:
    """`min_st` and `hands`. A `min_st` above ST is left out, as the imported level has that penalty already."""
    least = leading_number(text) or 0
    return ({"min_st": least} if 0 < least <= st else {}) | ({"hands": 2} if re.search("[†‡]", text) else {})


def _shots(text: str, carried: int) -> dict[str, int | None]:
    """`8+1(3)` is 9 shots and 3 turns to reload. With `3i`, each shot takes 3."""
    if text.upper().startswith("T"):
        return {"ammo": carried if carried > 1 else None}
    found = re.match(r"([0-9]{1,6})(?: ?\+ ?([0-9]{1,3}))?[^(]{0,9}(?:\(([0-9]{1,4})(i)?\))?", text.replace(",", ""))
    if not found or not (ammo := int(found[1]) + int(found[2] or 0)):
        return {}
    return {"ammo": ammo, "reload_time": max(1, int(found[3] or 1) * (ammo if found[4] else 1))}


def ranged_fields(
    draft: SheetDraft, name: str, distance: Ranges, columns: Mapping[str, str], carried: int = 1
) -> Table:
    """`columns` has the text of `acc`, `rof`, `shots`, `bulk` and `recoil`."""
    rate = re.match(r"([0-9]{1,4})[!#]?(?: ?[x×] ?([0-9]{1,4}))?", columns["rof"])
    numbers = {"range": distance.most, "half": distance.half, "acc": leading_number(columns["acc"])}
    numbers |= _shots(columns["shots"], carried)
    numbers |= {"rof": int(rate[1]) or None, "pellets": int(rate[2] or 0) or None} if rate else {}
    numbers |= {"recoil": leading_number(columns["recoil"]) or None}
    table: Table = {key: draft.whole(f"{name}: {key}", n, 0) for key, n in numbers.items() if n is not None}
    if (bulk := leading_number(columns["bulk"])) is not None:
        table["bulk"] = draft.whole(f"{name}: bulk", -abs(bulk))
    return table | ({"thrown": True} if columns["shots"].upper().startswith("T") else {})


def no_firearm(weapon: Table, *, by_muscle: bool = False) -> Table:
    """Mark an arrow or a breath as no firearm, since ranged piercing or burning dice would be taken for one."""
    looks_like_one = "range" in weapon and read_damage(weapon["damage"][0]).like_gunfire
    is_none = by_muscle or weapon["natural"] or weapon.get("thrown") or _LAUNCHED.search(weapon["name"])
    return weapon | ({"firearm": False} if looks_like_one and is_none else {})


def bite_and_claws(draft: SheetDraft, traits: Iterable[str]) -> list[Table]:
    """The attacks of a beast whose sheet lists sharp teeth or claws and no figures for them."""
    table, weapons = draft.table, {}
    brawling = table["skills"].get("brawling", 0)
    if table["st"] > HIGHEST_ST:
        return []
    adds = -1 + (by_st("thr", table["st"])[0] if brawling >= table["dx"] + 2 else 0)
    for words in (set(re.findall("[a-z]+", trait.lower())) for trait in traits):
        for name, needed, type in _BY_TRAIT:
            if needed <= words and not words & {"feet", "no"}:
                weapons[name] = {"name": name, "damage": [f"thr{adds:+} {type}"], "parry": name == "Claws"}
    if weapons:
        draft.warn("attacks-from-traits", items=tuple(weapons))
    shared = {"level": max(table["dx"], brawling), "reach": 0, "natural": True}
    return [weapon | shared for weapon in weapons.values()]


def add_weapons(draft: SheetDraft, weapons: list[Table], traits: Iterable[str]) -> None:
    """Add the weapons, and put the best made one in hand or, if there is none, the best natural one."""
    draft.add_named("weapon", weapons or bite_and_claws(draft, traits))
    if best := max(draft.table["weapon"], key=lambda weapon: (not weapon["natural"], weapon["level"]), default=None):
        draft.table["holding"] = best["name"]
    else:
        draft.warn("no-weapon")
