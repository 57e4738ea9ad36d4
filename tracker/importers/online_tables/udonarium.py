"""Udonarium's saves: a room, or one piece."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from tracker.importers.intake import Intake
from tracker.importers.online_tables.pieces import Value, add_piece
from tracker.importers.xml_text import is_buried
from tracker.storage.encounters import Encounter

ROOTS = ("room", "character")


def is_udonarium(root: Element) -> bool:
    """An old GCS sheet has the root `character` too."""
    return root.tag == "room" or (root.tag == "character" and root.find("data[@name='character']") is not None)


def _value(data: Element) -> Value:
    label, text, current = data.get("name", ""), data.text or "", data.get("currentValue", "")
    if data.get("type") == "numberResource":
        return Value(label, current, text)
    return Value(label, text.strip() or current)


def _values(piece: Element) -> list[Value]:
    detail = piece.find(".//data[@name='detail']")
    return [] if detail is None else [_value(data) for data in detail.iterfind(".//data") if len(data) == 0]


def read_udonarium(intake: Intake, roots: Sequence[Element]) -> Encounter:
    pieces = [piece for root in roots for piece in root.iter("character")]
    intake.choose_ruleset([v.label for v in _values(piece)] for piece in pieces if not is_buried(piece.attrib))
    for piece in pieces:
        name = intake.piece_name(piece.findtext(".//data[@name='common']/data[@name='name']", ""))
        if is_buried(piece.attrib):
            intake.warn("graveyard", name=name)
        elif not add_piece(intake, name, _values(piece)):
            intake.warn("no-hp", name=name)
    return intake.encounter()
