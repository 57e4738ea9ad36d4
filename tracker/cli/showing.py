"""`tracker show`."""

from argparse import Namespace

from tracker.cli.console import Console
from tracker.cli.loading import session_of
from tracker.play.state_json import state_json
from tracker.text.state import state_lines


def show(arguments: Namespace, console: Console) -> int:
    session = session_of(arguments.file, arguments, console)
    if arguments.json:
        console.json(state_json(session.rules, session.fight))
    else:
        console.lines(state_lines(console.words, session))
    return 0
