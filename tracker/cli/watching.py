"""`tracker watch`."""

from argparse import Namespace

from tracker.cli.console import Console
from tracker.cli.loading import session_of
from tracker.cli.screens import need_terminal, run_on_terminal
from tracker.play.campaigns.checking import problems_at
from tracker.play.players.started import last_started
from tracker.storage.campaign_folder import CAMPAIGN_FILE, latest_file
from tracker.storage.sessions import saved


def watch(arguments: Namespace, console: Console) -> int:
    if arguments.once:
        from tracker.play.players.public import public
        from tracker.text.players import LOG_ENTRIES, view_lines

        session = session_of(arguments.session or last_started(), arguments, console)
        console.lines(view_lines(console.words, session.rules, public(session, LOG_ENTRIES)))
        return 0
    from tracker.ui.screens.watch import WatchScreen
    from tracker.ui.state import AppState

    if arguments.session:
        console.warn(*problems_at(arguments.session))
        if (file := latest_file(arguments.session)) != arguments.session / CAMPAIGN_FILE:
            saved.load(file)
    need_terminal()
    state = AppState(arguments.lang, arguments.theme, only_reads=True)
    state.open(WatchScreen(state, arguments.session))
    return run_on_terminal(state, console)
