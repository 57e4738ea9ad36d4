"""The fight screen. It gives each key to the prompt that is open, and each widget what it shows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from tracker.engine.message import Refusal
from tracker.engine.questions import Choice, Switch, Target, Where
from tracker.engine.state import Phase
from tracker.engine.trials import Roll
from tracker.play.dialogue import preview
from tracker.ui.content import paragraphs
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.aftermath import Aftermath
from tracker.ui.prompts.base import FightContext, Prompt
from tracker.ui.prompts.choosing import Choosing
from tracker.ui.prompts.command_line import CommandLine
from tracker.ui.prompts.house.abilities import AbilityPrompt
from tracker.ui.prompts.house.checks import SkillPrompt
from tracker.ui.prompts.house.marks import MarkPrompt, MarkRoundsPrompt
from tracker.ui.prompts.interlude import Interlude, is_between_scenes, needs_tending
from tracker.ui.prompts.log_browser import LogBrowser
from tracker.ui.prompts.questions.choices import ChoicePrompt
from tracker.ui.prompts.questions.rolls import RollPrompt
from tracker.ui.prompts.questions.squares import SquarePrompt
from tracker.ui.prompts.questions.targets import TargetPrompt
from tracker.ui.prompts.questions.typed import TypingPrompt
from tracker.ui.screens.base import BaseScreen, Section
from tracker.ui.screens.dialogs.basic import UnsavedMenu
from tracker.ui.screens.fight import file_commands
from tracker.ui.screens.fight.commands import WHILE_ASKING, as_begun, make_rule, offers, own_commands
from tracker.ui.screens.fight.header import failure_text, header
from tracker.ui.screens.fight.help import sections
from tracker.ui.screens.fight.panels import NARROW, WIDE, FightPanels
from tracker.ui.session.game import Game
from tracker.ui.session.log_search import Gists
from tracker.ui.state import AppState
from tracker.ui.widgets.bars import TitleBar
from tracker.ui.widgets.fight.action_bar import ROWS, ActionBar
from tracker.ui.widgets.lines import Lines

_PROMPTS = {Roll: RollPrompt, Target: TargetPrompt, Where: SquarePrompt, Choice: ChoicePrompt, Switch: ChoicePrompt}
_OWN_PROMPTS: dict[tuple[str, str], Callable[[FightContext], Prompt]] = {
    ("check", "skill"): SkillPrompt,
    ("use", "ability"): AbilityPrompt,
    ("mark", "mark"): MarkPrompt,
    ("mark", "rounds"): MarkRoundsPrompt,
}
"""By verb and key, the questions that have more to show than their kind has."""
_SMALLEST = 30, 8
_LEAST_FOR_PANELS = 9


def _not_now(context: FightContext) -> None:
    if isinstance(context.overlay, LogBrowser):
        raise Refusal("leave-log")
    raise Refusal("answer-first")


class FightScreen(BaseScreen):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (NARROW, "-normal"), (100, "-roomy"), (WIDE, "-wide")]

    def __init__(self, state: AppState, game: Game, go_home: Callable[[], object]) -> None:
        super().__init__(state)
        self.game, self.go_home, self.ruleset = game, go_home, game.rules.name
        self.context = FightContext(game)
        self.context.make_effect = partial(make_rule, self.context, "effect")
        self._language = ""
        self._aftermath = Aftermath(self.context)
        """It outlasts the questions that its steps ask, to keep its place in the list."""
        self._standing: tuple[object, Prompt] | None = None
        self._typing_for: Prompt | None = None

    def compose(self) -> ComposeResult:
        self.header, self.banner, self.too_small = TitleBar(), Lines(id="banner"), Lines(id="too-small")
        self.panels, self.bar = FightPanels(), ActionBar()
        yield from (self.header, self.banner, self.panels, self.bar, self.too_small)

    def prepare(self) -> None:
        self.context.field = self.bar.field
        self.settle()

    # Prompts

    @property
    def prompt(self) -> Prompt:
        if self.context.overlay:
            return self.context.overlay
        session, asked = self.game.session, self.game.controller.question
        kind: Callable[[FightContext], Prompt]
        if session.draft and asked:
            moment: object = len(session.history), session.draft.command.verb, len(session.draft.steps), asked.key
            moment = moment, isinstance(asked, Target) and asked.several  # Another weapon may have an area.
            kind = next((prompt for type, prompt in _PROMPTS.items() if isinstance(asked, type)), TypingPrompt)
            kind = _OWN_PROMPTS.get((session.draft.command.verb, asked.key), kind)
        else:
            moment = kind = Aftermath if session.fight.phase is Phase.AFTERMATH else Choosing
            if self.game.campaign and is_between_scenes(self.game):
                moment = kind = Aftermath if needs_tending(self.game) else Interlude
        if kind is Aftermath:
            return self._aftermath
        if self._standing is None or self._standing[0] != moment:
            self._standing = moment, kind(self.context)
        return self._standing[1]

    def settle(self) -> None:
        """The next key may be typed text, so the field must be ready for it before anything is painted."""
        context, field = self.context, self.bar.field
        if self._language != self.state.words.language:
            self._language = self.state.words.language
            context.offers, context.gists = offers(context), Gists(self.game)
            if isinstance(context.overlay, LogBrowser):
                context.overlay.search()
            context.commands = own_commands(context, self._open_log, self.go_home)
        prompt = self.prompt
        if prompt is self._aftermath:
            self._standing = None
            self._aftermath.follow_history()
            context.patient = prompt.pointing_at
        elif self.game.fight.phase is not Phase.AFTERMATH:
            self._aftermath.go_to(None)
        typing_for = prompt if prompt.has_field else None
        field.display = prompt.has_field
        if typing_for is not self._typing_for:
            if self._typing_for:
                self._typing_for.selection = field.selection
            self._typing_for = typing_for
            field.set(prompt.text)
            field.selection = prompt.selection or field.selection
        self.set_focus(field if typing_for else None, scroll_visible=False)

    def _open_log(self, *, searching: bool = False) -> None:
        self.context.overlay = LogBrowser(self.context, self._copy, searching=searching)

    def _copy(self, entry: str = "") -> None:
        """What the mouse has selected, or else the entry."""
        self.app.copy_to_clipboard(self.get_selected_text() or entry)
        self.state.say(self.words("notice.copied"))

    # Input

    def press(self, key: Key) -> bool:
        if key.name not in self.state.keymap.keys("language"):
            self.game.situation = None
        return self.prompt.press(key)

    def types(self, key: Key) -> bool:
        return super().types(key) and (self.prompt.takes_letters() or not key.character)

    def edited(self, widget: Widget) -> None:
        self.prompt.edited(self.bar.field.value)

    def commands(self) -> list[KeyCommand]:
        """Most wait while a question is open."""
        context = self.context
        every = [*(offer.key for offer in context.offers.values()), *context.commands.values()]
        if context.overlay or self.game.dialogue.open:
            refuse = partial(_not_now, context)
            every = [c if c.name in WHILE_ASKING else c._replace(run=refuse, usable=False) for c in every]
        if self.game.campaign and is_between_scenes(self.game):  # Enter does something else there.
            every = [c._replace(keys=tuple(key for key in c.keys if key != "enter")) for c in every]
        return [*self.prompt.commands(), *every]

    def lists(self, command: KeyCommand) -> bool:
        fight, offer = self.game.fight, self.context.offers.get(command.name)
        idle = ["next-file"] if fight.active else ["play-turn", "overrule"]
        if self.game.campaign and command.name == "adjourn":
            return command.usable and not self.game.adjourned
        if command.name in (("next-file",) if self.game.campaign else ("next", "absent")):
            return False
        return command.usable and (offer.fits(fight) if offer else command.name not in idle)

    def allows(self, command: KeyCommand) -> bool:
        if (offer := self.context.offers.get(command.name)) is None:
            return True
        begun = replace(as_begun(self.context, offer.command), forced=self.context.overruling)
        return not preview(self.game.session, begun).refusal

    def paste(self, text: str) -> None:
        """Between actions another tool's sheet joins the fight, and any other line is taken for a command."""
        from tracker.importers.pasted import is_importable

        if isinstance(self.prompt, Choosing):
            if is_importable(text):
                file_commands.add_pasted(self.game, text)
            elif "\n" in text.strip():
                raise Refusal("paste-lines")
            else:
                self.context.overlay = CommandLine(self.context, text.strip())
        elif (typed := self.prompt.pasted(text)) is None:
            super().paste(text)
        else:
            self.settle()
            self.bar.field.enter(typed)
            self.edited(self.bar.field)

    def clicked(self, kind: str, value: Any) -> None:
        self.game.situation = None
        if kind == "entry" and not self.context.overlay:
            self._open_log()
        self.prompt.clicked(kind, value)

    def on_text_selected(self, _: events.TextSelected) -> None:
        if self.get_selected_text():
            self.perform(self._copy)

    def help(self) -> list[Section]:
        return sections(self.context, self.prompt.help_topic)

    # Painting

    def on_resize(self) -> None:
        self.state.wake()

    def repaint(self) -> None:
        context, prompt, (width, height) = self.context, self.prompt, self.app.size
        self.too_small.display = width < _SMALLEST[0] or height < _SMALLEST[1]
        if self.too_small.display:
            self.too_small.show(partial(paragraphs, self.words("notice.too-small")))
            return
        if self.game.situation and self.game.situation.fight is not self.game.fight:
            self.game.situation = None
        context.odds.new_frame()
        banner = paragraphs(failure, width - 2)[:4] if (failure := failure_text(context)) else []
        self.banner.set_height(len(banner))
        if banner:
            self.banner.show(lambda _: banner)
        height -= 1 + len(banner)
        rows = max(ROWS, min(height - _LEAST_FOR_PANELS, max(14, height // 2)))
        height -= self.bar.show(prompt.view(width - 2, rows), self.notices, width - 2, rows)
        self.header.show_title(*header(self.game, width - 2))
        self.panels.show(context, prompt, width, height)

    # Its life

    def work(self) -> bool:
        self.game.send()
        overlay, odds, gists = self.context.overlay, self.context.odds, self.context.gists
        try:
            index = overlay.index if isinstance(overlay, LogBrowser) else self.panels.entries
            news = index.work() | odds.work()
            if not (news or index.busy or odds.busy):
                gists.read_ahead()
            self.state.more_work |= index.busy or odds.busy or bool(gists.waiting)
            return news
        except Exception as fault:
            self.context.overlay = None
            self.state.report_fault(fault)
            return True

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if self.game.flush():
            leave()
            return
        words, autosave = self.words, self.game.autosave
        options = [
            (words("menu.save-elsewhere"), lambda: file_commands.save_elsewhere(self.game, leave)),
            (words("menu.stay"), lambda: None),
            (words("menu.leave-with-copy" if autosave.rescued else "menu.leave-unsaved"), leave),
        ]
        copy = [words("backup.rescued", file=str(autosave.rescued))] if autosave.rescued else []
        about = "\n".join([words.say(autosave.failure or ""), *copy])
        self.state.open(UnsavedMenu(self.state, words("title.not-saved"), options, about))

    def release(self) -> None:
        self.game.close()
