"""One stat block as a sheet. Its Dodge, Parry and Block are final scores, and come out so in play."""

import re
from collections.abc import Iterator

from tracker.engine import limits
from tracker.engine.files.importing import ImportReport
from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import Table
from tracker.engine.words import fold
from tracker.rules.gurps.converting.defences import DefenceFitter
from tracker.rules.gurps.converting.draft import SheetDraft, short_list, without_pages
from tracker.rules.gurps.converting.traits import Trait, add_traits, damage_kinds, read_trait, split_outside_brackets
from tracker.rules.gurps.converting.weapons import add_weapons, leading_number, parry_letter
from tracker.rules.gurps.damage import read_damage
from tracker.rules.gurps.sheet.armour import read_dr
from tracker.rules.gurps.sheet.character import basic_dodge, basic_speed
from tracker.rules.gurps.sheet.weapons import LOWEST_PARRY_SCORE
from tracker.rules.gurps.stat_blocks.attack_reader import AttackReader, ReadWeapon
from tracker.rules.gurps.stat_blocks.parts import Block

_COUNT = re.compile(r"(.*?\S) ?\(?(?:×| x) ?([1-9][0-9]{0,2})\)?")
_FULL_STOP = re.compile(r"(?:(?<=[0-9)])|(?<=[a-z]{3}))\.\s(?![^()]{0,200}\))")
_COST = re.compile(r" ?\[-?[0-9]{1,4}\*?\]")
_DIFFICULTY = re.compile(
    r"/TL[0-9^]{0,3}| ?\((?:\w{2,4}/)?(?:E|A|H|VH)\)| (?:DX|IQ|HT|Will|Per)(?:[-+][0-9]+)?(?=-[0-9])"
)
_LEVELLED = re.compile(r"(?:one of |or |and )?(.{1,120}?)(?: ?[-:(] ?| |(?<![ -~]))([0-9]{1,2})\)?[*†]*(?: \(.*\))?")
_SHIELD_BONUS = re.compile(r"(?:shield|buckler|cloak)[^.;]{0,20}?\bDB ?\+?([0-9])\b", re.IGNORECASE)
_HANDLESS = re.compile("no (?:fine )?manipulators|quadruped|vermiform|ichthyoid|wild animal", re.IGNORECASE)
_UNARMED = re.compile("unarmed|bare|brawling|boxing|karate|judo|素手", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_LEAST = {"st": 1, "hp": 1, "sm": -limits.NUMBER}


def _entries(texts: list[str]) -> Iterator[str]:
    """The entries of lists, which semicolons separate. Failing those, commas do, and failing those, lines."""
    for text in texts:
        text = _COST.sub("", text)
        separators = next((s for s in (";、", ",") if len(split_outside_brackets(text, s)) > 1), "\n")
        for part in split_outside_brackets(text, separators):
            for entry in _FULL_STOP.split(part):
                yield from filter(None, [without_pages(" ".join(entry.split())).rstrip(".,; ")])


def _levels(texts: list[str]) -> Iterator[tuple[str, int | None]]:
    for entry in _entries(texts):
        for part in split_outside_brackets(_DIFFICULTY.sub("", entry), ","):
            found = _LEVELLED.fullmatch(part)
            yield (found[1].rpartition(": ")[2], int(found[2])) if found else (part, None)


class BlockReader:
    def __init__(self, report: ImportReport, block: Block) -> None:
        self.block, self.scores = block, block.scores
        counted = _COUNT.fullmatch(block.name)
        name = report.name(counted[1] if counted else block.name)
        self.draft = SheetDraft(report, name or (report.character_name("") if report.path.suffix else "NPC"))
        self.table = self.draft.table
        if not name:
            self.draft.warn("no-name")
        if counted:
            self.table["count"] = int(counted[2])

    def sheet(self) -> Table:
        block, draft = self.block, self.draft
        self._add_attributes()
        traits = [read_trait(entry) for entry in _entries(block.lists.get("traits", []))]
        add_traits(draft, self._without_dr(traits))
        draft.add_skills(_levels(block.lists.get("skills", [])))
        self._add_spells()
        attacks = AttackReader(draft, handless=any(_HANDLESS.search(trait.text) for trait in traits))
        for attack in block.attacks:
            attacks.add(attack)
        for text in [] if attacks.weapons else block.prose:
            attacks.add_equipment(text)
        add_weapons(draft, [weapon.table for weapon in attacks.weapons], [trait.text for trait in traits])
        self._add_defences(attacks)
        if block.unplaced:
            draft.warn("scores-unused", items=short_list(block.unplaced))
        if "pd" in self.scores:
            draft.warn("third-edition")
            draft.note(self.scores["pd"].text)
        for text in block.prose:
            draft.note(text)
        return draft.finished()

    def _number(self, key: str) -> float | None:
        """A score's first number. If there is more to it, that is for the GM."""
        if not (score := self.scores.get(key)) or not (found := _NUMBER.match(score.value)):
            return None
        if score.value[found.end() :].strip("*UF") or (score.remark and key != "parry"):
            self.draft.leave_to_gm(score.text)
        return self.draft.fit(key, float(found[0]), _LEAST.get(key, 0))

    def _add_attributes(self) -> None:
        table, draft = self.table, self.draft
        if speed := self.scores.get("speed"):
            speed.value = re.sub(r"^([0-9]+),([0-9]+)$", r"\1.\2", speed.value)
        for key in self.scores.keys() & {"hp", "fp"}:
            both = re.fullmatch(r"(-?[0-9]{1,4})/([0-9]{1,4})", self.scores[key].value)
            if both and int(both[1]) <= int(both[2]):
                table[f"{key}_now"], self.scores[key].value = int(both[1]), both[2]
        for key in ("st", "dx", "iq", "ht"):
            if (number := self._number(key)) is None:
                draft.warn("no-attribute", label=key, value="10")
            table[key] = 10 if number is None else int(number)
        implied = {"hp": table["st"], "will": table["iq"], "per": table["iq"], "sm": 0}
        for key, value in (implied | {"fp": 0 if "fp" in self.scores else table["ht"]}).items():
            table[key] = value if (number := self._number(key)) is None else int(number)
        table["speed"] = basic_speed(table["dx"], table["ht"]) if (number := self._number("speed")) is None else number
        moves = (self._number("move"), self._number("basic-move"), table["speed"])
        table["move"] = int(next(move for move in moves if move is not None))
        self._add_dr()

    def _add_dr(self) -> None:
        """`4/2*` or `4 (2 vs. crushing)`. Anything more, such as `4,0,2` or `(torso only)`, is for the GM."""
        if not (score := self.scores.get("dr")) or not (found := re.match(r"[0-9]{1,4}(?![0-9])", score.value)):
            return
        flexible = "*" if "*" in score.value or re.search("flexible|tough skin", score.remark, re.IGNORECASE) else ""
        other = re.fullmatch(r"(?:DR )?([0-9]{1,4})\*? ((?:vs|versus|against)\b.*)", score.remark)
        kinds = other and damage_kinds(other[2])
        typed = "".join(f"/{type}:{other[1]}" for type in kinds.types) if other and kinds and not kinds.narrower else ""
        try:
            self.table["dr"] = str(read_dr(score.value.replace("*", "") + typed + flexible))
            understood = bool(typed or re.fullmatch("|flexible|tough skin", score.remark, re.IGNORECASE))
        except Refusal:
            self.table["dr"], understood = found[0] + flexible, False
        if not understood:
            self.draft.leave_to_gm(score.text)

    def _without_dr(self, traits: list[Trait]) -> Iterator[Trait]:
        """A block with no DR among its scores may have it as a trait."""
        for trait in traits:
            plain = not [each for each in trait.modifiers if not re.match("(?i)tough skin|flexible|[-+][0-9]+%", each)]
            is_dr = fold(trait.name) in ("dr", "damage-resistance", "damage-resistance-dr", "防護点")
            if is_dr and trait.level and "dr" not in self.table:
                if plain:
                    self.table["dr"] = f"{trait.level}{'*' if trait.modifiers else ''}"
                else:
                    self.draft.leave_to_gm(trait.text)
            else:
                yield trait

    def _add_spells(self) -> None:
        spells = list(_levels(self.block.lists.get("spells", [])))
        self.draft.note_list("spells", [name for name, level in spells if not level])
        self.draft.add_named("spell", [{"name": name, "level": level} for name, level in spells if level])
        if self.table["spell"]:
            self.draft.leave_to_gm("what spells cost and do")

    def _add_defences(self, attacks: AttackReader) -> None:
        table, block = self.table, self._number("block")
        stated = _SHIELD_BONUS.search(" ".join(self.block.prose))
        if block is not None or attacks.has_shield:
            db = int(self._number("db") or (stated[1] if stated else 0))
            table["shield"] = {"db": db}
            if db:
                self.draft.warn("shield-included", n=db)
        dodge, parry = self._number("dodge"), self._number("parry")
        parrying = self._parrying(attacks.weapons) if parry is not None else None
        if parrying and not self._holds_a_gun() and not self.scores["parry"].remark:
            table["holding"] = parrying.table["name"]
        table["dodge"] = basic_dodge(table["speed"])
        defences = DefenceFitter(self.draft, shielded=True)
        if dodge is not None:
            defences.fit("dodge", int(dodge), self._in_hand())
        if block is not None:
            defences.fit("block", int(block))
        if parry is not None and not parrying:
            defences.fit("parry", int(parry))
        for weapon in attacks.weapons:
            self._fit_parry(defences, weapon, parry, exactly=weapon is parrying)
        if "parry" in self.scores and parry is None and "holding" not in table:
            self.draft.leave_to_gm(self.scores["parry"].text)

    def _in_hand(self) -> Table | None:
        return next((weapon for weapon in self.table["weapon"] if weapon["name"] == self.table.get("holding")), None)

    def _holds_a_gun(self) -> bool:
        held = self._in_hand()
        if not held or "range" not in held or held.get("firearm") is False:
            return False
        return read_damage(held["damage"][0]).type.startswith(("pi", "burn"))

    def _parrying(self, weapons: list[ReadWeapon]) -> ReadWeapon | None:
        """The weapon that the block's Parry is for: the one that it names, or else the best. None for bare hands."""
        remark = fold(self.scores["parry"].remark)
        melee = [weapon for weapon in weapons if "range" not in weapon.table]
        able = [weapon for weapon in melee if weapon.may_parry] or [w for w in melee if w.table["natural"]]
        if _UNARMED.search(remark):
            able = [weapon for weapon in able if weapon.table["natural"]]
        able = [weapon for weapon in able if remark and remark in fold(weapon.table["name"])] or able
        made = [] if self._holds_a_gun() else [weapon for weapon in able if not weapon.table["natural"]]
        return max(made or able, key=lambda weapon: weapon.table["level"], default=None)

    def _fit_parry(self, defences: DefenceFitter, weapon: ReadWeapon, score: float | None, *, exactly: bool) -> None:
        """An attack's own parry comes first. Others have what their level gives, but no more than the block's Parry."""
        table, own, letter = weapon.table, leading_number(weapon.parry), parry_letter(weapon.parry)
        if own is not None and own >= LOWEST_PARRY_SCORE and "range" not in table:
            defences.fit_weapon(table, own, letter)
        elif score is not None and exactly:
            defences.fit_weapon(table, int(score), letter or parry_letter(self.scores["parry"].value))
        elif weapon.may_parry and (score is not None or "parry" not in self.scores):
            table["parry"] = f"{own or 0}{letter}"
            if score is not None and defences.in_play("parry", table) > score:
                defences.fit_weapon(table, int(score), letter)
