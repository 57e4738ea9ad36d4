"""`tracker odds` and `tracker sim`."""

import sys
from argparse import Namespace

from tracker.cli.console import Console
from tracker.cli.loading import as_session, session_of
from tracker.commands import grammar
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.forecast.odds import odds as odds_of
from tracker.forecast.simulation import simulate
from tracker.history.session import Session
from tracker.play.dispatch import play
from tracker.play.opening import opened
from tracker.storage.errors import bad_file
from tracker.text import forecasts


def odds(arguments: Namespace, console: Console) -> int:
    found = opened(arguments.file)
    session = as_session(found, arguments, console)
    words = arguments.command
    try:
        if (command := grammar.parse(session.rules, " ".join(words), session.fight)) is None:
            raise Refusal("no-command")
        action = session.rules.actions[command.verb]
        if not isinstance(found, Session) and Phase.FIGHT in action.phases:
            play(session, Command("start"))
        result = odds_of(session.rules, session.fight, command)
    except Refusal as refusal:
        raise bad_file(arguments.file, refusal.message) from None
    if arguments.json:
        console.json(forecasts.odds_json(result, action.damaging))
    else:
        console.lines(forecasts.odds_lines(console.words, session.fight, result, action.damaging))
    return 0


def sim(arguments: Namespace, console: Console) -> int:
    session = session_of(arguments.file, arguments, console)
    words, fight, shows_progress = console.words, session.fight, sys.stderr.isatty()
    try:
        for tally in simulate(session.rules, fight, arguments.fights, session.seed, arguments.cores):
            if shows_progress:
                progress = (
                    f"{forecasts.bar(tally.fights / arguments.fights, 30):░<30} {tally.fights}/{arguments.fights}"
                )
                print(progress, end="\r", file=sys.stderr, flush=True)
    except Refusal as refusal:
        raise bad_file(arguments.file, refusal.message) from None
    finally:
        if shows_progress:
            print(" " * 50, end="\r", file=sys.stderr, flush=True)
    if arguments.json:
        console.json(forecasts.tally_json(fight, tally))
        return 0
    console.lines(
        [words("sim.heading", n=tally.fights), *forecasts.outcome_lines(words, fight, tally), words("sim.margin")]
    )
    console.lines(["", *forecasts.rounds_lines(words, tally), "", *forecasts.combatant_lines(words, fight, tally)])
    console.lines(["", *forecasts.left_out_lines(words, session.rules, fight)])
    return 0
