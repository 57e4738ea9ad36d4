"""`tracker show`, `check` and `recover`."""

from argparse import Namespace

from tracker.cli.console import Console
from tracker.cli.loading import session_of
from tracker.engine.message import Refusal, because
from tracker.history.session import Session
from tracker.play.opening import opened
from tracker.play.players.public import giveaways
from tracker.play.state_json import state_json
from tracker.storage.errors import BadFile, bad_file, located
from tracker.text.state import state_lines


def show(arguments: Namespace, console: Console) -> int:
    session = session_of(arguments.file, arguments, console)
    if arguments.json:
        console.json(state_json(session.rules, session.fight))
    else:
        console.lines(state_lines(console.words, session))
    return 0


def check(arguments: Namespace, console: Console) -> int:
    status = 0
    for file in arguments.files:
        problems: list[str] = []
        try:
            found = opened(file, whole=True)
            fight = found.fight if isinstance(found, Session) else found.fight()
            warnings = giveaways(fight) if isinstance(found, Session) else [*found.warnings, *giveaways(fight)]
            console.warn(*(located(file, warning) for warning in warnings))
            kind = "check.session" if isinstance(found, Session) else "check.encounter"
            if not arguments.json:
                console.lines([console.words(kind, file=str(file), ruleset=found.rules.name, n=len(fight.combatants))])
        except Refusal as refusal:
            status, problems = 1, console.problems(refusal)
            console.refuse(refusal)
        if arguments.json:
            console.json({"file": str(file), "ok": not problems, "problems": problems})
    return status


def recover(arguments: Namespace, console: Console) -> int:
    from tracker.storage.sessions import saved
    from tracker.storage.sessions.session_file import NewerFormat

    path = arguments.session or saved.last_played(with_missing=True)
    try:
        saved.load(path, whole=True)
    except BadFile as bad:
        if isinstance(bad, NewerFormat) or not (offer := saved.backup_offer(path)):
            raise
        console.lines(map(console.words.say, (offer, saved.recover(path))))
        return 0
    raise bad_file(path, because("not-damaged"))
