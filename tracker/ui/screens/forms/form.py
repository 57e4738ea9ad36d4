"""What the grid and the editors share: a cell being typed in, and not losing what was typed."""

from collections.abc import Callable
from copy import deepcopy

from msgspec.structs import replace
from textual.content import Content
from textual.widget import Widget

from tracker.engine.message import Message, Refusal, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table
from tracker.storage.disk.paths import real
from tracker.storage.unfinished import Unfinished, UnfinishedFile
from tracker.text.terminal import inert
from tracker.ui.content import BADGE, DIM, cell, fit, join, text, wrap
from tracker.ui.keys import Key
from tracker.ui.screens.base import BaseScreen
from tracker.ui.screens.dialogs.basic import UnsavedMenu
from tracker.ui.screens.forms.cells import Cell, choice_label
from tracker.ui.session.game import game_in_play
from tracker.ui.state import AppState
from tracker.ui.widgets.field import Field, TextWidget
from tracker.ui.widgets.notes import Notes

_UNDOS = 200
_LEAST_HEIGHT = 18


def value_cell(typed: str, implied: str, width: int, *, bad: bool) -> Content:
    """What an empty cell would come to is shown dimly.

    A bad value has a mark as well as a colour. It goes in front, since `2d6!` means exploding dice.
    """
    if bad:
        return fit(join(text("!", f"{BADGE} $danger"), text(cell(typed, width - 1), "$danger")), width)
    return text(cell(typed or implied, width), "" if typed else DIM)


def within(lines: list[Content], rows: int, width: int) -> list[Content]:
    """As many of the lines as there is room for. If some are left out, the last one shows it."""
    if len(lines) <= rows:
        return lines
    return [*lines[: rows - 1], fit(join(lines[rows - 1].rstrip(), "…"), width)]


FormInput = Field | Notes


