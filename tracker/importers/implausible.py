"""Values that a sheet can hold and that cannot be right, such as a negative level where levels are scores."""

from collections.abc import Iterator

from msgspec import Struct

from tracker.engine.fields import Group, Groups, Levels, Names, fields_of
from tracker.engine.message import Message, say
from tracker.storage.encounters import Encounter


def _implausible(sheet: Struct) -> Iterator[str]:
    """Each such value, written as for the `set` command: `skills.judo=-3`."""
    for key, field in fields_of(type(sheet)).items():
        kind, value = field.kind, getattr(sheet, field.attribute)
        if value is None:
            continue
        if isinstance(kind, Groups):
            yield from (f"{key}.{item.name}.{inner}" for item in value for inner in _implausible(item))
        elif isinstance(kind, Group):
            yield from (f"{key}.{inner}" for inner in _implausible(value))
        elif isinstance(kind, Levels):
            yield from (f"{key}.{name}={level}" for name, level in value.items() if not kind.plausible(level))
        elif isinstance(kind, Names):
            yield from (f"{key}={name}" for name in value if not kind.plausible(name))
        elif not kind.plausible(value):
            yield f"{key}={kind.text(value)}"


def implausible_values(encounter: Encounter) -> list[Message]:
    """One warning for each sheet that has such values."""
    found = [(newcomer.combatant.name, tuple(_implausible(newcomer.combatant))) for newcomer in encounter.newcomers]
    return [say("import.implausible", name=name, values=values) for name, values in found if values]
