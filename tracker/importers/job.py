"""One file being imported: the options, and the sheets, warnings and problems found so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.files.importing import ImportReport
from tracker.engine.message import Message, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table, head_count, read_sheet, sheet_fields
from tracker.engine.words import slug
from tracker.importers.choices import NO_CHOICES, ImportChoices, ImportQuestions, UnknownColumn
from tracker.importers.labels.headings import bare_label, words_of
from tracker.importers.labels.label_report import LabelReport
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile, bad_file, located


@dataclass
class ImportedEncounter(Encounter):
    labels_in_notes: dict[str, str | None] = field(default_factory=dict)
    """The labels whose values went to the notes, each with the nearest field if there is one."""
    questions: ImportQuestions | None = None
    unchecked: list[Table] = field(default_factory=list)
    """Sheets that may have bad values, for the GM to correct. They are in place of `newcomers`."""


class ImportJob(ImportReport):
    def __init__(
        self, path: Path, ruleset: str | None = None, side: str = "", choices: ImportChoices = NO_CHOICES
    ) -> None:
        """`ruleset` is None if the file is to decide it. `side` is for the sheets that name none."""
        super().__init__(path)
        self.ruleset, self.side, self.choices = ruleset, side, choices
        self.needs_confirming = False
        """Whether it is free text, which can be misread."""
        self._sides_given = False
        self.newcomers: list[NewCombatant] = []
        self.problems: list[Message] = []
        self.label_report = LabelReport()

    @property
    def rules(self) -> AnyRuleset:
        return rulesets.ruleset(self.ruleset or rulesets.DEFAULT)

    def choose_ruleset(self, labels_by_sheet: Iterable[Iterable[str]]) -> None:
        """Unless one was asked for, take a ruleset whose `own_labels` are all on some sheet. The longest list wins."""
        if self.ruleset is None:
            sheets = [{word for label in labels for word in words_of(excerpt(label))} for labels in labels_by_sheet]
            fitting = [rules for rules in rulesets.usable() if any(_has_own_labels(rules, words) for words in sheets)]
            if fitting:
                self.ruleset = max(fitting, key=lambda rules: len(rules.own_labels)).name

    def add_problem(self, cause: Message, line: int | None = None, place: str | Message = "") -> None:
        """The file will be refused, but reading goes on so that every problem is listed."""
        self.problems.append(located(self.path, cause, line, place))

    def add_sheet(self, table: Table) -> None:
        """Raises `BadSheet`."""
        self.newcomers.append(read_sheet(self.rules, self.with_side(table)))

    def with_side(self, table: Table) -> Table:
        """The sheet with the side and `pc` that the GM chose, unless it gives its own. `questions` remembers that."""
        self._sides_given |= "pc" in table or "side" in table
        return ({"side": self.side} if self.side else {}) | ({"pc": True} if self.choices.party else {}) | table

    def questions(self) -> ImportQuestions:
        noted = islice(self.label_report.noted.items(), limits.LIST_LENGTH)
        near = self.label_report.labels_in_notes(self.rules)
        columns = {label: UnknownColumn(example, near[label]) for label, example in noted if label}
        columns = self.label_report.skills | columns
        return ImportQuestions(self.rules, columns, party=not self._sides_given, confirm=self.needs_confirming)

    def all_warnings(self) -> list[Message]:
        return [*self.label_report.messages(self.rules), *self.warnings]

    def encounter(self, title: str = "") -> Encounter:
        """Raises `BadFile`, with every problem."""
        if self.problems:
            raise BadFile(self.problems, self.rules.name)
        if not self.newcomers:
            reasons = [located(self.path, cause) for cause in (because("nobody-left"), *self.warnings)]
            raise BadFile(reasons, self.rules.name)
        if head_count(self.newcomers) > limits.COMBATANTS:
            raise bad_file(self.path, limits.TOO_MANY)
        noted = self.label_report.labels_in_notes(self.rules)
        encounter = ImportedEncounter(self.rules, title, self.newcomers, warnings=self.all_warnings())
        encounter.labels_in_notes, encounter.questions = noted, self.questions()
        return with_distinct_ids(encounter)


def _has_own_labels(rules: AnyRuleset, words: set[str]) -> bool:
    fields = sheet_fields(rules)
    spellings = [(key, *(fields[key].kind.also if key in fields else ())) for key in rules.own_labels]
    return bool(spellings) and all(words & set(map(bare_label, each)) for each in spellings)


def with_distinct_ids(encounter: Encounter) -> Encounter:
    """Drop each id that an earlier sheet has, with a warning. That combatant gets its id from its name."""
    taken: set[str] = set()
    for index, newcomer in enumerate(encounter.newcomers):
        sheet = newcomer.combatant
        if sheet.id and slug(sheet.id) in taken:
            encounter.newcomers[index] = replace(newcomer, combatant=replace(sheet, id=""))
            encounter.warnings.append(say("import.id-dropped", name=sheet.name, id=sheet.id))
        taken.add(slug(sheet.id))
    return encounter
