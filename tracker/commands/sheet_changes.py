"""What an edit changed on a sheet, as remarks for the GM's log. The censor lets none of them reach the players."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from tracker.engine.events import Remark, remark
from tracker.engine.fields import Field, Group, Groups, Levels, Names, fields_of
from tracker.engine.message import Message, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant

_LOGGED_AS_EFFECTS = ("hp_now", "hidden")
_LONGEST_VALUE = 30
_NAMED_BY_CATALOGUE = {"facing": "facing", "side": "side", "skill": "skill", "skills": "skill", "traits": "trait"}
"""The fields whose values are code words, each with the group of the catalogue that has their names."""

Label = Message | str


def sheet_changes(rules: AnyRuleset, old: AnyCombatant, new: AnyCombatant) -> Iterator[Remark]:
    skipped = {*_LOGGED_AS_EFFECTS, *(counter.field for counter in rules.all_counters)}
    for key, field in fields_of(type(new)).items():
        if key not in skipped:
            label = say("field.hp-most" if key == "hp" else f"field.{key}")
            yield from _changes(new.id, label, field, getattr(old, field.attribute), getattr(new, field.attribute))


def value_name(field: Field, value: Any) -> Label:
    """A field's value as the log shows it."""
    if value is None or value == "":
        return say("change.nothing")
    text = field.kind.text(value)
    if isinstance(value, str) and field.key in _NAMED_BY_CATALOGUE:
        return say(f"{_NAMED_BY_CATALOGUE[field.key]}.{value}")
    return say(f"choice.{text}") if field.kind.choices else text


def _changes(who: str, label: Label, field: Field, old: Any, new: Any) -> Iterator[Remark]:
    kind = field.kind
    if old == new:
        return
    if isinstance(kind, Groups):
        yield from _list_changes(who, label, fields_of(kind.struct), old, new)
    elif isinstance(kind, Group):
        yield from _group_changes(who, label, kind, old, new)
    elif isinstance(kind, Levels):
        nothing = say("change.nothing")
        for name in old | new:
            before, after = (kind.level_as_written(each[name]) if name in each else nothing for each in (old, new))
            if before != after:
                yield _changed(who, _item(field, name), before, after)
    elif isinstance(kind, Names) and set(old) != set(new):
        yield from (remark("part-removed", who, what=_item(field, name)) for name in old if name not in new)
        yield from (remark("part-added", who, what=_item(field, name)) for name in new if name not in old)
    else:
        yield _changed(who, label, *_brief(value_name(field, old), value_name(field, new)))


def _changed(who: str, label: Label, before: Label | int, after: Label | int) -> Remark:
    return remark("field-changed", who, field=label, before=before, after=after)


def _item(field: Field, name: str) -> Label:
    return say(f"{_NAMED_BY_CATALOGUE[field.key]}.{name}") if field.key in _NAMED_BY_CATALOGUE else name


def _brief(before: Label, after: Label) -> list[Label]:
    """Both values, each shortened to one line. A long start that they share is left out."""
    pairs = zip(before, after, strict=False) if isinstance(before, str) and isinstance(after, str) else ()
    alike = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    start = alike - _LONGEST_VALUE // 3 if alike > _LONGEST_VALUE * 2 // 3 else 0

    def cut(text: str) -> str:
        return excerpt(("…" if start else "") + " ".join(text[start:].split()), _LONGEST_VALUE)

    return [cut(value) if isinstance(value, str) else value for value in (before, after)]


def _group_changes(who: str, label: Label, kind: Group, old: Any, new: Any) -> Iterator[Remark]:
    if old is None or new is None:
        yield remark("part-added" if old is None else "part-removed", who, what=label)
        return
    fields = fields_of(kind.struct)
    before, after = ([value_name(f, getattr(each, f.attribute)) for f in fields.values()] for each in (old, new))
    if kind.spread and all(value == values[0] for values in (before, after) for value in values):
        yield _changed(who, label, before[0], after[0])
    else:
        yield from _part_changes(who, label, fields, old, new)


def _part_changes(who: str, owner: Label, fields: Mapping[str, Field], old: Any, new: Any) -> Iterator[Remark]:
    for key, field in fields.items():
        label = say("change.part", owner=owner, field=say("field.weapon-hp" if key == "hp" else f"field.{key}"))
        yield from _changes(who, label, field, getattr(old, field.attribute), getattr(new, field.attribute))


def _list_changes(
    who: str, label: Label, fields: Mapping[str, Field], olds: Sequence[Any], news: Sequence[Any]
) -> Iterator[Remark]:
    """Weapons are paired by name. A new name at the position of one that has gone counts as a renaming."""
    old, new = ({item.name: item for item in items} for items in (olds, news))
    pairs = {name: name for name in old if name in new}
    pairs |= {a: b for a, b in zip(old, new, strict=False) if a not in new and b not in old}
    for name, item in old.items():
        if name in pairs:
            yield from _part_changes(who, name, fields, item, new[pairs[name]])
        else:
            yield remark("part-removed", who, what=name)
    yield from (remark("part-added", who, what=name) for name in new if name not in pairs.values())
    if old.keys() == new.keys() and list(old) != list(new):
        yield _changed(who, label, *_brief(", ".join(old), ", ".join(new)))
