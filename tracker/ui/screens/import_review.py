"""Checking an import: what it leaves out, which field each unknown column is, and whether these are the party."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Protocol, cast

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tracker.engine.actions import Command
from tracker.engine.fields import Group, Groups, Levels, fields_of
from tracker.engine.message import Refusal, excerpt
from tracker.engine.sheets.tables import NewCombatant, importable, sheet_fields
from tracker.importers.choices import ImportChoices, ImportQuestions, MissingColumn
from tracker.importers.job import ImportedEncounter
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved
from tracker.ui.content import BLANK, DIM, fit, join, text
from tracker.ui.keys import Key
from tracker.ui.screens.dialogs.search_menus import Choice, SearchMenu
from tracker.ui.screens.listing import ListScreen
from tracker.ui.screens.reading import report_lines
from tracker.ui.session.game import Game, game_in_play
from tracker.ui.state import AppState
from tracker.ui.widgets import figures
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.lists import MarkedList
from tracker.ui.widgets.preview import Preview
from tracker.ui.widgets.sheet import sheet_lines

Read = Callable[[ImportChoices], Encounter]
Take = Callable[[Encounter, bool], object]
"""Puts an import where it is going. With True, that is in place of the one that it was given before."""
TakeBack = Callable[[], object]

_MOST_PREVIEWED = 20


def bring_in(
    state: AppState, read: Read, take: Take, *, ask_party: bool = True, take_back: TakeBack | None = None
) -> None:
    """The import is taken at once, again if the GM's answers change it, and back if they cancel. Raises `BadFile`.

    Free text, which can be misread, is shown first and taken only when the GM agrees. `take_back` is needed only
    where `take` neither adds to the session in play nor begins one.
    """
    try:
        encounter = read(ImportChoices())
    except MissingColumn as missing:
        state.open(ImportReview(state, missing, missing.questions, read, take, None))
        return
    if isinstance(encounter, ImportedEncounter) and encounter.questions and encounter.questions.confirm:
        state.open(ImportReview(state, encounter, encounter.questions, read, take, None))
        return
    if take_back is None and (game := game_in_play(state)):
        take_back = partial(_undo_to, game, len(game.session.history))
    take(encounter, False)
    review(state, encounter, read, take, ask_party=ask_party, take_back=take_back)


def review(
    state: AppState,
    encounter: Encounter,
    read: Read,
    take: Take,
    *,
    ask_party: bool = True,
    take_back: TakeBack | None = None,
) -> None:
    """For an import that has been taken. With no `take_back` it began a session, which cancelling puts in the bin.

    Without `ask_party`, that question alone does not bring up the screen.
    """
    questions = encounter.questions if isinstance(encounter, ImportedEncounter) else None
    if questions and (questions.columns or (ask_party and questions.party)):
        take_back = take_back or partial(_give_up_session, state)
        state.open(ImportReview(state, encounter, questions, read, take, take_back))
    else:
        state.tell_left_out(encounter.warnings, encounter.rules.name)


def _undo_to(game: Game, entries: int) -> None:
    """Never further, so that an import which added nobody costs no earlier step."""
    for _ in range(len(game.session.history) - entries):
        if len(game.session.history) > entries:
            game.play(Command("undo"))


class _SessionScreen(Protocol):
    """The fight's screen, which cannot be imported here since it imports this module."""

    game: Game
    go_home: Callable[[], object]


def _give_up_session(state: AppState) -> None:
    fight = cast("_SessionScreen", state.screens[0])
    path = fight.game.autosave.store.path
    state.close_all()
    try:
        if path.exists():
            saved.move_to_bin(path)
    finally:
        fight.go_home()


