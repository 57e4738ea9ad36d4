"""The program's calls and their options."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tracker import __version__
from tracker import rules as rulesets
from tracker.engine.message import Refusal
from tracker.engine.words import fold, read_whole
from tracker.history.session import DiceMode
from tracker.storage.settings import load_settings
from tracker.text.terminal import columns
from tracker.text.wording import LANGUAGES, Words, system_language

CALLS = {
    "app": ("screens", "app"),
    "run": ("run", "run"),
    "show": ("inspection", "show"),
    "check": ("inspection", "check"),
    "odds": ("forecasts", "odds"),
    "sim": ("forecasts", "sim"),
    "watch": ("watching", "watch"),
    "export": ("exporting", "export"),
    "import": ("importing", "import_files"),
    "recover": ("inspection", "recover"),
}
"""Each call's module and function."""

MOST_FIGHTS = 1_000_000
_WITH_VALUE = ("--seed", "--lang", "--dice", "--theme", "--save")


class _RulesetNames:
    """The choices of `--ruleset`. Finding the installed ones is slow, so it waits until the option is used."""

    def __iter__(self) -> Iterator[str]:
        return map(fold, rulesets.names())


def _whole(words: Words, least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return read_whole(text, least, most)
        except Refusal as refusal:
            raise ArgumentTypeError(words.say(refusal.message)) from None

    return read


def _language(argv: Sequence[str]) -> str:
    early = ArgumentParser(prog="tracker", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", type=fold, choices=LANGUAGES)
    return early.parse_known_args(argv)[0].lang or load_settings().lang or system_language()


def _call(argv: Sequence[str]) -> tuple[str, list[str]]:
    """The call, which may come after options, and the other arguments."""
    for index, argument in enumerate(argv):
        if not argument.startswith("-") and (index == 0 or argv[index - 1] not in _WITH_VALUE):
            if argument in CALLS and argument != "app":
                return argument, [*argv[:index], *argv[index + 1 :]]
            break
    return "app", list(argv)


def parse(argv: Sequence[str]) -> Namespace:
    call, rest = _call(argv)
    words = Words(_language(argv), app=False)
    calls = columns([[f"  tracker {name}", words(f"call.{name}")] for name in CALLS if name != "app"])
    parser = ArgumentParser(
        prog="tracker" if call == "app" else f"tracker {call}",
        description=words(f"call.{call}"),
        epilog="\n".join([words("option.calls"), *calls]) if call == "app" else None,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )

    def add(calls: str, *names: str, **settings: object) -> None:
        """An argument of the calls that are named."""
        if call in calls.split():
            help = words(f"option.{names[-1].strip('-')}")
            parser.add_argument(*names, **{"help": help, **settings})  # type: ignore[arg-type]

    add("app", "file", metavar="FILE", type=Path, nargs="?")
    add("run show odds sim", "file", metavar="FILE", type=Path)
    add("check import", "files", metavar="FILE", type=Path, nargs="+")
    add("watch export recover", "session", metavar="SESSION", type=Path, nargs="?")
    add("odds", "command", metavar="COMMAND", nargs="+")
    add("app run", "--save", metavar="OUT", type=Path)
    add("run show check odds sim", "--json", action="store_true")
    add("sim", "--fights", metavar="N", type=_whole(words, 1, MOST_FIGHTS), default=1000)
    add("sim", "--cores", metavar="N", type=_whole(words, 1, 256))
    add("watch", "--once", action="store_true")
    add("export", "--format", type=fold, choices=("md", "html", "txt"))
    add("export", "--players", action="store_true")
    add("import", "--ruleset", metavar="NAME", type=fold, choices=_RulesetNames())
    add("import", "--side", metavar="SIDE")
    add("import", "--pc", action="store_true")
    add("export import", "-o", "--output", metavar="OUT", type=Path)
    add("app run export import", "--force", action="store_true")

    def everywhere(calls: str, name: str, **settings: object) -> None:
        """An option that every call takes, so that a wrapper can always pass it, and that these calls use."""
        add(call, name, **settings, **({} if call in calls.split() else {"help": SUPPRESS}))

    everywhere("app run odds sim", "--seed", metavar="N", type=_whole(words, -(2**63), 2**63 - 1))
    everywhere(call, "--lang", type=fold, choices=LANGUAGES)
    everywhere("app run", "--dice", type=fold, choices=[mode.value for mode in DiceMode])
    everywhere("app watch", "--theme", metavar="NAME")
    add(call, "--version", action="version", version=f"tracker {__version__}")

    arguments = parser.parse_intermixed_args(rest)
    arguments.call, arguments.lang, arguments.parser = call, words.language, parser
    return arguments
