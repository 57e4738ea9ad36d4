"""A page is one screenful. It takes each key at once, so none typed ahead can be lost or reach the wrong place."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tracker.text.wording import Words
from tracker.ui.keys import Binding, Key, key_from, key_label
from tracker.ui.lines import Line, Span, apart, block, flow, inset, span, toned

if TYPE_CHECKING:
    from tracker.ui.desk import Desk

Section = tuple[str, list[str | tuple[str, str]]]
"""A heading in the help, over paragraphs and (key, meaning) pairs."""


class Page:
    ruleset: str | None = None
    """Whose wording the page uses."""

    asks_before_leaving = False
    """Whether the page is itself the question of what to do with something unsaved."""

    def __init__(self, desk: "Desk") -> None:
        self.desk = desk

    @property
    def words(self) -> Words:
        return self.desk.words.of(self.ruleset)

    def press(self, key: Key) -> bool:
        """Whether the key was taken. One that is not goes to `bindings`."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def bindings(self) -> list[Binding]:
        return []

    def binding(self, name: str) -> Binding:
        return next(binding for binding in [*self.bindings(), *self.desk.own_bindings()] if binding.name == name)

    def paste(self, text: str) -> None:
        self.desk.say(self.words("notice.no-paste"), "warning")

    def scroll(self, down: bool) -> None:
        self.press(key_from("down" if down else "up"))

    def help(self) -> list[Section]:
        return []

    def work(self) -> bool:
        """Do a moment of whatever can wait until the screen is painted. True if anything was done."""
        return False

    def before_leaving(self, leave: Callable[[], object]) -> None:
        """TypedRoll `leave`, now or once the GM has dealt with what is unsaved."""
        leave()

    def close(self) -> None:
        """Let go of files and threads."""

    # What every page draws

    def hint(self, key: str, label: str) -> Line:
        """One of the keys that cannot be remapped, with what it does here."""
        click = partial(self.desk.press, key_from(key)) if " " not in key and key != "number" else None
        keys = self.words("hint.number") if key == "number" else "".join(map(key_label, key.split()))
        return [span(keys, "key", click), span(f" {self.words(f'hint.{label}')}", "", click)]

    def header(self, left: Sequence[Span], width: int, right: Sequence[Span] = ()) -> Line:
        return toned(apart([Span(" "), *left], [Span(" "), *right, Span(" ")], width), "bar")

    def footer(self, hints: Iterable[Line], width: int) -> list[Line]:
        """The notice, if there is one, over the keys."""
        lines = inset([*self.desk.notice_lines(width - 2), *flow(hints, width - 2)])
        return [toned(line, "bar") for line in block(lines, width, len(lines))]


def offered(binding: Binding, *, allowed: bool = True, extra: str = "") -> Line:
    """A key and what it does. One that is not allowed now is dimmed and, so as not to rely on colour, bracketed."""
    key, tones = (binding.shown_key, ("key", "")) if allowed else (f"({binding.shown_key})", ("dim", "dim"))
    parts = [span(f"{key} " * bool(binding.keys), tones[0]), span(binding.label, tones[1]), span(extra, "good")]
    return toned(parts, "", binding.run)
