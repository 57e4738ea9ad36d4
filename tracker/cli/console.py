"""Printing to standard output and standard error: in UTF-8, in the GM's language, and with no control characters."""

import io
import json
import sys
from collections.abc import Iterable

from tracker.engine.message import Message, Refusal
from tracker.engine.words import escaped
from tracker.storage.errors import BadFile
from tracker.text.terminal import inert
from tracker.text.wording import Words

_UNESCAPED = "[\x7f-\x9f\u2028\u2029\ud800-\udfff]"


def write_utf8() -> None:
    """Write UTF-8 whatever the locale is. On Windows a pipe would otherwise take only the local code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


class Console:
    def __init__(self, language: str) -> None:
        self.words = Words(language, app=False)

    def lines(self, lines: Iterable[str]) -> None:
        self.document("".join(f"{inert(line)}\n" for line in lines))

    def document(self, text: str) -> None:
        """Print text as it is. The caller must already have escaped any control characters in users' text."""
        sys.stdout.write(text)
        sys.stdout.flush()

    def json(self, value: object) -> None:
        text = json.dumps(value, ensure_ascii=False)
        self.document(escaped(_UNESCAPED, text) + "\n")

    def warn(self, *messages: Message) -> None:
        for message in messages:
            print(inert(self.words.say(message)), file=sys.stderr, flush=True)

    def problems(self, refusal: Refusal) -> list[str]:
        if isinstance(refusal, BadFile):
            return [*map(self.words.of(refusal.ruleset or self.words.ruleset).say, refusal.problems)]
        return [self.words.say(refusal.message)]

    def refuse(self, refusal: Refusal) -> None:
        for problem in self.problems(refusal):
            print(inert(problem), file=sys.stderr, flush=True)
