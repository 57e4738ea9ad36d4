"""An action taken one question at a time. Each answer replays the draft, so going back just drops an answer."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands import grammar
from tracker.commands.driver import Driver, Open, typed_roll_for
from tracker.commands.typed_rolls import TypedRoll, read_typed_roll
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Question
from tracker.engine.trials import Roll, Trial
from tracker.history import amend
from tracker.history.session import DiceMode, Draft, Reply, Session
from tracker.play.dispatch import play, play_joined


class Preview(Struct, frozen=True):
    """How far a command gets before its first dice or its next question."""

    refusal: Message | None
    declared: list[Question]
    trial: Trial | None = None
    asked: Question | Roll | None = None
    targets: list[str] = []
    """The ids of its targets so far, with everyone in an area."""


def preview(session: Session, command: Command) -> Preview:
    """Try a command without rolling or changing anything."""
    rules, action = session.rules, session.rules.actions[command.verb]
    driver = Driver(rules.glossary, session.stream, command.answers, lambda _: True)
    try:
        if action.resolve:
            driver.run(turns.resolve(rules, session.fight, command))
    except Open as stop:
        return Preview(None, driver.declared, stop.trial, stop.asked, driver.targets)
    except Refusal as refusal:
        return Preview(refusal.message, driver.declared)
    return Preview(None, driver.declared, targets=driver.targets)


class Dialogue:
    """Each method returns the reply if the action is now complete. A `Refusal` leaves the open question as it was."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.open: Open | None = None

    def rolls_real_dice(self, who: str | None) -> bool:
        """Whether the table rolls for this combatant, or for the GM if there is none."""
        combatant = self.session.fight.combatants.get(who or "")
        players = self.session.dice is DiceMode.PLAYERS and combatant is not None and combatant.pc
        return players or self.session.dice is DiceMode.TABLE

    def begin(self, command: Command, *, brief: bool = False, autoplayed: int = 0) -> Reply | None:
        """Start an action.

        Its keys are stored as code words, so that a later answer or toggle replaces what was typed.
        """
        command = replace(command, answers=self._with_code_words(command.verb, command.answers))
        return self._advance(Draft(command, brief=brief, autoplayed=autoplayed))

    def _with_code_words(self, verb: str, answers: dict[str, str]) -> dict[str, str]:
        rules = self.session.rules
        answers = grammar.with_code_words(rules, self.session.fight, rules.actions[verb], answers)
        return amend.with_code_words(self.session, answers) if verb == "amend" else answers

    def _normalised(self, draft: Draft) -> Draft:
        """Turn a stored draft's keys into code words. If it has one key in two spellings, the later answer is used."""

        def each(answers: dict[str, str]) -> dict[str, str]:
            singly = (self._with_code_words(draft.command.verb, {key: text}) for key, text in answers.items())
            return {key: text for answer in singly for key, text in answer.items()}

        command = replace(draft.command, answers=each(draft.command.answers))
        return replace(draft, command=command, steps=tuple(map(each, draft.steps)))

    def resume(self) -> Reply | None:
        """Take up the session's draft, as after loading or a change of dice mode. If it is refused, it is dropped."""
        draft = self.session.draft
        self.cancel()
        if draft and draft.command.verb not in self.session.rules.actions:
            raise Refusal("history-unfit")
        return self._advance(self._normalised(draft)) if draft else None

    def reading(self, text: str) -> TypedRoll:
        """What a text would mean as the answer to the open roll, with any modifier declared before."""
        assert self.open and isinstance(self.open.asked, Roll)
        roll, typed = self.open.asked, read_typed_roll(text)
        roller = self.session.fight.combatants.get(roll.who or "")
        if self.session.totals and roller and roller.pc and len(typed.numbers) == 1:
            typed = replace(typed, with_sheet=True)
        driver = self.open.driver
        declared = typed_roll_for(driver.answers, roll.key).over(typed_roll_for(driver.kept, roll.key)).modifier
        return replace(typed, modifier=(declared or 0) + (typed.modifier or 0) or None)

    def answer(self, text: str, also: Mapping[str, str] = {}) -> Reply | None:
        """Answer the open question. For a roll, a text without dice has the tracker roll it.

        `also` has further answers that belong to this step, so going back drops them too.
        """
        assert self.open and self.session.draft
        asked, draft = self.open.asked, self.session.draft
        if isinstance(asked, Roll):
            text = str(self.reading(text).over(TypedRoll(self.open.driver.stream.roll(asked.key, asked.dice))))
        return self._advance(replace(draft, steps=(*draft.steps, {asked.key: text, **also})))

    def declaring(self, key: str, text: str | None) -> Draft:
        assert self.session.draft
        draft = self.session.draft
        answers = {k: v for k, v in (draft.command.answers | {key: text}).items() if v is not None}
        return replace(draft, command=replace(draft.command, answers=answers))

    def declare(self, key: str, text: str | None) -> Reply | None:
        """Set or clear one of the action's options."""
        return self._advance(self.declaring(key, text))

    def back(self) -> None:
        """Go back one question, or cancel the action if this is its first."""
        draft = self.session.draft
        if draft and draft.steps:
            self._advance(replace(draft, steps=draft.steps[:-1]), stop_at=next(iter(draft.steps[-1]), ""))
        else:
            self.cancel()

    def cancel(self) -> None:
        self.session.draft = self.open = None

    def _advance(self, draft: Draft, stop_at: str = "") -> Reply | None:
        def asks(asked: Question | Roll) -> bool:
            if asked.key == stop_at:
                return True
            if isinstance(asked, Roll) or asked.who:
                return self.rolls_real_dice(asked.who)
            return not draft.brief or (asked.default is None and not asked.optional)

        try:
            reply = (play_joined if draft.autoplayed > 1 else play)(self.session, draft.whole, asks)
        except Open as stop:
            self.session.draft, self.open = _with_dice(draft, stop.driver), stop
            return None
        self.cancel()
        return reply


def _with_dice(draft: Draft, driver: Driver) -> Draft:
    """The draft with the tracker's rolls so far added as answers, so that replaying it cannot change them."""
    answers = draft.whole.answers
    new = {key: text for key, text in driver.rolled.items() if answers.get(key) != text and key not in driver.kept}
    if not draft.steps:
        return replace(draft, command=replace(draft.command, answers=draft.command.answers | new))
    return replace(draft, steps=(*draft.steps[:-1], draft.steps[-1] | new))
