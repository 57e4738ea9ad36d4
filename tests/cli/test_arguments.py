"""Which subcommand a list of arguments chooses, and what it is given."""

from pathlib import Path

import pytest

from tracker.cli.arguments import parse
from tracker.cli.subcommands import SUBCOMMANDS


@pytest.mark.parametrize(
    ("line", "subcommand", "values"),
    [
        ("", "app", {"file": None}),
        ("app", "app", {"file": Path("app")}),
        ("--save run a --seed 3", "app", {"file": Path("a"), "save": Path("run"), "seed": 3}),
        ("--lang JA --json --seed -3 show run", "show", {"file": Path("run"), "json": True, "lang": "ja", "seed": -3}),
        ("import a --pc b -o c d", "import", {"files": [Path("a"), Path("b"), Path("d")], "output": Path("c")}),
        ("odds a attack --json 3", "odds", {"command": ["attack", "3"], "json": True}),
        ("export --players a", "export", {"session": Path("a"), "players": True}),
    ],
)
def test_options_may_come_anywhere(line, subcommand, values):
    arguments = parse(line.split())
    assert arguments.subcommand is SUBCOMMANDS[subcommand]
    assert {key: getattr(arguments, key) for key in values} == values


def test_an_unknown_option_is_reported_with_the_subcommands_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        parse(["show", "a", "--fights", "3"])
    assert "usage: tracker show" in capsys.readouterr().err


@pytest.mark.parametrize("name", [name for name in SUBCOMMANDS if name != "app"])
def test_help_has_every_argument_of_a_subcommand_in_the_gms_language(capsys, name):
    with pytest.raises(SystemExit, match="0"):
        parse(["--help", "--lang", "ja", name])
    usage, description, rest = capsys.readouterr().out.split("\n\n", 2)
    assert usage.startswith(f"書式： tracker {name}") and not description.isascii()
    assert not [argument for argument in SUBCOMMANDS[name].arguments if argument.strip("[].") not in rest]
