"""CCFOLIA's clipboard JSON."""

from typing import Any

from tracker.engine.message import because, excerpt
from tracker.engine.words import fold
from tracker.importers.intake import Intake
from tracker.importers.json_text import dig, number_at, objects, text_at
from tracker.importers.online_tables.pieces import Value, add_piece
from tracker.storage.encounters import Encounter


def is_ccfolia(value: object) -> bool:
    return fold(excerpt(text_at(value, "kind"))) == "character"


def _labelled(data: object) -> list[Value]:
    gauges = [Value(text_at(s, "label"), text_at(s, "value"), text_at(s, "max")) for s in objects(data, "status")]
    return gauges + [Value(text_at(param, "label"), text_at(param, "value")) for param in objects(data, "params")]


def read_ccfolia(intake: Intake, items: list[Any]) -> Encounter:
    pieces = [dig(item, "data") for item in items if is_ccfolia(item)]
    if len(pieces) < len(items):
        intake.warn("not-characters", n=len(items) - len(pieces))
    intake.choose_ruleset([value.label for value in _labelled(data)] for data in pieces)
    for data in pieces:
        name = intake.piece_name(text_at(data, "name"))
        values = [Value("memo", text_at(data, "memo"), field="notes"), *_labelled(data)]
        if any(fold(excerpt(text_at(data, key))) in ("true", "1") for key in ("secret", "invisible")):
            values.insert(0, Value("secret", "yes", field="hidden"))
        if number_at(data, "initiative") != 0:
            values.append(Value("initiative", text_at(data, "initiative"), field=intake.rules.order_field))
        if not add_piece(intake, name, [*values, Value("commands", text_at(data, "commands"))]):
            intake.complain(because("no-hp-status"), place=excerpt(name, 40))
    return intake.encounter()
