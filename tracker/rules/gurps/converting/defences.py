"""Making dodge, parry and block come out in play as the source has them, whatever our rules add on the way."""

from tracker.engine.sheets.tables import Table, read_table
from tracker.engine.trials import total
from tracker.rules.gurps.converting.draft import SheetDraft
from tracker.rules.gurps.sheet import Character, GurpsWeapon, scores
from tracker.rules.gurps.sheet.weapons import LOWEST_PARRY_SCORE

_DEFENCES = ("dodge", "parry_bonus", "block_bonus", "encumbrance", "shield", "skills", "traits")
_REQUIRED = ("name", "st", "dx", "hp", "speed", "move", "will", "per", "fp")


class DefenceFitter:
    """With `shielded`, the scores that it is given hold the shield's bonus."""

    def __init__(self, draft: SheetDraft, *, shielded: bool) -> None:
        self.draft, self.table, self.shielded = draft, draft.table, shielded
        self.table.setdefault("dodge", 0)
        self._read()

    def _read(self) -> None:
        known = {key: self.table[key] for key in (*_REQUIRED, *_DEFENCES) if key in self.table}
        self._character = read_table(Character, known)

    def in_play(self, defence: str, weapon: Table | None = None) -> int:
        held = read_table(GurpsWeapon, weapon) if weapon else None
        return int(total(scores.modifiers(self._character, defence, held, shielded=self.shielded)))

    def fit(self, defence: str, score: int, in_hand: Table | None = None) -> None:
        """Sets `dodge`, `block_bonus`, or `parry_bonus` by the parry of bare hands."""
        key = defence if defence == "dodge" else f"{defence}_bonus"
        number = self.table.get(key, 0) + score - self.in_play(defence, in_hand)
        self.table[key] = self.draft.whole(key, number, 0) if defence == "dodge" else self.draft.whole(key, number)
        self._read()

    def fit_weapon(self, weapon: Table, score: int, letter: str = "") -> None:
        """`letter` is `U` or `F`. A modifier so high that it would be taken for a score is written as one."""
        modifier = score - self.in_play("parry", weapon | {"parry": f"0{letter}"})
        if modifier >= LOWEST_PARRY_SCORE:
            modifier = score - self.in_play("parry", weapon | {"parry": LOWEST_PARRY_SCORE}) + LOWEST_PARRY_SCORE
        weapon["parry"] = f"{self.draft.whole('parry', modifier)}{letter}"
