"""The program's subcommands. A new one needs a row here, its function, and `subcommand.NAME` in `program.toml`."""

from argparse import Namespace
from importlib import import_module

from msgspec import Struct

from tracker.cli.console import Console


class Subcommand(Struct, frozen=True):
    module: str
    """A module of `tracker.cli`. It is imported only when the subcommand runs, so that the others start quickly."""
    function: str
    """It takes the parsed arguments and the console, and returns the exit status."""
    arguments: tuple[str, ...]
    """What it takes besides `--lang` and `--version`. `arguments.py` defines each."""

    def run(self, arguments: Namespace, console: Console) -> int:
        status: int = getattr(import_module(f"tracker.cli.{self.module}"), self.function)(arguments, console)
        return status


APP = "app"
"""What runs when no subcommand is named. It cannot be typed: `tracker app` opens a file called "app"."""

SUBCOMMANDS = {
    APP: Subcommand("screens", "app", ("[FILE]", "--save", "--force", "--seed", "--dice", "--theme")),
    "run": Subcommand("run", "run", ("FILE", "--save", "--json", "--force", "--seed", "--dice")),
    "show": Subcommand("showing", "show", ("FILE", "--json")),
    "check": Subcommand("inspection", "check", ("FILE...", "--json")),
    "odds": Subcommand("odds", "odds", ("FILE", "COMMAND...", "--json", "--seed")),
    "sim": Subcommand(
        "simulating",
        "sim",
        ("FILE", "--json", "--fights", "--party", "--vary", "--most", "--spread", "--cores", "--seed"),
    ),
    "watch": Subcommand("watching", "watch", ("[SESSION]", "--once", "--theme")),
    "export": Subcommand(
        "exporting", "export", ("[SESSION]", "--format", "--evening", "--fight", "--players", "--output", "--force")
    ),
    "import": Subcommand(
        "importing", "import_files", ("FILE...", "--ruleset", "--side", "--pc", "--output", "--force")
    ),
    "recover": Subcommand("inspection", "recover", ("[SESSION]",)),
}
