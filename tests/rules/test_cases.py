"""Plays the cases in `cases/`, which has a folder for each ruleset and one for what they share.

A file has an `encounter` and `[[case]]` tables, each with a `name`, a `play` script and perhaps `rules`, lines for the
encounter's `[rules]`, and `more`, tables to add to it. What follows `#=` on a line must be true after that command:

    refused, refused=KEY      it is refused (for that reason) and changes nothing; every other line must be accepted
    round=2 left.main=0       a value of the JSON state, with `none` for null or an empty list
    aya.hp=7 aya.at=3,4       a value of one combatant
    aya.is=moving,prone       exactly these conditions; `has` and `lacks` look at only those named
    aya.counters.mp=8         a key inside a key
    roll.hit=4 roll.evade@aya=3   that roll's bonus or level, or `none` if it was not made; `passed.hit=true` likewise
    "log=HIT 14 vs 12"        the English log holds this text
"""

import shlex
import tomllib
from pathlib import Path

import pytest

from tests.rules.wording import worded
from tests.support import session_from
from tracker.engine.message import Refusal
from tracker.history.session import Reply
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.play.state_json import rolls_json, state_json


def cases():
    for file in sorted(Path(__file__).with_name("cases").glob("*/*.toml")):
        document = tomllib.loads(file.read_text(encoding="utf-8"))
        for case in document["case"]:
            encounter = f"{document['encounter']}\n{case.get('more', '')}\n[rules]\n{case.get('rules', '')}"
            yield pytest.param(encounter, case["play"], id=f"{file.parent.name}/{file.stem}: {case['name']}")


def found(state, rolls, path, wanted):
    """The value at a path, written as an expectation would write it."""
    head, _, rest = path.partition(".")
    if head in ("roll", "passed"):
        key, _, who = rest.partition("@")
        roll = next((roll for roll in rolls if roll["key"] == key and who in ("", roll["who"])), {})
        return str(roll.get("bonus" if head == "roll" else "passed")).lower()
    if rest.startswith("counters."):
        return str(state["combatants"][head]["counters"][rest.removeprefix("counters.")])
    owner, _, field = path.rpartition(".")
    table = state if not owner else state["left"] if owner == "left" else state["combatants"][owner]
    if field in ("is", "has", "lacks"):
        present, named = set(table["conditions"]), set(wanted.split(",")) - {"none"}
        holds = {"is": named == present, "has": named <= present, "lacks": not named & present}[field]
        return wanted if holds else f"with {sorted(present)}"
    value = table.get(field) if field in ("at", "facing") else table[field]
    return (",".join(map(str, value)) or "none") if isinstance(value, list) else "none" if value is None else str(value)


@pytest.mark.parametrize(("encounter", "script"), cases())
def test_case(encounter, script):
    session = session_from(encounter)
    session.library = SheetSources()
    for line in script.splitlines():
        command, _, comment = line.partition("#=")
        expected = [expectation.partition("=")[::2] for expectation in shlex.split(comment)]
        before = session.fight, len(session.history)
        try:
            if (result := play_line(session, command)) is None:
                continue
        except Refusal as refusal:
            result = refusal.message
            assert {("refused", ""), ("refused", result.key.removeprefix("refuse."))} & {*expected}, (line, result)
            assert (session.fight, len(session.history)) == before, line
        else:
            assert "refused" not in dict(expected), line
        english, state = worded(session.rules, result), state_json(session.rules, session.fight)
        rolls = rolls_json(result) if isinstance(result, Reply) else []
        for path, wanted in expected:
            if path == "log":
                assert wanted in english, line
            elif path != "refused":
                assert f"{path}={found(state, rolls, path, wanted)}" == f"{path}={wanted}", line
