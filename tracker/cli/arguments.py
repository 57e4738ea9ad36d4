"""Parsing the program's arguments, with one `argparse` subparser for each row of `subcommands.py`."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from tracker import __version__
from tracker import rules as rulesets
from tracker.cli.subcommands import APP, SUBCOMMANDS, Subcommand
from tracker.cli.worded_parser import WordedParser
from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.engine.words import fold, read_whole
from tracker.history.session import DiceMode
from tracker.storage.settings import load_settings
from tracker.text.terminal import columns
from tracker.text.wording import LANGUAGES, Words, system_language

MOST_FIGHTS = 1_000_000

_SHOWN_EVERYWHERE = ("--lang", "--version")
_ACCEPTED_EVERYWHERE = ("--seed", "--dice", "--theme")
"""A wrapper script can always pass these. A subcommand that has no use for one leaves it out of its help."""
_VALUE_BEFORE_SUBCOMMAND = ("--lang", "--save", *_ACCEPTED_EVERYWHERE)
"""The options whose value can come before the subcommand, as in `tracker --lang ja show`."""


def parse(argv: Sequence[str]) -> Namespace:
    """The result also has `subcommand`, `lang`, and the `parser` with which to report a wrong argument."""
    words = Words(_language(argv), app=False)
    parser = ArgumentParser(prog="tracker", add_help=False, allow_abbrev=False)
    subparsers = parser.add_subparsers(prog="tracker", parser_class=cast(Any, _SubcommandParser), required=True)
    for name, subcommand in SUBCOMMANDS.items():
        subparsers.add_parser(
            name,
            prog="tracker" if name == APP else f"tracker {name}",
            description=words(f"subcommand.{name}"),
            subcommand=subcommand,
            words=words,
        )
    arguments = parser.parse_args(_subcommand_first(argv))
    arguments.lang = words.language
    return arguments


def _language(argv: Sequence[str]) -> str:
    """The language is needed first, since the parsers' help is in it."""
    early = ArgumentParser(prog="tracker", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", type=fold, nargs="?")
    given = early.parse_known_args(argv)[0].lang
    # A wrong one is left for the subcommand's parser to refuse, in the language that there would be without it.
    return given if given in LANGUAGES else load_settings().lang or system_language()


def _subcommand_first(argv: Sequence[str]) -> list[str]:
    """`argparse` has no default subcommand, and takes a subcommand's options only after its name."""
    for index, argument in enumerate(argv):
        if not argument.startswith("-") and (index == 0 or argv[index - 1] not in _VALUE_BEFORE_SUBCOMMAND):
            if argument in SUBCOMMANDS and argument != APP:
                return [argument, *argv[:index], *argv[index + 1 :]]
            break
    return [APP, *argv]


class _SubcommandParser:
    """Stands in for a subcommand's parser until it is chosen, since building all of them would slow every start.

    `argparse` calls only `parse_known_args` on it. Unlike a plain subparser, it allows options among the files.
    """

    def __init__(self, *, subcommand: Subcommand, words: Words, **settings: Any) -> None:
        self._subcommand, self._words, self._settings = subcommand, words, settings

    def parse_known_args(self, args: Sequence[str], namespace: Namespace | None) -> tuple[Namespace, list[str]]:
        return self._build().parse_intermixed_args(args, namespace), []

    def _build(self) -> ArgumentParser:
        parser = WordedParser(self._words, **self._settings)
        parser.set_defaults(subcommand=self._subcommand, parser=parser)
        words, shown = self._words, (*self._subcommand.arguments, *_SHOWN_EVERYWHERE)
        for key, (names, settings) in _definitions(words).items():
            if key in shown:
                group = parser.options if names[0].startswith("-") else parser.positionals
                group.add_argument(*names, help=words(f"option.{names[-1].lstrip('-')}"), **settings)
            elif key in _ACCEPTED_EVERYWHERE:
                parser.options.add_argument(*names, help=SUPPRESS, **settings)
        if self._subcommand is SUBCOMMANDS[APP]:
            rows = [[f"  tracker {name}", words(f"subcommand.{name}")] for name in SUBCOMMANDS if name != APP]
            parser.epilog = "\n".join([words("option.subcommands"), *columns(rows)])
        return parser


def _definitions(words: Words) -> dict[str, tuple[tuple[str, ...], dict[str, Any]]]:
    """The names and settings for `add_argument`, in the order of the help. The help text is `option.NAME`."""

    def define(*names: str, **settings: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
        return names, settings

    options = [
        define("--save", metavar="OUT", type=Path),
        define("--json", action="store_true"),
        define("--fights", metavar="N", type=_whole_number(words, 1, MOST_FIGHTS), default=1000),
        define("--party", metavar="DIR_OR_SESSION", type=Path),
        define("--vary", metavar="NAME"),
        define("--most", metavar="N", type=_whole_number(words, 1, limits.COMBATANTS)),
        define("--spread", action="store_true"),
        define("--cores", metavar="N", type=_whole_number(words, 1, 256)),
        define("--once", action="store_true"),
        define("--format", type=fold, choices=("md", "html", "txt", "chat")),
        define("--evening", metavar="N", type=_whole_number(words, 1, limits.NUMBER)),
        define("--fight", metavar="N", type=_whole_number(words, 1, limits.NUMBER)),
        define("--players", action="store_true"),
        define("--ruleset", metavar="NAME", type=fold, choices=_RulesetNames()),
        define("--side", metavar="SIDE"),
        define("--pc", action="store_true"),
        define("-o", "--output", metavar="OUT", type=Path),
        define("--force", action="store_true"),
        define("--seed", metavar="N", type=_whole_number(words, -(2**63), 2**63 - 1)),
        define("--lang", type=fold, choices=LANGUAGES),
        define("--dice", type=fold, choices=[mode.value for mode in DiceMode]),
        define("--theme", metavar="NAME"),
        define("--version", action="version", version=f"tracker {__version__}"),
    ]
    return {
        "FILE": define("file", metavar="FILE", type=Path),
        "[FILE]": define("file", metavar="FILE", type=Path, nargs="?"),
        "FILE...": define("files", metavar="FILE", type=Path, nargs="+"),
        "[SESSION]": define("session", metavar="SESSION", type=Path, nargs="?"),
        "COMMAND...": define("command", metavar="COMMAND", nargs="+"),
        **{names[-1]: (names, settings) for names, settings in options},
    }


class _RulesetNames:
    """The choices of `--ruleset`. Finding the installed ones is slow, so it waits until the option is used."""

    def __iter__(self) -> Iterator[str]:
        return map(fold, rulesets.names())


def _whole_number(words: Words, least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return read_whole(text, least, most)
        except Refusal as refusal:
            raise ArgumentTypeError(words.say(refusal.message)) from None

    return read
