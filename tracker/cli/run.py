"""`tracker run`: commands on standard input, the log on standard output."""

import sys
from argparse import Namespace
from contextlib import closing, nullcontext
from io import BufferedReader
from typing import cast

from tracker.cli.console import Console
from tracker.cli.loading import as_session
from tracker.engine.message import Refusal, say
from tracker.history.session import Session
from tracker.play.campaigns import checking, evenings
from tracker.play.controller import Controller
from tracker.play.opening import is_on_disk, new_store, open_to_save, opened
from tracker.play.sheet_sources import SheetSources
from tracker.play.state_json import rolls_json, state_json
from tracker.storage.campaign_folder import campaign_at, is_campaign
from tracker.storage.disk.paths import same_file
from tracker.storage.encodings.decoding import script_lines
from tracker.storage.encounters import Encounter
from tracker.storage.sessions import elsewhere
from tracker.storage.sessions.rescue import RescueCopy
from tracker.storage.sessions.store import Displaced, Store
from tracker.text.log import reply_lines


def run(arguments: Namespace, console: Console) -> int:
    file = arguments.file
    found, store, on_disk = _open(arguments, console)
    with store or nullcontext():
        session = as_session(found, arguments, console)
        if store:
            if not on_disk:
                store.save(session)
            elsewhere.remember(store.path)
        # Unlike the app, make no roll such as `recover` automatically: each line of a script is one command.
        controller = Controller(
            session, SheetSources(arguments.lang, file.parent, campaign_at(file)), opens_turns=False
        )
        return _play(controller, store, arguments.json, console)


def _open(arguments: Namespace, console: Console) -> tuple[Session | Encounter, Store | None, bool]:
    """What to play, where it is saved, and whether it is there already."""
    file, out, options = arguments.file, arguments.save, (arguments.seed, arguments.dice)
    if is_campaign(file):
        if out and same_file(file, out):
            evening, store = evenings.open_evening(file, *options)
            console.warn(*evening.notes)
            return evening.session, store, True
        evening = evenings.evening_to_play(file)
        console.warn(*evening.notes)
        return evening.session, new_store(out, force=arguments.force) if out else None, False
    console.warn(*checking.problems_at(file), *(checking.not_the_latest(file) if out else ()))
    if not out:
        return opened(file), None, False
    found, store = open_to_save(file, lambda _: out, force=arguments.force)
    return found, store, is_on_disk(found, file, store, *options)


def _save(store: Store, session: Session) -> None:
    """A failure ends the run. If another program moved or changed the file, a rescue copy is saved first."""
    try:
        store.save(session)
    except Displaced as displaced:
        with closing(RescueCopy(store.path)) as rescue:
            if copy := rescue.save(session, displaced):
                displaced.problems.append(say("backup.rescued", file=str(copy)))
        raise


def _play(controller: Controller, store: Store | None, as_json: bool, console: Console) -> int:
    session, status = controller.session, 0
    lines = script_lines(cast(BufferedReader, sys.stdin.buffer)) if sys.stdin else ()
    for number, line in enumerate(lines, 1):
        try:
            if isinstance(line, Refusal):
                raise line
            if (reply := controller.play_line(line)) is None:
                continue
        except Refusal as refusal:
            status, problems = 1, console.problems(refusal)
            console.warn(
                *controller.take_warnings(), *(say("run.refused", n=number, cause=cause) for cause in problems)
            )
            result = {"ok": False, "error": "\n".join(problems)}
        else:
            if store:
                _save(store, session)  # Save first, so that a script that has a reply knows it is on disk.
            log = reply_lines(console.words, session.rules, reply)
            console.warn(*controller.take_warnings())
            result = {"ok": True, "log": log, "rolls": rolls_json(reply)}
            if not as_json:
                console.lines(log)
        if as_json:
            console.json(result | {"state": state_json(session.rules, session.fight)})
    return status