class ImportReview(ListScreen[str | None]):
    """Its items are the columns' labels, and None for the question of the party."""

    topic, guide = "import.title", "guide.review"

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]

    def __init__(
        self,
        state: AppState,
        first: Encounter | BadFile,
        questions: ImportQuestions,
        read: Read,
        take: Take,
        take_back: TakeBack | None,
    ):
        """`take_back` is None if the import has not been taken yet."""
        super().__init__(state)
        self.questions, self.read, self.take_import = questions, read, take
        self.rules, self.ruleset = questions.rules, questions.rules.name
        self.result, self.take_back = first, take_back
        self.choices = ImportChoices()
        self.escape_imports = take_back is not None
        """Until an answer is changed, the screen of a file that reads is only a report, which Escape closes."""

    def compose_body(self) -> ComposeResult:
        yield MarkedList(id="questions", classes="panel")
        with Horizontal(classes="" if self.questions.confirm else "with-sheets"):
            yield Lines(id="reading", classes="panel")
            if not self.questions.confirm:
                yield Preview()

    def refill(self) -> None:
        self.list_items([*([None] if self.questions.party else []), *self.questions.columns], self.index)

    def _answer(self, choices: ImportChoices) -> None:
        self.choices, self.escape_imports = choices, False
        try:
            self.result = self.read(choices)
        except BadFile as bad:
            self.result = bad
        self.refill()

    def _fields(self, column: str) -> Iterator[Choice[str]]:
        """Each place on a sheet, by the label that a heading would have for it."""
        words = self.words
        skill = self.questions.columns[column].skill
        yield Choice("", words("review.as-skill", skill=words(f"skill.{skill}")) if skill else words("review.notes"))
        for key, field in importable(sheet_fields(self.rules)).items():
            name, kind = words(f"field.{key}"), field.kind
            if key != "name":
                yield Choice(key, name, "", (key, *kind.also))
            if isinstance(kind, Levels) and not skill:
                yield Choice(f"{key}.{column}", words("review.one-of", field=name, label=excerpt(column)), "", (key,))
            for inner in importable(fields_of(kind.struct)).values() if isinstance(kind, Group | Groups) else ():
                if inner.key != "name":
                    label = f"{name} · {words(f'field.{inner.key}')}"
                    yield Choice(f"{key}.{inner.key}", label, "", (f"{key}.{inner.key}", *inner.kind.also))

    def take(self, item: str | None) -> None:
        if item is None:
            self._answer(replace(self.choices, party=not self.choices.party))
            return

        def chosen(field: str) -> None:
            fields = {label: each for label, each in (self.choices.fields | {item: field}).items() if each}
            self._answer(replace(self.choices, fields=fields))

        likely = self.choices.fields.get(item) or self.questions.columns[item].nearest
        choices = sorted(self._fields(item), key=lambda choice: choice.value != likely)
        self.state.open(SearchMenu(self.state, self.words("review.which-field", label=excerpt(item)), choices, chosen))

    def _finish(self) -> None:
        if isinstance(self.result, BadFile):
            raise Refusal("import-unsettled")
        taken = self.take_back is not None
        if not taken or self.choices != ImportChoices():
            self.take_import(self.result, taken)
        self.close()

    def _cancel(self) -> None:
        self.close()
        if self.take_back:
            self.take_back()
            self.state.notices.clear()  # What was undone is no news: to the GM it was never done.
        self.state.say(self.words("review.cancelled"))

    def press(self, key: Key) -> bool:
        report = self.query_one("#reading", Lines)
        leaving = key.name in ("escape", "backspace", "q")
        if key.name == "enter" or (leaving and self.escape_imports):
            self._finish()
        elif leaving or key.name in ("u", "ctrl+z"):
            self._cancel()
        elif key.name in ("right", "left", "tab"):
            self.take(self.current)
        elif key.name in ("y", "n") and self.questions.party:
            self._answer(replace(self.choices, party=key.name == "y"))
        elif key.name == "space":
            top = 0 if report.is_vertical_scroll_end else report.scroll_y + report.size.height
            report.scroll_to(y=top, animate=False, immediate=True)
        else:
            return super().press(key)
        return True

    def click_item(self, index: int) -> None:
        self.index = index
        self.take(self.current)

    # Drawing

    def _question(self, item: str | None) -> Content:
        if item is None:
            return text(self.words("review.party"))
        example = self.words("review.example", value=excerpt(self.questions.columns[item].example, 16))
        return join(self.words("review.column", label=excerpt(item, 24)), text(example, DIM), gap=" ")

    def line(self, item: str | None, width: int) -> Content:
        if item is None:
            answer, changed = self.words("review.yes" if self.choices.party else "review.no"), self.choices.party
        else:
            field = self.choices.fields.get(item, "")
            answer, changed = next(each.label for each in self._fields(item) if each.value == field), bool(field)
        question = fit(self._question(item), min(44, width * 3 // 5))
        return join(question, " ", text(answer, "$good" if changed else "$accent"))

    @property
    def _previewed(self) -> list[NewCombatant]:
        return self.result.newcomers[:_MOST_PREVIEWED] if isinstance(self.result, Encounter) else []

    def _sheets(self, width: int) -> list[Content]:
        lines = []
        for each in self._previewed:
            who, times = each.combatant, f" ×{each.count}" if each.count > 1 else ""
            name = text(who.name + times, f"bold {figures.side_style(who.side)}")
            lines += [name, *sheet_lines(self.words, self.rules, self.rules.fight_type(), who, width), BLANK]
        return lines

    def show(self) -> None:
        words, result = self.words, self.result
        messages = result.problems if isinstance(result, BadFile) else result.warnings
        report = self.query_one("#reading", Lines)
        if self.questions.confirm:  # The sheets matter most, so they have the whole width.
            report.set_titles(text(words("review.sheets")))
            gap = [BLANK] if messages else []
            report.show(lambda width: [*report_lines(words, messages, width), *gap, *self._sheets(width)])
            return
        report.set_titles(text(words("review.problems" if isinstance(result, BadFile) else "review.report")))
        report.show(lambda width: report_lines(words, messages, width) or [text(words("review.whole"), DIM)])
        self.query_one(Preview).show_titled(words("review.sheets"), self._sheets)

    def heading(self) -> Content:
        names = self.words.join(each.combatant.name for each in self._previewed)
        return join(super().heading(), names, gap=" · ")

    def hints(self) -> list[Content]:
        failed, report = isinstance(self.result, BadFile), self.query_one("#reading", Lines)
        more = [self.hint("space", "page")] if report.max_scroll_y else []
        ways_out = [self.hint("escape", "cancel")]
        if self.escape_imports:
            ways_out = [self.hint("escape", "import-as-is"), self.hint("u", "cancel")]
        return [*([] if failed else [self.hint("enter", "import")]), self.hint("right", "change"), *ways_out, *more]
