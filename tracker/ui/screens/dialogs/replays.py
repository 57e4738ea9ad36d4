"""Choosing a kind of replay, and where to write it."""

from functools import partial
from pathlib import Path

from tracker.export.replay import replay_text
from tracker.history.session import Session
from tracker.storage.campaign_folder import campaign_at, evening_of, is_campaign
from tracker.storage.disk.paths import free_name
from tracker.storage.disk.writing import write_atomically
from tracker.ui.screens.dialogs.basic import Menu, ask_where_to_save
from tracker.ui.state import AppState

_KINDS = [
    *((format, players) for players in (False, True) for format in ("html", "md", "txt")),
    ("chat", False),
    ("chat", True),
]


def offer_replays(state: AppState, session: Session, path: Path) -> None:
    """`path` is the session's file."""
    words, place = state.words_of(session.rules.name), evening_of(path)
    name = f"{place[0].name} {place[1]:02}" if place else session.title
    home = campaign_at(path) or Path()
    folder = home / "replays" if is_campaign(home) else home  # Text beside campaign.toml would be taken for a fight.

    def write(format: str, players: bool, out: Path) -> None:
        write_atomically(out, replay_text(session, words, format, players, path=path).encode())

    def ask(label: str, format: str, players: bool) -> None:
        stem = f"{name} {'players' if players else 'replay'}"
        suggested = (
            free_name(folder, f"{stem} chat", ".txt") if format == "chat" else free_name(folder, stem, f".{format}")
        )
        ask_where_to_save(state, label, suggested, partial(write, format, players))

    options = []
    for format, players in _KINDS:
        label = words("menu.export-players" if players else "menu.export-gm", format=words(f"menu.{format}"))
        options.append((label, partial(ask, label, format, players)))
    title = [words("command.export"), *([words("campaign.evening", n=place[1])] if place else [])]
    state.open(Menu(state, " · ".join(title), options))
