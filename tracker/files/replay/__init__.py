"""The replay: a session round by round, as Markdown, plain text or one HTML page."""

from tracker.engine.session import Session
from tracker.files.replay.markdown import markdown
from tracker.files.replay.page import page
from tracker.files.replay.plain import plain
from tracker.files.replay.sources import players_source, whole_source
from tracker.files.replay.story import story
from tracker.text.words import Words

FORMATS = {"md": markdown, "txt": plain, "html": page}


def replay_text(session: Session, words: Words, format: str, players: bool = False) -> str:
    """`format` is one of `FORMATS`. With `players`, the replay holds only what they may know."""
    words = words.of(session.rules.name)
    source = players_source(session) if players else whole_source(session)
    return FORMATS[format](words, story(words, session.rules, source))
