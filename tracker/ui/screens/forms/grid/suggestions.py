"""The library's sheets that match a name being typed in the grid."""

from textual.content import Content

from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table
from tracker.storage.library import Library
from tracker.text.wording import Words
from tracker.ui.content import CHOSEN, DIM, KEY, flow, join, link, text
from tracker.ui.screens.forms.cells import matching
from tracker.ui.state import AppState


def naming_key(words: Words, sentence: str, key: str) -> Content:
    """One of the catalogue's sentences, with the key in it standing out."""
    before, _, after = words(sentence, key=key).partition(key)
    return join(before, text(key, KEY), after)


class Suggestions:
    def __init__(self, state: AppState, rules: AnyRuleset) -> None:
        library = Library(state.words.language)
        self._sheets = library.sheets(rules)
        self.listed = library.sheets(rules, every_language=False)
        """Those to browse: the stock sheets come in the GM's language alone."""
        state.warn(*library.take_warnings())
        self.found: list[Table] = []
        self.index = 0

    def offer(self, sheets: list[Table]) -> None:
        """Ahead of the library's."""
        self._sheets, self.listed = [*sheets, *self._sheets], [*sheets, *self.listed]

    def look_for(self, typed: str) -> None:
        self.found = matching(self._sheets, typed) if typed.strip() else []
        self.index %= max(1, len(self.found))

    @property
    def chosen(self) -> Table | None:
        return self.found[self.index] if self.found else None

    def lines(self, words: Words, width: int) -> list[Content]:
        start = max(0, self.index - 3)
        names = (
            link(text(f" {sheet['name']} ", CHOSEN if n == self.index else DIM), "suggestion", n)
            for n, sheet in enumerate(self.found[start : start + 12], start)
        )
        how = naming_key(words, "grid.from-library-several" if len(self.found) > 1 else "grid.from-library", "→")
        return flow([how, *names], width, " ")
