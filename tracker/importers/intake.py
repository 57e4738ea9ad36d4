"""One file being imported: what was asked for, and what has come of it so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.fields import scalar
from tracker.engine.message import Arg, Message, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table, read_sheet, sheet_fields
from tracker.engine.words import slug
from tracker.importers.labels.headings import squeezed, words_of
from tracker.importers.labels.notices import Remarks
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile, bad_file, located

GURPS = "gurps"


@dataclass
class Imported(Encounter):
    labels_in_notes: dict[str, str | None] = field(default_factory=dict)
    """The labels whose values went to the notes, each with the nearest field if there is one."""


@dataclass
class Intake:
    path: Path
    ruleset: str | None = None
    side: str = ""
    newcomers: list[NewCombatant] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)

    @property
    def rules(self) -> AnyRuleset:
        return rulesets.ruleset(self.ruleset or rulesets.DEFAULT)

    def choose_ruleset(self, sheets: Iterable[Iterable[str]]) -> None:
        """Unless one was asked for, it is GURPS if some sheet's labels include both ST and DX."""
        if self.ruleset is None:
            fields = sheet_fields(rulesets.ruleset(GURPS))
            signs = [set(map(squeezed, (key, *fields[key].kind.also))) for key in ("st", "dx")]
            for labels in sheets:
                words = {word for label in labels for word in words_of(excerpt(label))}
                if all(sign & words for sign in signs):
                    self.ruleset = GURPS
                    return

    def warn(self, key: str, /, **args: Arg) -> None:
        self.warnings.append(say(f"import.{key}", **args))

    def complain(self, cause: Message, line: int | None = None, place: str | Message = "") -> None:
        self.problems.append(located(self.path, cause, line, place))

    def name(self, text: str) -> str:
        """Text that must serve as a name, cut to fit."""
        text = scalar(text).strip()
        if len(text) > limits.NAME_LENGTH:
            self.warn("name-cut", name=excerpt(text, 40), most=limits.NAME_LENGTH)
        return text[: limits.NAME_LENGTH].strip()

    def piece_name(self, text: str) -> str:
        """Someone with no name is called after the file."""
        return self.name(text) or self.name(self.path.stem) or "?"

    def notes(self, who: str, lines: Iterable[str]) -> str:
        text = "\n".join(line[: limits.NOTES_LENGTH + 1] for line in lines)
        if len(text) > limits.NOTES_LENGTH:
            self.warn("notes-cut", name=who, most=limits.NOTES_LENGTH)
        return text[: limits.NOTES_LENGTH]

    def add_sheet(self, table: Table) -> None:
        """Raises `BadSheet`."""
        self.newcomers.append(read_sheet(self.rules, ({"side": self.side} if self.side else {}) | table))

    def all_warnings(self) -> list[Message]:
        return [*self.remarks.messages(self.rules), *self.warnings]

    def encounter(self, title: str = "") -> Encounter:
        """Raises `BadFile`, with every problem."""
        if self.problems:
            raise BadFile(self.problems, self.rules.name)
        if not self.newcomers:
            reasons = [located(self.path, cause) for cause in (because("nobody-left"), *self.warnings)]
            raise BadFile(reasons, self.rules.name)
        if sum(newcomer.count for newcomer in self.newcomers) > limits.COMBATANTS:
            raise bad_file(self.path, limits.TOO_MANY)
        noted = self.remarks.labels_in_notes(self.rules)
        return with_distinct_ids(
            Imported(self.rules, title, self.newcomers, warnings=self.all_warnings(), labels_in_notes=noted)
        )


def with_distinct_ids(encounter: Encounter) -> Encounter:
    """An id that is taken already gives way to the one that the name makes."""
    taken: set[str] = set()
    for index, newcomer in enumerate(encounter.newcomers):
        sheet = newcomer.combatant
        if sheet.id and slug(sheet.id) in taken:
            encounter.newcomers[index] = replace(newcomer, combatant=replace(sheet, id=""))
            encounter.warnings.append(say("import.id-dropped", name=sheet.name, id=sheet.id))
        taken.add(slug(sheet.id))
    return encounter
