"""The attacks of a stat block: `Shortsword (12): 1d+1 cutting or 1d impaling. Reach 1.`"""

import re
from dataclasses import dataclass

from tracker.engine.sheets.tables import Table
from tracker.engine.words import fold
from tracker.rules.gurps.converting import weapons as columns
from tracker.rules.gurps.converting.draft import SheetDraft, without_pages
from tracker.rules.gurps.damage import HIGHEST_ST, read_damage
from tracker.rules.gurps.stat_blocks.parts import Attack

_ASSUMED_RANGE = 100
_DISTANCE = r"[x×]?[0-9][0-9.]*(?:,[0-9]{3})*(?<!\.)(?: ?(?:mi(?:les?)?|yards?|yds?|m)\b)?"
_COLUMNS = {
    "reach": ("Reach|長さ|間合い", r"(?:C\b|[0-9]{1,2})\*?(?: ?[-,/] ?[0-9]{1,2}(?![0-9d])\*?)*"),
    "acc": ("Acc(?:uracy)?|正確さ", r"[0-9]{1,2}(?:\+[0-9]{1,2})?"),
    "half": ("1/2 ?D|半致傷距離", _DISTANCE),
    "range": ("Range|Max|最大射程|射程", rf"{_DISTANCE}(?: ?/ ?{_DISTANCE})?"),
    "rof": ("RoF|連射", r"[0-9]{1,4}[!#]?(?: ?[x×] ?[0-9]{1,4})?"),
    "shots": ("Shots|弾数", r"(?:T\b|[0-9]{1,5}(?:\+[0-9])?)(?: ?\([0-9]{1,3}i?\))?"),
    "bulk": ("Bulk|扱いにくさ", r"-?[0-9]{1,2}\*?"),
    "recoil": ("Rcl|Recoil|反動", r"[0-9]{1,2}(?:/[0-9]{1,2})?"),
    "st": ("(?<![a-z] )(?:Min )?ST|必要体力|必要筋力", r"[0-9]{1,3}[†‡]?"),
    "parry": ("Parry|受け", r"[-+]?[0-9]{1,2}[UF]?|No\b|N/A"),
}
_FIGURES = {
    key: re.compile(rf"(?<![A-Za-z])(?:{label}) ?:? ?({value})", re.IGNORECASE)
    for key, (label, value) in _COLUMNS.items()
}
_CHOICE = re.compile(r"([^\W\d][\w' -]{1,30}) \(([0-9][^()]{2,60})\)")
_ADDED = re.compile(r"\+ |\bplus\b|follow-?up|linked", re.IGNORECASE)
_BETWEEN_MODES = re.compile(r"(?:[\s,;/、.]|\b(?:or|swung|swing|thrust)\b|または|\(\w+\))*", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:ranged|melee|attack|with|or|and|damage|delivers|does|etc|swung|swing|thrust)\b|または|\W")
_INCLUDED = re.compile(r"\(includ[^()]*\)")

_NEVER_PARRIES = re.compile(r"bite|teeth|fang|beak|kick|trampl|breath|spit|sting|gaze|butt\b|噛|牙|蹴|キック", re.I)
_BODY = re.compile(
    r"\b(?:bite|teeth|fangs?|beak|claws?|talons?|punch|fists?|kick|hoo(?:f|ves)|horns?|tusks?|gore|tail|wings?|head"
    r"|tentacles?|pseudopod|pincers?|mandibles|sting(?:er)?|trample|touch|breath|spit|gaze|slam|unarmed|brawling)\b"
    r"|噛|牙|爪|蹴|キック|パンチ|拳(?!銃)|尾|角|息",
    re.IGNORECASE,
)
_MADE = re.compile(
    r"sword|axe|mace|club|spear|knife|dagger|staff|bow|sling|hammer|maul|flail|halberd|glaive|lance|javelin|whip"
    r"|rapier|sab(?:er|re)|scimitar|katana|pick|pistol|rifle|gun|revolver|musket|bayonet|baton|weapon|剣|刀|斧|槍|弓|銃",
    re.IGNORECASE,
)
_SHOOTS = re.compile(r"(?<!el)bow\b|sling|thrown|breath|spit|弓", re.IGNORECASE)
_SHIELD = re.compile(r"\b(?:shield|buckler)\b|盾", re.IGNORECASE)


@dataclass
class ReadWeapon:
    table: Table
    parry: str
    """The attack's own parry, if it gives one."""

    @property
    def may_parry(self) -> bool:
        name = self.table["name"]
        unfit = all(_NEVER_PARRIES.search(part) for part in re.split(" or |/", name))
        return "range" not in self.table and not unfit and self.parry.lower() not in ("no", "n/a")


def _modes(text: str) -> tuple[list[str], str]:
    """The attack's alternative damages, and the text without them. A follow-up damage is not an alternative."""
    modes, rest, at = list[str](), "", 0
    for found in columns.DAMAGE.finditer(text):
        between = text[at : found.start()]
        if _ADDED.search(between) or (modes and not _BETWEEN_MODES.fullmatch(between)):
            break
        if not (damage := columns.damage_text(found)):
            break
        modes.append(damage)
        rest, at = f"{rest} {between}", found.end()
    return list(dict.fromkeys(modes)), f"{rest} {text[at:]}"


