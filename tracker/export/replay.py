"""The replay: a session round by round, as Markdown, plain text or one HTML page."""

from tracker.export.html_page import page
from tracker.export.markdown import markdown
from tracker.export.plain_text import plain
from tracker.export.sources import players_source, whole_source
from tracker.export.story import story
from tracker.history.session import Session
from tracker.text.wording import Words

FORMATS = {"md": markdown, "txt": plain, "html": page}


def replay_text(session: Session, words: Words, format: str, players: bool = False) -> str:
    """`format` is one of `FORMATS`. With `players`, the replay holds only what they may know."""
    words = words.of(session.rules.name)
    source = players_source(session) if players else whole_source(session)
    return FORMATS[format](words, story(words, session.rules, source))
