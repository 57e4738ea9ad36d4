"""What the tracker is measured against: `empty`, an empty Textual app, and `panels`, three that repaint on a key."""

import sys

from textual.app import App
from textual.widgets import Static


class Empty(App):
    def compose(self):
        yield Static("ready")


class Panels(App):
    CSS = "Screen { layout: horizontal; } Static { width: 1fr; height: 100%; border: round white; }"
    presses = 0

    def compose(self):
        for _ in range(3):
            yield Static("ready")

    def on_key(self):
        self.presses += 1
        for panel in self.query(Static):
            panel.update(f"key {self.presses}", layout=False)


if __name__ == "__main__":
    {"empty": Empty, "panels": Panels}[sys.argv[1]]().run()
