"""A session in play, with no screen. The app and `tracker run` both play through this, and saving is left to them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands import house_commands, sheet_commands
from tracker.commands.typed_rolls import read_typed_roll
from tracker.engine.actions import Command
from tracker.engine.events import Remark
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Choice, Question, Switch
from tracker.engine.sheets.house_tables import HouseRule
from tracker.engine.sheets.tables import NewCombatant, Table
from tracker.engine.trials import Roll, plain_key
from tracker.history.session import DiceMode, Reply, Session
from tracker.play import autoplay, dispatch
from tracker.play.completion import possible_answers
from tracker.play.dialogue import Dialogue
from tracker.play.players.public import giveaways
from tracker.play.sheet_sources import SheetSources


class PlayerQuestion(Struct, frozen=True):
    """The open question as its player may see it. It holds nothing of anyone else's sheet, not even an id."""

    key: str
    dice: str | None = None
    """What to roll, if it is a roll."""
    answers: Sequence[str] = ()
    """What may be answered, if it is a choice."""


class Controller:
    """Each method that plays returns the reply, or None while a question is open. A `Refusal` changes nothing."""

    def __init__(self, session: Session, sources: SheetSources | None = None, *, opens_turns: bool = True) -> None:
        """With `opens_turns`, the compulsory roll that a turn opens with is made at once, unless the table rolls it."""
        self.session = session
        self.sources = session.library = sources or SheetSources()
        self.dialogue = Dialogue(session)
        self._opens_turns = opens_turns
        self._giveaways: list[Message] = []

    # Whole commands. Whatever they leave unanswered is rolled, or takes its default.

    def play(self, command: Command) -> Reply:
        return self._completed(dispatch.play(self.session, command))

    def play_line(self, line: str) -> Reply | None:
        """None for a line that is blank or a comment."""
        return self._if_completed(dispatch.play_line(self.session, line))

    def play_together(self, commands: Sequence[Command]) -> Reply:
        return self._completed(dispatch.play_together(self.session, commands))

    def as_one_step(self, steps: Callable[["Controller"], Iterable[Reply]]) -> Reply:
        """`steps` plays on a copy of this controller. Its commands are one step to undo, and a refusal keeps none."""
        reply = dispatch.as_one_step(
            self.session, lambda copy: steps(Controller(copy, self.sources, opens_turns=False))
        )
        return self._completed(reply)

    def add_combatants(self, newcomers: Sequence[NewCombatant], house: HouseRules = NO_HOUSE_RULES) -> Reply:
        """The rules of `house` that their sheets name are added too."""
        edited = sheet_commands.add_combatants(self.session.rules, self.session.fight, newcomers, self.sources, house)
        return self._completed(dispatch.commit_edit(self.session, Command("add"), edited))

    def change_sheet(self, id: str, table: Table) -> Reply:
        edited = sheet_commands.change_sheet(self.session.rules, self.session.fight, id, table, self.sources)
        return self._completed(dispatch.commit_edit(self.session, Command("set"), edited))

    def put_rule(self, kind: str, table: Table, model: HouseRule | None = None) -> Reply:
        """Make or replace an `effect`, an `ability` or a `reminder`, edited from `model`. Raises `BadSheet`."""
        rules, fight, offered = self.session.rules, self.session.fight, self.sources.house(self.session.rules)
        model = model or house_commands.named(fight.house.over(offered), kind, str(table.get("name", "")))
        edited = house_commands.put_rule(rules, fight, kind, table, offered, model)
        return self._completed(
            dispatch.commit_edit(self.session, Command("remind" if kind == "reminder" else kind), edited)
        )

    # One question at a time

    @property
    def question(self) -> Question | Roll | None:
        """What is being asked. Its `who` is the combatant whose dice or choice it is; the GM may answer any."""
        return self.dialogue.open.asked if self.dialogue.open else None

    def begin(self, command: Command, *, brief: bool = False) -> Reply | None:
        """With `brief`, a choice that has a default takes it, as it does in a typed command."""
        return self._if_completed(self.dialogue.begin(command, brief=brief))

    def play_turn(self) -> Reply | None:
        """Have the policy play what is left of the turn. The table is asked for its own dice, as in any action.

        So this, and an answer to such a question, can return what has been played and also leave a question open.
        """
        autoplay.check_turn_can_be_played(self.session)
        return self._autoplayed(Reply(), 0)

    def resume(self) -> Reply | None:
        """Open the question that was open when the session was saved."""
        return self._going_on(self.dialogue.resume)

    def answer(self, text: str, also: Mapping[str, str] = {}) -> Reply | None:
        if self.question is None:
            raise Refusal("nothing-asked")
        return self._going_on(partial(self.dialogue.answer, text, also))

    def declare(self, key: str, text: str | None) -> Reply | None:
        """Set one of the open action's options, or with None clear it."""
        return self._going_on(partial(self.dialogue.declare, key, text))

    def back(self) -> None:
        self.dialogue.back()

    def set_dice(self, mode: DiceMode) -> Reply | None:
        """An open roll that is now the tracker's is made at once."""
        self.session.dice = mode
        return self.resume()

    # A player's own questions

    def question_for(self, player: str) -> PlayerQuestion | None:
        """The open question, if it is this player character's."""
        asked, combatant = self.question, self.session.fight.combatants.get(player)
        if asked is None or asked.who != player or not (combatant and combatant.pc):
            return None
        if isinstance(asked, Roll):
            return PlayerQuestion(plain_key(asked.key), dice=str(asked.dice))
        if isinstance(asked, Choice | Switch):
            return PlayerQuestion(plain_key(asked.key), answers=possible_answers(asked))
        return None

    def answer_for(self, player: str, text: str) -> None:
        """A player's answer to their own question. They get no reply, since that holds the GM's secrets."""
        if self.question_for(player) is None:
            raise Refusal("nothing-asked")
        if isinstance(self.question, Roll) and read_typed_roll(text).modifier is not None:
            raise Refusal("gm-modifier")
        self.answer(text)

    # After each step

    def take_warnings(self) -> list[Message]:
        """The warnings that are new since this was last called."""
        known, self._giveaways = self._giveaways, giveaways(self.session.fight)
        return [*self.sources.take_warnings(), *(warning for warning in self._giveaways if warning not in known)]

    def _going_on(self, step: Callable[[], Reply | None]) -> Reply | None:
        """Take a step in the open action. If that completes a command of the policy's, its turn goes on."""
        draft = self.session.draft
        reply = step()
        if reply and draft and draft.autoplayed and draft.command.verb != "end":
            return self._autoplayed(reply, draft.autoplayed)
        return self._if_completed(reply)

    def _autoplayed(self, so_far: Reply, played: int) -> Reply | None:
        reply = replace(so_far, entries=[*so_far.entries, *autoplay.play_turn(self.dialogue, played).entries])
        if self.dialogue.open:
            return reply if reply.entries else None
        return self._completed(reply)

    def _if_completed(self, reply: Reply | None) -> Reply | None:
        return self._completed(reply) if reply else None

    def _completed(self, reply: Reply) -> Reply:
        self.dialogue.cancel()
        events = (event for _, entry in reply.entries for event in entry.events)
        new_turn = reply.how == "done" and any(isinstance(e, Remark) and e.kind == "turn" for e in events)
        if not (new_turn and self._opens_turns):
            return reply
        opening = autoplay.open_turns(self.session, self.dialogue.rolls_real_dice)
        return replace(reply, entries=[*reply.entries, *opening.entries])
