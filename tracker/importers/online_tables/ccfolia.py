"""CCFOLIA's clipboard JSON."""

from typing import Any

from tracker.engine.files.importing import dig, number_at, objects, text_at
from tracker.engine.message import because, excerpt
from tracker.engine.words import fold
from tracker.importers.job import ImportJob
from tracker.importers.online_tables.pieces import PieceValue, add_piece
from tracker.storage.encounters import Encounter


def is_ccfolia(value: object) -> bool:
    return fold(excerpt(text_at(value, "kind"))) == "character"


def _labelled(data: object) -> list[PieceValue]:
    bars = [PieceValue(text_at(s, "label"), text_at(s, "value"), text_at(s, "max")) for s in objects(data, "status")]
    return bars + [PieceValue(text_at(param, "label"), text_at(param, "value")) for param in objects(data, "params")]


def read_ccfolia(job: ImportJob, items: list[Any]) -> Encounter:
    pieces = [dig(item, "data") for item in items if is_ccfolia(item)]
    if len(pieces) < len(items):
        job.warn("not-characters", n=len(items) - len(pieces))
    job.choose_ruleset([value.label for value in _labelled(data)] for data in pieces)
    for data in pieces:
        name = job.character_name(text_at(data, "name"))
        values = [PieceValue("memo", text_at(data, "memo"), field="notes"), *_labelled(data)]
        if any(fold(excerpt(text_at(data, key))) in ("true", "1") for key in ("secret", "invisible")):
            values.insert(0, PieceValue("secret", "yes", field="hidden"))
        if number_at(data, "initiative") != 0:
            values.append(PieceValue("initiative", text_at(data, "initiative"), field=job.rules.order_field))
        if not add_piece(job, name, [*values, PieceValue("commands", text_at(data, "commands"))]):
            job.add_problem(because("no-hp-status"), place=excerpt(name, 40))
    return job.encounter()
