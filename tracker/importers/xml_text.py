"""Reading XML within the limits."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from tracker.engine import limits
from tracker.engine.message import Refusal, because
from tracker.storage.errors import bad_file
from tracker.storage.nesting import TOO_DEEP, TOO_MANY_VALUES, VALUES

_ROOT = re.compile(r"\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+)*+<(?:!DOCTYPE\s+)?([\w.-]+)", re.DOTALL)
_CHUNK = 2**19
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""XML forbids these. Udonarium saves them all the same, and drops them when it loads."""


class _Builder(TreeBuilder):
    """Refuses as soon as a limit is passed, before the rest is built."""

    depth = characters = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        self.characters += tag == "character" and not is_in_graveyard(attributes)
        if self.depth > limits.NESTING:
            raise Refusal(TOO_DEEP)
        if self.characters > limits.COMBATANTS:
            raise Refusal(limits.TOO_MANY)
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def is_in_graveyard(attributes: dict[str, str]) -> bool:
    return attributes.get("location.name") == "graveyard"


def root_tag(text: str) -> str:
    found = _ROOT.match(text[:10_000])
    return found[1] if found else ""


def read_xml(path: Path | str, text: str) -> Element:
    """Raises `BadFile`."""
    # A tag's attributes are all built before any of them can be counted, so they are counted in the text.
    crowded = text.count("<") + text.count("=") > VALUES
    parser = DefusedXMLParser(target=_Builder(), forbid_dtd=True)
    start = text.find("<")
    try:
        for at in range(start, len(text), _CHUNK):
            parser.feed(_FORBIDDEN.sub("", text[at : at + _CHUNK]).encode(errors="replace").decode())
            if crowded:  # One chunk is read first, in case it passes a limit with a more helpful message.
                raise Refusal(TOO_MANY_VALUES)
        root: Element = parser.close()
    except DefusedXmlException:
        raise bad_file(path, because("xml-entities")) from None
    except ParseError as error:
        line, column = error.position
        raise bad_file(path, because("not-xml", column=column + 1), line + text.count("\n", 0, start)) from None
    except Refusal as refusal:
        raise bad_file(path, refusal.message) from None
    return root
