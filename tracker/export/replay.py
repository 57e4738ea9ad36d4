"""The replay: a session round by round, as Markdown, plain text, text for a chat, or one HTML page."""

from pathlib import Path

from tracker.export.chat import chat
from tracker.export.html_page import page
from tracker.export.markdown import markdown
from tracker.export.plain_text import plain
from tracker.export.sources import players_source, whole_source
from tracker.export.story import story
from tracker.history.session import Session
from tracker.storage.campaign_folder import evening_of
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.errors import BadFile
from tracker.text.wording import Words

FORMATS = {"md": markdown, "txt": plain, "html": page, "chat": chat}


def replay_text(
    session: Session,
    words: Words,
    format: str,
    players: bool = False,
    *,
    fight: int | None = None,
    path: Path | None = None,
) -> str:
    """`format` is one of `FORMATS`. With `players`, the replay holds only what they may know.

    `fight` picks one fight, from 1, and is refused if there is none such. `path` is the session's file. If that is a
    campaign's evening, the replay is named after the campaign and the evening.
    """
    words = words.of(session.rules.name)
    source = players_source(session) if players else whole_source(session)
    return FORMATS[format](words, story(words, session.rules, source, fight, _evening_name(words, path)))


def _evening_name(words: Words, path: Path | None) -> str:
    if not (place := evening_of(path) if path else None):
        return ""
    folder, number = place
    try:
        title = read_campaign(folder).title
    except BadFile:  # An evening stands alone, and its replay needs nothing else.
        title = ""
    return f"{title or folder.name} · {words('campaign.evening', n=number)}"
