"""An `argparse` parser whose own headings and errors are in the GM's language."""

import re
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from tracker.text.wording import Words, catalogue

_BLANK = re.compile(r"\\\{(\w+)\\\}")


class WordedParser(ArgumentParser):
    """`argparse` is translated only through the process's own gettext domain, so its English is reworded here."""

    def __init__(self, words: Words, **settings: Any) -> None:
        super().__init__(formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False, add_help=False, **settings)
        self.words = words
        self.positionals = self.add_argument_group(words("usage.positionals"))
        self.options = self.add_argument_group(words("usage.options"))
        self.options.add_argument("-h", "--help", action="help", help=words("option.help"))

    def format_help(self) -> str:
        return self._headed(super().format_help())

    def error(self, message: str) -> NoReturn:
        line = self.words("usage.error", program=self.prog, cause=self._reworded(message))
        self.exit(2, f"{self._headed(self.format_usage())}{line}\n")

    def _headed(self, text: str) -> str:
        """`format_usage` itself must stay English, since `argparse` cuts the heading off it by its length."""
        return text.replace("usage: ", self.words("usage.heading"), 1)

    def _reworded(self, message: str) -> str:
        """The English of each `argparse.*` entry is the pattern for one message. Any other is left as it is."""
        for key, entry in catalogue(app=False).items():
            if not key.startswith("argparse."):
                continue
            if found := re.fullmatch(_BLANK.sub(r"(?P<\1>.+?)", re.escape(entry["en"])), message, re.DOTALL):
                blanks = found.groupdict()
                if "cause" in blanks:
                    blanks["cause"] = self._reworded(blanks["cause"])
                return self.words(key, **blanks)
        return message
