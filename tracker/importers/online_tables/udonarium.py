"""Udonarium's saves: a room, or one piece."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from tracker.importers.job import ImportJob
from tracker.importers.online_tables.pieces import PieceValue, add_piece
from tracker.importers.xml_text import is_in_graveyard
from tracker.storage.encounters import Encounter

ROOTS = ("room", "character")


def is_udonarium(root: Element) -> bool:
    """Other tools use the root `character` too, so that alone is not enough."""
    return root.tag == "room" or (root.tag == "character" and root.find("data[@name='character']") is not None)


def _value(data: Element) -> PieceValue:
    label, text, current = data.get("name", ""), data.text or "", data.get("currentValue", "")
    if data.get("type") == "numberResource":
        return PieceValue(label, current, text)
    return PieceValue(label, text.strip() or current)


def _values(piece: Element) -> list[PieceValue]:
    detail = piece.find(".//data[@name='detail']")
    return [] if detail is None else [_value(data) for data in detail.iterfind(".//data") if len(data) == 0]


def read_udonarium(job: ImportJob, roots: Sequence[Element]) -> Encounter:
    pieces = [piece for root in roots for piece in root.iter("character")]
    job.choose_ruleset([v.label for v in _values(piece)] for piece in pieces if not is_in_graveyard(piece.attrib))
    for piece in pieces:
        name = job.character_name(piece.findtext(".//data[@name='common']/data[@name='name']", ""))
        if is_in_graveyard(piece.attrib):
            job.warn("graveyard", name=name)
        elif not add_piece(job, name, _values(piece)):
            job.warn("no-hp", name=name)
    return job.encounter()