class Form(BaseScreen):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide"), (160, "-widest")]

    def __init__(self, state: AppState, rules: AnyRuleset) -> None:
        super().__init__(state)
        self.rules, self.ruleset = rules, rules.name
        self.changed = False
        self.file = UnfinishedFile()
        self.editor: Form | None = None
        """One that was opened over this form. It does not keep itself: the two come back together."""
        self.keeps_itself = True
        self.game_beneath = game_in_play(state)
        self._past: list[Unfinished] = []
        self.touched = False
        """Whether the cell has been changed since the cursor came to it."""
        self._warned = False
        self._text = ""

    # What a subclass gives

    @property
    def here(self) -> tuple[Table, Cell]:
        """The cell that has the cursor, and the table that it is in."""
        raise NotImplementedError

    @property
    def input(self) -> FormInput:
        """The widget in which that cell is typed."""
        raise NotImplementedError

    def follow_focus(self, widget: Widget) -> None:
        """Move the cursor to another of the widgets, since the GM has clicked in it."""
        raise NotImplementedError

    def navigate(self, key: Key) -> bool:
        """Whether the key was one that moves the cursor, or finishes the form."""
        raise NotImplementedError

    def contents(self) -> Unfinished:
        raise NotImplementedError

    def restore(self, contents: Unfinished) -> None:
        raise NotImplementedError

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        raise NotImplementedError

    # Typing

    def prepare(self) -> None:
        self.enter_cell()

    def enter_cell(self) -> None:
        """Its text is selected, so that typing replaces it, unless a click has just put the caret there."""
        (table, here), widget = self.here, self.input
        widget.set(here.text(table, self.words), selected=True)
        self._text, self.touched = widget.value, False
        self.set_focus(widget, scroll_visible=False)

    def on_descendant_focus(self) -> None:
        if self._clicked_elsewhere():
            self.perform(self._follow_click)

    def _clicked_elsewhere(self) -> bool:
        return isinstance(self.focused, TextWidget) and self.focused is not self.input

    def _follow_click(self) -> None:
        if self.focused and self._clicked_elsewhere():
            self.follow_focus(self.focused)

    def press(self, key: Key) -> bool:
        self._follow_click()
        table, here = self.here
        if self.navigate(key):
            return True
        if key.name == "escape":
            self.before_leaving(self.close)
        elif key.name == "space" and here.kind.choices:
            self.will_change()
            here.next_choice(table, self.words)
            self.enter_cell()
        else:
            return False
        return True

    def paste(self, text: str) -> None:
        self._follow_click()
        super().paste(text)

    def edited(self, widget: Widget) -> None:
        """Every key goes straight into the table, so there is never anything left to commit."""
        if (typed := self.input.value) != self._text:
            self._text = typed
            self.will_change()
            self.put(typed)

    def put(self, typed: str) -> None:
        table, here = self.here
        here.put(table, typed, self.words)

    def will_change(self) -> None:
        """What is typed in one visit to a cell is one step to undo."""
        if not self.touched:
            self._past = [*self._past[-_UNDOS:], deepcopy(self.contents())]
        self.changed = self.touched = True

    def new_undo_step(self) -> None:
        """Call before a change that is not to be undone together with what was just typed."""
        self.enter_cell()
        self.will_change()

    def undo(self) -> None:
        if not self._past:
            raise Refusal("nothing-to-undo")
        self.restore(self._past.pop())
        self.changed = True
        self.enter_cell()

    # Leaving

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if not self.changed:
            leave()
            return

        def discard() -> None:
            self.close()
            leave()

        words = self.words
        options = [(words("menu.keep-editing"), lambda: None), (words("menu.discard"), discard)]
        self.state.open(UnsavedMenu(self.state, words("title.unsaved"), [*self.ways_to_save(leave), *options]))

    def close(self) -> None:
        """On purpose, so there is nothing to come back to. A signal calls only `release`."""
        self.changed, self.editor = False, None
        super().close()
        self._keep()

    def _keep(self) -> None:
        editor = self.editor.contents() if self.editor and self.editor.changed else None
        if self.keeps_itself and (self.changed or editor):
            session = str(real(self.game_beneath.autosave.store.path)) if self.game_beneath else ""
            self.file.save(replace(self.contents(), session=session, editor=editor))
        else:
            self.file.remove()

    def work(self) -> bool:
        self._keep()
        if self.file.failure is None or self._warned:
            return False
        self.state.warn(say("unfinished.not-kept", cause=self.file.failure))
        self._warned = True
        return True

    def release(self) -> None:
        self._keep()
        self.file.close()
        if self.file.failure:
            self.state.exit_messages.append(say("unfinished.not-kept", cause=self.file.failure))

    # Drawing

    def on_resize(self) -> None:
        self.call_after_refresh(self.state.wake)

    def shrink_to(self, lines: int) -> None:
        """In a tall window the frame is no taller than it need be, so that the explanation stays near the cursor."""
        self.query_one("#body").styles.max_height = max(_LEAST_HEIGHT, lines + 2)

    def show_cell(self, implied: str, problem: Message | None) -> None:
        if isinstance(field := self.input, Field):
            field.placeholder = inert(implied)
            field.set_class(bool(problem and field.value), "bad")

    def about_cell(self, *groups: str) -> str:
        """What the current cell is for, from the first of the catalogue's groups that says, and what it takes."""
        here, words = self.here[1], self.words
        keys = (f"{group}.{'-'.join(here.keys)}" for group in groups)
        about = next((words(key) for key in keys if words.has(key)), "")
        among = tuple(choice_label(words, word) for word in here.kind.choices)
        gap = "" if about.endswith("。") else " "
        return gap.join(filter(None, [about, words("form.choices", among=among) if among else ""]))

    def explain(self, name: str, about: str, problem: Message | None, width: int) -> list[Content]:
        """A problem comes first, unless a notice says the same."""
        said = self.words.say(problem) if problem else ""
        said = "" if any(said in notice.text for notice in self.state.notices) else said
        lines = wrap(text(f"! {said}", "bold $danger"), width, 2) if said else []
        return [*lines, *wrap(join(text(name, "$accent"), text(about, DIM), gap="  "), width)]
