"""`tracker odds`."""

from argparse import Namespace

from tracker.cli.console import Console
from tracker.cli.loading import as_session
from tracker.commands import grammar
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.forecast.odds import odds as odds_of
from tracker.history.session import Session
from tracker.play.campaigns.checking import problems_at
from tracker.play.dispatch import play
from tracker.play.opening import opened
from tracker.storage.errors import blaming
from tracker.text import forecasts


def odds(arguments: Namespace, console: Console) -> int:
    console.warn(*problems_at(arguments.file))
    found = opened(arguments.file)
    session = as_session(found, arguments, console)
    words = arguments.command
    with blaming(arguments.file):
        if (command := grammar.parse(session.rules, " ".join(words), session.fight)) is None:
            raise Refusal("no-command")
        action = session.rules.actions[command.verb]
        if not isinstance(found, Session) and Phase.FIGHT in action.phases:
            play(session, Command("start"))
        result = odds_of(session.rules, session.fight, command)
    if arguments.json:
        console.json(forecasts.odds_json(result, action.damaging))
    else:
        console.lines(forecasts.odds_lines(console.words, session.fight, result, action.damaging))
    return 0
