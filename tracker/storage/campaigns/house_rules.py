"""Rewriting the rulings, effects and abilities in `campaign.toml`, with the rest of it left as the GM wrote it."""

import dataclasses
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from msgspec.structs import replace
from tomlkit.exceptions import TOMLKitError

from tracker.engine.fields import Field, fields_of, find_field
from tracker.engine.house.declared import Ability, Effect, HouseRules
from tracker.engine.sheets.house_tables import KINDS, listed
from tracker.engine.sheets.tables import Table, write_table
from tracker.engine.state import Rulings
from tracker.engine.words import fold, match
from tracker.storage.campaign_folder import CAMPAIGN_FILE, refuse_if_example
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.disk.locks import EDIT_WAIT, locked
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounter_text import encounter_text, newcomer_sheet, rulings_to_name
from tracker.storage.encounters import Encounter, read_encounter
from tracker.storage.errors import BadFile
from tracker.storage.house_files import rule_text
from tracker.storage.toml.documents import parse_document, read_document
from tracker.storage.toml.formatting import table_text, value_text
from tracker.storage.toml.headers import KEYS
from tracker.storage.toml.outline import Outline


def save_house_rules(folder: Path, rulings: Rulings, house: HouseRules) -> bool:
    """Give the campaign exactly these rulings, effects and abilities. They count from the next evening or `next`.

    Returns whether the GM's comments and layout could be kept. The file before is kept as `campaign.toml.bak`.
    Raises `BadFile`, and writes nothing, if the result would not open: if a sheet names an ability that is gone, say.
    """
    refuse_if_example(folder)
    path = folder / CAMPAIGN_FILE
    with locked(path, EDIT_WAIT):
        old = read_campaign(folder)
        # A ruling that goes back to its default stays named, or the last evening's value would be carried on.
        table = rulings_to_name(rulings, old.rulings or rulings, old.named_rulings or ())
        sheets = [newcomer_sheet(old.rules, each) for each in old.newcomers]
        with_reminders = replace(house, reminders=old.house.reminders)
        text = encounter_text(old.rules, old.title, sheets, table, old.notes, with_reminders)
        wanted, kept = _read(path, text), False
        with suppress(BadFile, TOMLKitError, ValueError):
            edited = _edited(Outline(read_document(path).text).mended(), old, table, wanted.house)
            if kept := _read(path, edited) == wanted:
                text = edited
        write_atomically(path, text.encode(), backup=True)
    return kept


def _read(path: Path, text: str) -> Encounter:
    return dataclasses.replace(read_encounter(parse_document(path, text), library=True), warnings=[])


def _edited(text: str, old: Encounter, rulings: Table, house: HouseRules) -> str:
    document, added = tomlkit.parse(text), ""
    spelt = {match(key, KEYS, KEYS): key for key in document}
    if "rules" in spelt and old.rulings:
        before = {key: value for key, value in write_table(old.rulings, whole=True).items() if key in rulings}
        _change(document[spelt["rules"]], fields_of(type(old.rulings)), before, rulings)
    elif rulings:
        added += table_text(rulings, "rules")
    for kind in ("effect", "ability"):
        had, wanted = (_by_name(listed(each)[kind]) for each in (old.house, house))
        tables: Any = document[spelt[kind]] if kind in spelt else []
        for index, (name, rule) in reversed(list(enumerate(had.items()))):
            if name in wanted:
                _change(tables[index], fields_of(KINDS[kind]), write_table(rule), write_table(wanted[name]))
            else:
                del tables[index]
        added += "".join(rule_text(kind, rule) for name, rule in wanted.items() if name not in had)
    return tomlkit.dumps(document).rstrip("\n") + "\n" + added


def _by_name(rules: Iterable[object]) -> dict[str, Effect | Ability]:
    return {fold(rule.name): rule for rule in rules if isinstance(rule, Effect | Ability)}


def _change(table: Any, fields: Mapping[str, Field], before: Table, after: Table) -> None:
    """Change only the keys whose values differ, each under the spelling that it has."""
    spelt = {field.key: key for key in table if (field := find_field(fields, key))}
    for key in before | after:
        if key not in after:
            table.pop(spelt.get(key, key), None)
        elif before.get(key) != after[key]:
            table[spelt.get(key, key)] = tomlkit.value(value_text(after[key]))
