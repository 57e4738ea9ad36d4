"""A framed panel beside a list or a form, which shows more about what is selected."""

from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant
from tracker.text.wording import Words
from tracker.ui.content import text
from tracker.ui.widgets.lines import Draw, Lines
from tracker.ui.widgets.sheet import sheet_lines


class Preview(Lines):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._sheet: object = None

    def show_titled(self, title: str, draw: Draw) -> None:
        self._sheet = None
        self.set_titles(text(title))
        self.show(draw)

    def show_sheet(self, words: Words, rules: AnyRuleset, combatant: AnyCombatant | None) -> None:
        """As the fight will show it."""
        if combatant is None:
            self.show_titled("", lambda width: [])
        elif self._sheet != (words, combatant):
            self.show_titled(combatant.name, lambda w: sheet_lines(words, rules, rules.fight_type(), combatant, w))
            self._sheet = words, combatant
