"""What an import cannot tell from the file, and what the GM says about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.engine.ruleset import AnyRuleset
from tracker.storage.errors import BadFile


class UnknownColumn(NamedTuple):
    example: str
    nearest: str | None
    skill: str = ""
    """If it is not in the notes: the skill that it was read as, though it may mean the `nearest` field."""


class ImportQuestions(NamedTuple):
    rules: AnyRuleset
    columns: dict[str, UnknownColumn]
    """The labels that name no field, or may be meant for another."""
    party: bool
    """Whether the file leaves it open who these are, since no sheet gives `pc` or `side`."""
    confirm: bool = False
    """Whether the GM should see the sheets before they join."""


@dataclass(frozen=True)
class ImportChoices:
    fields: dict[str, str] = field(default_factory=dict)
    """For a label of the file's, the one to read in its place, such as `hp` or `weapon.damage`."""
    party: bool = False

    def relabel(self, labels: Sequence[str]) -> list[str]:
        return [self.fields.get(label.strip(), label) for label in labels]


NO_CHOICES = ImportChoices()


class MissingColumn(BadFile):
    """A roster that lacks a column which it needs, and has unknown ones that may be it."""

    def __init__(self, bad: BadFile, questions: ImportQuestions) -> None:
        super().__init__(bad.problems, bad.ruleset)
        self.questions = questions
