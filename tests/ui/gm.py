"""A GM at the desk, with no terminal in between."""

import re

from rich.cells import cell_len

from tests.support import ROOT
from tracker.play.state_json import state_json
from tracker.ui.desk import Desk
from tracker.ui.keys import key_from
from tracker.ui.opening import Opener

EXAMPLES = ROOT / "saves"


def keys_in(text):
    """`a4<space>` is three keys. A space is a space too."""
    return [
        name or ("space" if character == " " else character)
        for name, character in re.findall(r"<([a-z0-9+]{2,})>|(.)", text)
    ]


class GM:
    def __init__(self, file=None, *, language="en", seed=1, dice=None, theme=None, save=None):
        self.desk = Desk(language, theme)
        opener = Opener(self.desk, seed, dice)
        if file is None:
            opener.home()
        else:
            opener.open(EXAMPLES / f"{file}.toml" if isinstance(file, str) else file, save)

    def press(self, text):
        for name in keys_in(text):
            self.desk.press(key_from(name))
            assert not self.desk.parting, f"a fault after {name}"
        return self

    def command(self, line):
        return self.press(f":{line}<enter>")

    def lines(self, width=80, height=24):
        """As painted once the odds are in. Every line is exactly as wide as the window."""
        lines = self.desk.draw(width, height)
        while self.desk.work():
            lines = self.desk.draw(width, height)
        assert [cell_len("".join(span.text for span in line)) for line in lines] == [width] * height
        return lines

    def screen(self, width=80, height=24):
        return "\n".join("".join(span.text for span in line) for line in self.lines(width, height))

    def sees(self, text, width=80, height=24):
        return text in self.screen(width, height)

    def click(self, text, width=80, height=24):
        """On the last thing on screen that has the text."""
        spans = [span for line in self.lines(width, height) for span in line if text in span.text and span.click]
        self.desk.attempt(spans[-1].click)
        return self

    @property
    def game(self):
        return next(page.game for page in self.desk.pages if hasattr(page, "game"))

    @property
    def session(self):
        return self.game.session

    @property
    def state(self):
        return state_json(self.session.rules, self.session.fight)

    @property
    def verbs(self):
        return [entry.verb for entry in self.session.history]

    @property
    def asked(self):
        return self.game.dialogue.open and self.game.dialogue.open.asked.key

    @property
    def notice(self):
        return " ".join(text for text, _ in self.desk.notices)

    def __getitem__(self, id):
        return self.session.fight.combatants[id]

    def close(self):
        """Quit, and give the session's file."""
        path = self.game.autosave.store.path
        self.desk.close_all()
        return path
