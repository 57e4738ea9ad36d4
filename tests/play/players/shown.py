"""What is put in front of the players."""

import msgspec

from tracker.export.replay import FORMATS, replay_text
from tracker.play.players.public import public
from tracker.text.log import tell
from tracker.text.players import view_lines
from tracker.text.wording import LANGUAGES, Words


def printed(session):
    texts = []
    for language in LANGUAGES:
        words = Words(language, session.rules.name)
        texts += view_lines(words, session.rules, public(session))
        texts += [replay_text(session, words, format, players=True) for format in FORMATS]
    return texts


def outputs(session):
    return [msgspec.json.encode(public(session)).decode(), *printed(session)]


def log(session, last=None):
    worded = (tell(Words("en", session.rules.name), session.rules, entry) for entry in public(session, last).log)
    return [line for each in worded for line in (each.text, *each.details, *(text for _, text in each.then)) if line]
