"""Reading loosely typed TOML. It gives strict TOML with the same line numbers, each key's line, and the errors."""

import re
import tomllib
from collections import Counter

import tomli

from tracker.engine import limits
from tracker.engine.message import Message, Refusal, because, excerpt
from tracker.engine.sheets.tables import KeyPath
from tracker.storage.nesting import TOO_DEEP
from tracker.storage.toml import tokens as token
from tracker.storage.toml.headers import LISTS, table_word
from tracker.storage.toml.tokens import PastLimit, Tokens, quote

MOST_FAULTS = 50
_REST_OF_LINE = re.compile(".*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_ODD_SPACE_OR_COMMENT = re.compile(r"[#＃](.*)|[^ \t\n]")


def _key_text(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else quote(key)


def _strict_gap(gap: str) -> str:
    """What lies between two statements, with TOML's own spaces and comment marks."""
    return _ODD_SPACE_OR_COMMENT.sub(lambda found: " " if found[1] is None else "#" + _CONTROL.sub(" ", found[1]), gap)


def _means_the_same(typed: str, strict: str) -> bool:
    """Whether the typed statement is already right.

    It is read with `tomllib` because tomlkit too takes only TOML 1.0.
    """
    try:
        return tomllib.loads(typed) == tomli.loads(strict)
    except tomllib.TOMLDecodeError:
        return False


class Outline:
    """Reading stops at the first limit exceeded. Lengths are limited only if `bounded`, since a history can be long."""

    def __init__(self, text: str, *, bounded: bool = True) -> None:
        self.lines: dict[KeyPath, int] = {}
        self.faults: list[tuple[int, Message]] = []
        self.whole = True
        """False if reading stopped before the end."""
        self._tokens = Tokens(text, bounded=bounded)
        self._table: KeyPath = ()
        self._sizes: Counter[KeyPath] = Counter()
        self._lists: set[KeyPath] = set()
        self._spellings: dict[tuple[KeyPath, str], str] = {}
        self._spans: list[tuple[int, int, str]] = []
        """Where each statement starts and ends, and its strict form."""
        self.strict = "".join(self._statements())

    def mended(self) -> str:
        """Strict TOML that keeps the comments and blank lines, and every statement that was strict already."""
        text, parts, done = self._tokens.text, list[str](), 0
        for start, end, strict in self._spans:
            typed = text[start:end].rstrip()
            parts += [_strict_gap(text[done:start]), typed if _means_the_same(typed, strict) else strict]
            done = start + len(typed)
        return "".join([*parts, _strict_gap(text[done:])])

    def _statements(self) -> list[str]:
        tokens, pieces, written = self._tokens, list[str](), 1
        while True:
            tokens.skip(token.BLANK)
            if tokens.at == len(tokens.text):
                return pieces
            line, start, header = tokens.line, tokens.at, tokens.take(token.OPEN_HEADER)
            try:
                piece = self._header(start) if header else self._pair(self._table, inside=False)
                self._spans.append((start, tokens.at, piece))
                if not tokens.take(token.LINE_END):
                    raise Refusal("toml-after", value=tokens.rest())
            except Refusal as refusal:
                self.faults.append((line, refusal.message))
                # After a bad header or a bad value of several lines, there is no telling what belongs where.
                if header or tokens.line > line or isinstance(refusal, PastLimit) or len(self.faults) == MOST_FAULTS:
                    self.whole = False
                    return pieces
                tokens.skip(_REST_OF_LINE)
            else:
                pieces.append("\n" * max(line - written, 1 if pieces else 0) + piece)
                written += pieces[-1].count("\n")

    def _note(self, path: KeyPath) -> None:
        if path in self.lines:
            return
        if len(path) > limits.NESTING + 1:
            raise PastLimit(TOO_DEEP)
        self.lines[path] = self._tokens.line
        self._sizes[path[:-1]] += 1
        if len(path) == 2 and table_word(str(path[0])) == "combatant":
            if self._sizes[path[:-1]] > limits.COMBATANTS:
                raise PastLimit(limits.TOO_MANY)
        elif self._tokens.bounded and self._sizes[path[:-1]] > limits.LIST_LENGTH:
            raise PastLimit("long-list", most=limits.LIST_LENGTH)

    def _keys(self) -> list[str]:
        keys = [self._tokens.key()]
        while self._tokens.take(token.DOT):
            if len(keys) > limits.NESTING:
                raise PastLimit(TOO_DEEP)
            keys.append(self._tokens.key())
        return keys

    def _header(self, start: int) -> str:
        """Read a header. It gets that table's first spelling, and `[combatant]` or `[weapon]` gets double brackets."""
        tokens = self._tokens
        double = bool(tokens.take(token.OPEN_HEADER))
        keys = self._keys()
        if not tokens.take(token.CLOSE_HEADER):
            raise Refusal("toml-header", value=excerpt(tokens.text[start : tokens.at], 40))
        tokens.take(token.CLOSE_HEADER)
        path: KeyPath = ()
        for index, typed in enumerate(keys):
            keys[index] = self._spellings.setdefault((path, table_word(typed)), typed)
            path = (*path, keys[index])
            self._note(path)
            if path in self._lists and index < len(keys) - 1:
                path = (*path, self._sizes[path] - 1)
        listed = double or table_word(keys[-1]) in LISTS
        if listed:
            self._lists.add(path)
            path = (*path, self._sizes[path])
            self._note(path)
        self._table, name = path, ".".join(map(_key_text, keys))
        return f"[[{name}]]" if listed else f"[{name}]"

    def _pair(self, table: KeyPath, *, inside: bool) -> str:
        tokens = self._tokens
        shown, keys = tokens.rest(), self._keys()
        if not tokens.take(token.EQUALS):
            raise Refusal("toml-statement", value=shown)
        if (*table, *keys) in self.lines:
            if inside:
                raise Refusal("twice", key=excerpt(keys[-1]))
            self._value((*table, *keys, tokens.at), inside=False)
            raise Refusal("toml-twice", key=excerpt(keys[-1]), line=self.lines[(*table, *keys)])
        for length in range(1, len(keys) + 1):
            self._note((*table, *keys[:length]))
        return f"{'.'.join(map(_key_text, keys))} = {self._value((*table, *keys), inside=inside)}"

    def _value(self, path: KeyPath, *, inside: bool) -> str:
        tokens = self._tokens
        if tokens.take(token.OPEN_LIST):
            return f"[{self._items(path, token.CLOSE_LIST)}]"
        if tokens.take(token.OPEN_TABLE):
            return f"{{{self._items(path, token.CLOSE_TABLE)}}}"
        return tokens.string() or tokens.bare(inside=inside)

    def _items(self, path: KeyPath, closer: re.Pattern[str]) -> str:
        tokens, items = self._tokens, list[str]()
        unclosed = because("toml-unclosed", bracket="]" if closer is token.CLOSE_LIST else "}")
        more = True
        while True:
            tokens.skip(token.BLANK)
            if tokens.take(closer):
                return ", ".join(items)
            if not more or tokens.at == len(tokens.text):
                raise Refusal(unclosed)
            if closer is token.CLOSE_LIST:
                self._note((*path, len(items)))
                items.append(self._value((*path, len(items)), inside=True))
            else:
                items.append(self._pair(path, inside=True))
            tokens.skip(token.BLANK)
            more = bool(tokens.take(token.COMMA))
