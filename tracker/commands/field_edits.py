"""Changing one value of a sheet's table by its dotted path: `skills.judo`, `defence.bullet`, `weapon.pistol.ammo`."""

from collections.abc import Mapping

from tracker.engine.fields import Field, Group, Groups, Levels, fields_of, need_field
from tracker.engine.message import Refusal, because, excerpt, say
from tracker.engine.sheets.tables import Table
from tracker.engine.words import fold, is_nothing, narrow, pick


def edit(fields: Mapping[str, Field], table: Table, path: str, text: str, *, create: bool = False) -> None:
    """Set a value in a table whose keys are code words. An empty text clears it, as does `none` if it is optional.

    With `create`, naming a weapon that is not there adds it; otherwise `weapon=NAME` does.
    """
    head, _, rest = narrow(path).partition(".")
    field = need_field(fields, head)
    kind = field.kind
    if isinstance(kind, Groups):
        _edit_list(fields_of(kind.struct), table.setdefault(field.key, []), rest, text, create)
    elif not rest:
        optional = field.default is None and not field.required and field.key != "holding"
        if text.strip() and not (optional and is_nothing(text)):
            table[field.key] = text
            for other in kind.also_sets(text):
                table.pop(other, None)
        else:
            table.pop(field.key, None)
    elif isinstance(kind, Levels):
        name = kind.name(rest)
        levels = kind.read(table.get(field.key, {}))
        name = next((known for known in levels if fold(known) == fold(name)), name)
        table[field.key] = {k: v for k, v in (levels | {name: text}).items() if k != name or not is_nothing(text)}
    elif isinstance(kind, Group):
        inner, held = fields_of(kind.struct), table.get(field.key, {})
        if not isinstance(held, dict):
            held = dict.fromkeys(inner if kind.spread else filter(None, [kind.main_key]), held)
        table[field.key] = held
        edit(inner, held, rest, text)
    elif (changed := kind.with_part(table.get(field.key), rest, text)) is not None:
        table[field.key] = changed
    else:
        raise Refusal("no-parts", key=field.key, value=excerpt(rest))


def _edit_list(fields: Mapping[str, Field], tables: list[Table], path: str, text: str, create: bool) -> None:
    if not path:
        tables.append({"name": text})
        return
    name, dot, key = path.rpartition(".")
    if not dot and not is_nothing(text):
        raise Refusal("weapon-path")
    name = name or key
    if create and not any(fold(table.get("name", "")) == fold(name) for table in tables):
        tables.append({"name": name})
    table = pick("weapon", name, [((table.get("name", ""),), table) for table in tables])
    if dot:
        edit(fields, table, key, text)
    else:
        tables.remove(table)


def edit_all(
    fields: Mapping[str, Field], table: Table, answers: Mapping[str, str], *, create: bool = False, of: str = "field"
) -> None:
    """`of` is what the keys name in a refusal: a `field` or a `ruling`."""
    for path, text in answers.items():
        try:
            edit(fields, table, path, text, create=create)
        except Refusal as refusal:
            raise Refusal(because("at", place=say(f"place.{of}", path=excerpt(path)), cause=refusal.message)) from None
