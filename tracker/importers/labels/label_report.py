"""What the GM is told about a file's labels. However many sheets there are, each label is mentioned once."""

from dataclasses import dataclass, field

from tracker.engine import limits
from tracker.engine.files.importing import first_few
from tracker.engine.message import Message, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.importers.choices import UnknownColumn
from tracker.importers.labels.headings import field_word, nearest

_MOST_NAMES = 5


@dataclass
class LabelReport:
    read: dict[str, str] = field(default_factory=dict)
    """Informal headings, each with the field that it was read as."""
    noted: dict[str, str] = field(default_factory=dict)
    """The labels with no field, in the order in which they came, each with its first value."""
    unfit: dict[str, tuple[Message, list[str]]] = field(default_factory=dict)
    """The labels with a value that their field cannot take: the first reason, and whose values they were."""
    skills: dict[str, UnknownColumn] = field(default_factory=dict)
    """The labels that were read as a skill, though they may mean a field."""
    rounded: list[str] = field(default_factory=list)
    initiative: bool = False
    """Whether an initiative was read. It may have been rolled, which matters if other fields derive from it."""

    def labels_in_notes(self, rules: AnyRuleset) -> dict[str, str | None]:
        """Each label with the nearest field. That search is slow, so labels past the limit get none."""
        labels = enumerate(self.noted | self.unfit)
        return {label: nearest(rules, excerpt(label)) if n < limits.LIST_LENGTH else None for n, label in labels}

    def messages(self, rules: AnyRuleset) -> list[Message]:
        near = self.labels_in_notes(rules)
        read = [say("import.read-as", label=excerpt(label), field=_field_name(key)) for label, key in self.read.items()]
        noted = [_noted(rules, excerpt(label), near[label]) for label in self.noted if label not in self.unfit]
        said = [say("import.headings", items=first_few(read))] if read else []
        for label, column in self.skills.items():
            skill, rival = say(f"skill.{column.skill}"), _field_name(column.nearest or "")
            said.append(say("import.as-skill", label=excerpt(label), skill=skill, field=rival))
        if self.initiative and rules.order_field in rules.derived_fields:
            said.append(say("import.initiative-counts", field=say(f"field.{rules.order_field}")))
        said += [say("import.rounded", items=first_few(self.rounded))] if self.rounded else []
        said += [say("import.noted", items=first_few(noted))] if noted else []
        for label, (cause, names) in self.unfit.items():
            whose = first_few(dict.fromkeys(names), _MOST_NAMES)
            said.append(say("import.unfit", names=whose, label=excerpt(label), cause=cause))
        return said


def _field_name(label: str) -> Message:
    """What the screen calls a field such as `hp_now` or `weapon.hit`."""
    head, _, part = label.partition(".")
    if head == "skills" and part:
        return say("import.skill", skill=say(f"skill.{part}"))
    return say("import.of-weapon", field=say(f"field.{part}")) if part else say(f"field.{head}")


def _noted(rules: AnyRuleset, label: str, near: str | None) -> Message:
    if not label:
        return say("import.no-label")
    if near and near.startswith("weapon."):
        return say("import.label-of-weapon", label=label)
    if near:
        return say("import.label-near", label=label, field=field_word(rules, near, label))
    return say("import.label", label=label)
