"""A sheet that is being imported, and what the GM must be told about it."""

import re
from collections.abc import Iterable

from tracker.engine import limits
from tracker.engine.fields import Levels
from tracker.engine.files.importing import ImportReport, first_few
from tracker.engine.letters import lettered
from tracker.engine.message import Arg, Message, excerpt, say
from tracker.engine.sheets.tables import Table
from tracker.engine.state import UNARMED
from tracker.engine.words import fold
from tracker.rules.gurps.sheet import SKILLS

_MOST_NAMED = 10
_PAGE = r"(?:(?:see )?pp?\. ?(?:[A-Z]{1,4})?[0-9]{1,3}|(?:see )?(?:BX?|MA|LT|DF[A-Z]|DFA?[0-9]{1,2}:)[0-9]{1,3})"
_PAGE_REFERENCE = re.compile(rf" ?\((?:[A-Z][\w -]{{1,30}}, ){{0,2}}{_PAGE}(?:-[0-9]{{1,3}})?\)")
_OWN_PHRASES = {
    "what spells do": say("in-notes.what-spells-do"),
    "what spells cost and do": say("in-notes.what-spells-cost-and-do"),
}
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


def without_pages(text: str) -> str:
    return _PAGE_REFERENCE.sub("", text).strip()


def short_list(names: Iterable[str]) -> tuple[str | Message, ...]:
    """A short list for a warning."""
    return first_few([excerpt(name, 60) for name in dict.fromkeys(names) if name], _MOST_NAMED)


class SheetDraft:
    def __init__(self, report: ImportReport, name: str) -> None:
        self.report, self.name = report, name
        self.table: Table = {"name": name}
        self._for_gm: list[tuple[str, str]] = []
        self._lists: dict[str, list[str]] = {}
        self._prose: list[str] = []

    def warn(self, key: str, /, **args: Arg) -> None:
        self.report.warn(key, name=self.name, **args)

    def fit(self, label: str, number: float, least: int = -limits.NUMBER) -> float:
        """The number brought within the limits, with a warning if that changes it."""
        fitted = min(max(number, least), limits.NUMBER)
        if fitted != number:
            self.warn("number-cut", label=excerpt(label), value=f"{number:g}", to=int(fitted))
        return fitted

    def whole(self, label: str, number: float, least: int = -limits.NUMBER) -> int:
        return int(self.fit(label, number, least))

    def leave_to_gm(self, what: str, details: str = "") -> None:
        """Something with an effect in the game and none here. The warning names it, and the notes have the details."""
        self._for_gm.append((without_pages(what), without_pages(details)))

    def note_list(self, label: str, names: Iterable[str]) -> None:
        """Things of one kind that only the notes hold. They are counted by `import.noted-LABEL`."""
        if names := list(filter(None, names)):
            self._lists.setdefault(label, []).extend(names)

    def note(self, text: str) -> None:
        self._prose += filter(None, [without_pages(text)])

    def add_skills(self, skills: Iterable[tuple[str, int | None]]) -> None:
        """Of two skills with one name, the higher counts."""
        levels: dict[str, tuple[str, int]] = {}
        for written, level in skills:
            name = self.report.name(written)
            if not (name and level and len(levels) < limits.LIST_LENGTH - 1):
                self.note_list("skills", [f"{name} {level or ''}".strip()])
                continue
            name = Levels(known=SKILLS).name(name)
            if fold(name) in levels and level != levels[fold(name)][1]:
                self.warn("skill-twice", skill=name)
            if level > levels.get(fold(name), ("", 0))[1]:
                levels[fold(name)] = name, self.whole(name, level)
        self.table["skills"] = dict(levels.values())

    def add_named(self, key: str, tables: list[Table]) -> None:
        """The sheet's weapons or spells. Equal names are lettered."""
        self.note_list(f"{key}s", [table["name"] for table in tables[limits.LIST_LENGTH :]])
        tables = self.table[key] = tables[: limits.LIST_LENGTH]
        names = lettered([self.report.name(table["name"]) or "?" for table in tables], taken=[UNARMED])
        for table, name in zip(tables, names, strict=True):
            table["name"] = name

    def finished(self) -> Table:
        """The sheet, whose notes start with what is left to the GM."""
        lines = []
        if for_gm := list(dict.fromkeys(self._for_gm)):
            items = short_list(what for what, _ in for_gm)
            self.warn("left-to-gm", items=tuple(_OWN_PHRASES.get(str(each), each) for each in items))
            label = "GMの裁定" if _JAPANESE.search(self.name) else "Left to the GM"
            lines.append(f"{label}: " + "; ".join(f"{what} [{more}]" if more else what for what, more in for_gm))
        if self._lists:
            counts = (say(f"import.noted-{label}", n=len(names)) for label, names in self._lists.items())
            self.warn("only-in-notes", items=tuple(counts))
        lines += self._prose + [f"{label}: {'; '.join(names)}" for label, names in self._lists.items()]
        return self.table | {"notes": self.report.notes(self.name, lines)}
