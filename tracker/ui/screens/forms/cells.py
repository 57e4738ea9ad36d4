"""One value of a table being typed. The grid and the editor are both made of these, from the fields' declaration."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tracker.engine.fields import Field, Flag, Group, Groups, Kind, Name, Notes, fields_of
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.sheets.tables import BadSheet, KeyPath, Table, is_blank
from tracker.engine.state import UNARMED_WORDS, Weapon
from tracker.engine.words import Glossary, fold, narrow
from tracker.text.wording import Words

_HOUSE_FIELDS = {"group_name", "arrival", "own_counters", "ability_names", "effect_names"}
_HOUSE_FIELDS |= {"inflicts_mark", "inflicts_rounds", "radius"}


class Cell(NamedTuple):
    path: KeyPath
    field: Field

    @property
    def kind(self) -> Kind:
        """A group that is there or not, such as a shield, is a switch."""
        kind = self.field.kind
        return Flag() if isinstance(kind, Group) and not kind.spread else kind

    @property
    def holds_figures(self) -> bool:
        """Numbers or dice, in which full-width characters mean the same as narrow ones."""
        return not (isinstance(self.kind, Name | Notes) or self.kind.choices)

    @property
    def keys(self) -> list[str]:
        """The path without the positions in lists."""
        return [step for step in self.path if isinstance(step, str)]

    def raw(self, table: Table) -> Any:
        value: Any = table
        for step in self.path:
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list):
                value = value[int(step)] if int(step) < len(value) else None
        return value  # One value that stands for a whole group stands for each of its parts.

    def text(self, table: Table, words: Words) -> str:
        """What was typed, or a stored value as it would be typed. A known word is in the GM's language."""
        raw, kind = self.raw(table), self.kind
        if isinstance(raw, dict) and isinstance(self.field.kind, Group):
            parts = [str(raw.get(key, field.default)) for key, field in fields_of(self.field.kind.struct).items()]
            if isinstance(kind, Flag):
                return words("choice.yes")
            return parts[0] if len(set(parts)) == 1 else "/".join(parts)
        if isinstance(kind, Name) and words.language != "en":
            raw = _in_other_words(raw, UNARMED_WORDS if self.path == ("holding",) else kind.known)
            if isinstance(raw, dict | list):
                return ", ".join(f"{name} {raw[name]}" if isinstance(raw, dict) else str(name) for name in raw)
        if is_blank(raw) or (isinstance(raw, str) and not kind.choices):
            return narrow(raw or "") if self.holds_figures else raw or ""
        try:
            text = kind.text(kind.read(raw))
        except (Refusal, NotImplementedError):
            return str(raw)
        return choice_label(words, text) if kind.choices else text

    def put(self, table: Table, text: str, words: Words) -> None:
        value: Any = self._choice_meant(text, words) or text
        if isinstance(group := self.field.kind, Group):
            keys, parts = fields_of(group.struct), text.split("/")
            if value == "yes":
                value = self.raw(table) if isinstance(self.raw(table), dict) else {}
            elif group.spread and len(parts) == len(keys):
                value = dict(zip(keys, parts, strict=True))
        self._holder_in(table)[self.path[-1]] = value

    def _choice_meant(self, text: str, words: Words) -> str | None:
        """The start of exactly one of a field's few words is enough."""
        labels = {word: (word, choice_label(words, word)) for word in self.kind.choices}
        exact = [word for word, names in labels.items() if fold(text) in map(fold, names)]
        starts = exact or [word for word, names in labels.items() if any(fold(n).startswith(fold(text)) for n in names)]
        return starts[0] if len(starts) == 1 and text.strip() else None

    def _holder_in(self, table: Table) -> Any:
        """The inner table that holds the value. Whatever is missing on the way to it is made."""
        holder: Any = table
        for step, following in zip(self.path, self.path[1:], strict=False):
            if isinstance(holder, list):
                holder += [{} for _ in range(int(step) + 1 - len(holder))]
            elif not isinstance(holder.get(step), dict | list):
                holder[step] = [] if isinstance(following, int) else {}
            holder = holder[step]
        return holder

    def next_choice(self, table: Table, words: Words) -> None:
        choices = list(self.kind.choices)
        labels, text = [choice_label(words, word) for word in choices], self.text(table, words)
        self.put(table, choices[(labels.index(text) + 1) % len(choices) if text in labels else 0], words)


def _in_other_words(raw: Any, known: Glossary) -> Any:
    """Code words as the field's first other spelling, which is its Japanese."""
    if isinstance(raw, dict):
        return {_in_other_words(name, known): level for name, level in raw.items()}
    if isinstance(raw, list):
        return [_in_other_words(name, known) for name in raw]
    return known[raw][0] if raw in known else raw


def choice_label(words: Words, word: str) -> str:
    return words(f"facing.{word}") if words.has(f"facing.{word}") else words(f"choice.{word}")


def cell_at(fields: Mapping[str, Field], dotted: str) -> Cell:
    """`weapon.hit` is the first weapon's."""
    key, _, inner = dotted.partition(".")
    kind = fields[key].kind
    if inner and isinstance(kind, Groups):
        return Cell((key, 0, inner), fields_of(kind.struct)[inner])
    return Cell((key,), fields[key])


def is_of_house_rules(field: Field) -> bool:
    """Whether it is one of a sheet's or a weapon's fields for the GM's own rules."""
    return field.attribute in _HOUSE_FIELDS


def every_cell(fields: Mapping[str, Field], table: Table, path: KeyPath = ()) -> Iterator[Cell]:
    for key, field in fields.items():
        kind, value = field.kind, table.get(key)
        if isinstance(kind, Groups):
            # After the name come the ruleset's own fields, such as the damage: they are the ones most often typed.
            common = fields_of(Weapon).keys() - {"name"}
            declared = fields_of(kind.struct).items()
            inner = dict(sorted(declared, key=lambda item: (is_of_house_rules(item[1]), item[0] in common)))
            for index, item in enumerate(value or ()):
                yield from every_cell(inner, item, (*path, key, index))
        elif isinstance(kind, Group):
            if not kind.spread:
                yield Cell((*path, key), field)
            elif not isinstance(value, dict):
                table[key] = value = dict.fromkeys(fields_of(kind.struct), value)
            if isinstance(value, dict):
                yield from every_cell(fields_of(kind.struct), value, (*path, key))
        else:
            yield Cell((*path, key), field)


def matching(sheets: Sequence[Table], text: str) -> list[Table]:
    """Those with the letters in their name, first those that have a word that starts with them."""
    wanted = fold(text)
    found = [sheet for sheet in sheets if wanted in fold(sheet["name"])]
    return sorted(found, key=lambda sheet: f"-{wanted}" not in f"-{fold(sheet['name'])}")


def problems_of(read: Callable[[Table], object], table: Table) -> dict[KeyPath, Message]:
    """Each problem by the path of its cell. One with a missing key is put on the cell that should have it."""
    try:
        read(table)
    except BadSheet as bad:
        found = {}
        for problem in reversed(bad.problems):
            if problem.message.key == "refuse.missing":
                key = str(problem.message.args["key"])
                found[(*problem.path, key)] = because("fill-in", field=say(f"field.{key}"))
            else:
                found[problem.path] = problem.message
        return found
    except Refusal as refusal:
        return {(): refusal.message}
    return {}


def problem_at(problems: Mapping[KeyPath, Message], cell: Cell) -> Message | None:
    return next((message for path, message in problems.items() if path[: len(cell.path)] == cell.path), None)
