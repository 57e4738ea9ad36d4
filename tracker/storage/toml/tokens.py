"""The pieces of TOML as people type them, each given back as strict TOML."""

import re

import tomli

from tracker.engine import limits
from tracker.engine.message import Refusal, excerpt
from tracker.engine.words import escaped, narrow
from tracker.storage.nesting import DIGITS, HUGE_NUMBER

_GAP = r"(?:[^\S\n]|[\u200b\u2060\ufeff])*+"
_DOUBLE, _SINGLE = '"“”„＂', "'‘’＇"
_ESCAPE = r"\\[\s\S]"

SPACE = re.compile(_GAP)
BLANK = re.compile(r"(?:[\s\u200b\u2060\ufeff]++|[#＃].*+)*+")
LINE_END = re.compile(r"(?:[#＃].*)?(?=\n|\Z)")
EQUALS, DOT, COMMA = re.compile("[=＝:：]"), re.compile("[.．。]"), re.compile("[,，、､]")
OPEN_LIST, CLOSE_LIST = re.compile(r"[\[［]"), re.compile(r"[\]］]")
OPEN_TABLE, CLOSE_TABLE = re.compile("[{｛]"), re.compile("[}｝]")
# A Japanese keyboard gives 「 and 」 for the bracket keys.
OPEN_HEADER, CLOSE_HEADER = re.compile(r"[\[［「]"), re.compile(r"[\]］」]")

_BARE_KEY = re.compile(rf"[^\n=＝:：.．。,，、#＃\[\]［］「」{{}}｛｝{_DOUBLE}]+")
_BARE = re.compile("[^\n#＃]*")
_BARE_INSIDE = re.compile(r"[^\n#＃,，、､\]］}｝]*")
_NOT_BARE = re.compile(rf"[=＝{_DOUBLE}]|^[{_SINGLE}]")
_HASH_IN_WORD = re.compile(r"[#＃][^\s#＃]")
_DIGITS = re.compile(rf"[-+]?(?:0x)?[0-9a-fA-F_]{{{DIGITS}}}")
_AFTER = rf"(?={_GAP}(?:[\n#＃,，、､\]］」}}｝=＝:：.．]|\Z))"
_STRICT = re.compile(
    rf"""(?:\"\"\"(?:[^"\\]++|{_ESCAPE}|"(?!""))*+"{{3,5}} | '''[\s\S]*?'{{3,5}}
          | "(?:[^"\\\n]++|\\.)*+" | '[^'\n]*+'){_AFTER}""",
    re.VERBOSE,
)
_CURLY = re.compile(
    rf"""(?:[{_DOUBLE}]{{3}}(?P<lines>[\s\S]*?)[{_DOUBLE}]{{3}}
          | [{_DOUBLE}](?P<line>(?:[^{_DOUBLE}\\\n]++|\\.|“[^{_DOUBLE}\n]*+”)*)[{_DOUBLE}]
          | [{_SINGLE}]{{3}}\n?(?P<raw_lines>[\s\S]*?)[{_SINGLE}]{{3}}
          | [{_SINGLE}](?P<raw>(?:[^{_SINGLE}\n]++|(?<=\w)[{_SINGLE}](?=\w))*+)[{_SINGLE}]
          | 「(?P<corner>[^「」\n]*+)」){_AFTER}""",
    re.VERBOSE,
)
_LONGEST = 12 * limits.NOTES_LENGTH
"""More than the longest notes take, with every character escaped."""
_NOT_IN_A_STRING = re.compile(r'["\\\x00-\x1f\x7f]')


class PastLimit(Refusal):
    """A limit was exceeded, so the rest of the file is not read."""


def quote(text: str) -> str:
    return '"' + escaped(_NOT_IN_A_STRING, text) + '"'


def _requoted(found: re.Match[str]) -> str:
    kind = found.lastgroup or ""
    if kind not in ("line", "lines"):
        return quote(found[kind])
    inside = re.sub(rf'{_ESCAPE}|"', lambda part: '\\"' if part[0][-1] in _DOUBLE else part[0], found[kind])
    return f'"{inside}"' if kind == "line" else f'"""{inside}"""'


class Tokens:
    """A cursor in the text. With `bounded`, a token longer than any sheet could need is refused."""

    def __init__(self, text: str, *, bounded: bool) -> None:
        self.text, self.at, self.bounded = text, 0, bounded
        self._counted, self._line = 0, 1

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def skip(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The next piece, if it is one of these."""
        self.skip(SPACE)
        end = self.at + _LONGEST if self.bounded and pattern is not LINE_END else len(self.text) + 1
        if found := pattern.match(self.text, self.at, end):
            if found.end() == end:
                raise PastLimit("too-long", most=limits.NOTES_LENGTH)
            self.at = found.end()
        return found

    def rest(self) -> str:
        """The start of the rest of the line, for quoting in an error."""
        return excerpt(self.text[self.at : self.at + 80].partition("\n")[0].strip(), 40)

    def string(self) -> str | None:
        self.skip(SPACE)
        first = self.text[self.at : self.at + 1]
        if not first or first not in _DOUBLE + _SINGLE + "「":
            return None
        if found := self.take(_STRICT):
            return found[0]
        if found := self.take(_CURLY):
            return _requoted(found)
        if first == "「":
            return None
        closer = first * 3 if self.text.startswith(first * 3, self.at) else "\n"
        end = self.text.find(closer, self.at + 3)
        if (len(self.text) if end < 0 else end) - self.at >= _LONGEST:
            raise PastLimit("too-long", most=limits.NOTES_LENGTH)
        raise Refusal("toml-quotes", value=self.rest())

    def key(self) -> str:
        if quoted := self.string():
            try:
                return str(tomli.loads(f"key = {quoted}")["key"])
            except tomli.TOMLDecodeError:
                raise Refusal("toml-escape") from None
        if found := self.take(_BARE_KEY):
            return found[0].strip()
        raise Refusal("toml-statement", value=self.rest())

    def bare(self, *, inside: bool) -> str:
        """A value with no quotes. What TOML cannot read becomes a string, which every field knows how to read."""
        found = self.take(_BARE_INSIDE if inside else _BARE)
        text = found[0].strip().strip("\u200b\u2060\ufeff") if found else ""
        if _DIGITS.match(text):
            raise Refusal(HUGE_NUMBER)
        if narrow(text).lower() in ("true", "false"):
            return narrow(text).lower()
        if _NOT_BARE.search(text):
            raise Refusal("toml-quotes", value=excerpt(text, 40))
        try:
            tomli.loads(f"value = {text}")
        except tomli.TOMLDecodeError:
            if _HASH_IN_WORD.match(self.text, self.at) and not text[-1:].isdecimal():
                raise Refusal("toml-hash", value=f"{excerpt(text, 40)} {self.rest()}".strip()) from None
            return quote(text)
        return text