def _figures(text: str) -> tuple[dict[str, str], str]:
    """The text of each column that is given, and the text without them."""
    figures = {}
    reaches = _FIGURES["reach"].findall(text)
    for key, pattern in _FIGURES.items():
        found = pattern.search(text)
        figures[key] = found[1] if found else ""
        text = pattern.sub(" ", text, count=0 if key == "reach" else 1)
    return figures | {"reach": ",".join(reaches)}, text


class AttackReader:
    def __init__(self, draft: SheetDraft, *, handless: bool) -> None:
        self.draft, self.handless = draft, handless
        self.skills = {fold(re.sub(r" \(.*", "", name)): level for name, level in draft.table["skills"].items()}
        self.weapons: list[ReadWeapon] = []
        self.has_shield = False

    def add(self, attack: Attack) -> None:
        text = without_pages(attack.text)
        choices = [choice for choice in _CHOICE.finditer(text) if columns.DAMAGE.match(choice[2])]
        if _SHIELD.search(attack.name) and attack.level:
            self.has_shield = True
            self.draft.note(f"{attack.name} ({attack.level}): {text}")
        elif len(choices) > 1:
            shared = _CHOICE.sub("", text)
            for choice in choices:
                name = re.sub(r"^(?:or|and) ", "", choice[1].strip())
                level = self._skill_for(name) if attack.other_level else None
                self._add(Attack(name[0].upper() + name[1:], level or attack.level, f"{choice[2]}. {shared}"))
            self._tell_of_level(attack)
        else:
            self._add(Attack(attack.name, attack.level, text))
            self._tell_of_level(attack)

    def add_equipment(self, text: str) -> None:
        """The weapons in `Equipment: Broadsword (1d+3 cut), rope`."""
        if heading := re.match("(?:Equipment|Gear):? ", text, re.IGNORECASE):
            for choice in _CHOICE.finditer(text, heading.end()):
                if columns.DAMAGE.match(choice[2]):
                    self._add(Attack(choice[1].strip(), None, choice[2]))

    def _tell_of_level(self, attack: Attack) -> None:
        if attack.other_level:
            self.draft.leave_to_gm(f"{attack.name} ({attack.level} {attack.other_level})")

    def _skill_for(self, name: str) -> int | None:
        words = {fold(name), *fold(name).split("-")}
        levels = [level for skill, level in self.skills.items() if words & {skill, *skill.split("/")}]
        return max(levels, default=None)

    def _is_natural(self, name: str, figures: dict[str, str]) -> bool:
        if _MADE.search(name) or figures["shots"] or figures["bulk"]:
            return False
        return bool(_BODY.search(name) or self.handless or "innate-attack" in self.skills)

    def _add(self, attack: Attack) -> None:
        draft, st, name = self.draft, self.draft.table["st"], self.draft.report.name(attack.name)
        figures, rest = _figures(attack.text)
        modes, rest = _modes(rest)
        level = attack.level or self._skill_for(name)
        if not modes and not attack.level:
            draft.note(f"{name}: {attack.text}" if name else attack.text)
            return
        if not modes or not level or (st > HIGHEST_ST and any(read_damage(mode).base for mode in modes)):
            draft.leave_to_gm(f"{name} ({attack.level})" if attack.level else name or attack.text, attack.text)
            return
        weapon = {"name": name, "level": level, "damage": modes, "natural": self._is_natural(name, figures)}
        weapon |= columns.strength(figures["st"], st) | {"parry": False}
        if ranges := self._ranges(name, modes[0], figures, rest):
            weapon = columns.no_firearm(weapon | columns.ranged_fields(draft, name, ranges, figures))
        else:
            weapon["reach"] = columns.reach([figures["reach"]])
        if _FILLER.sub("", _BODY.sub("", _INCLUDED.sub("", rest)).lower()):
            draft.leave_to_gm(name, attack.text.rstrip("."))
        self.weapons.append(ReadWeapon(weapon, figures["parry"]))

    def _ranges(self, name: str, damage: str, figures: dict[str, str], rest: str) -> columns.Ranges | None:
        """The attack's ranges, or None for melee. A ranged attack that gives none gets one, with a warning."""
        text = "/".join(filter(None, [figures["half"], figures["range"]]))
        if figures["range"] and (ranges := columns.ranges(text, self.draft.table["st"])):
            return ranges
        shoots = any(figures[key] for key in ("acc", "half", "rof", "shots", "bulk", "recoil"))
        bullet = " pi" in damage and not _BODY.search(name) and not self.handless
        named_so = _SHOOTS.search(name) or re.search(r"\branged\b", rest, re.IGNORECASE)
        if figures["reach"] or not (shoots or bullet or named_so):
            return None
        self.draft.warn("no-range", weapon=name, n=_ASSUMED_RANGE)
        return columns.Ranges(columns.leading_number(figures["half"]) or None, _ASSUMED_RANGE)
