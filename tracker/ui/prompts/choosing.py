"""Between actions: the actor's likely actions, the end of the turn, and the way to everything else."""

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.engine import turns
from tracker.engine.actions import Action, Command, Cost
from tracker.engine.effects import affected
from tracker.engine.house.kinds import CUE
from tracker.engine.message import Refusal
from tracker.engine.questions import Choice
from tracker.engine.state import WAITING, Phase
from tracker.play.dialogue import Preview, preview
from tracker.text.forecasts import chance_text
from tracker.ui.content import CHOSEN, DIM, fit, join, link, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key
from tracker.ui.prompts.base import Offer, Prompt, moved
from tracker.ui.session.game import Game
from tracker.ui.widgets.fight.action_bar import BarView

_MOST_IN_A_ROW = 5
_ROWS = (Cost.MAIN, Cost.WHOLE), (Cost.SUB, Cost.FREE)


def pips(game: Game) -> list[Content]:
    """What is left of the turn."""
    budget, left = game.rules.budget, turns.left(game.rules, game.fight)
    return [
        text(f"{game.words(key)} {'●' * n}{'○' * (most - n)}" if n or most else "", "bold $good" if n else DIM)
        for key, n, most in zip(("bar.main", "bar.sub"), left, (budget.main, budget.sub), strict=True)
    ]


def _unlikeliness(offer: Offer) -> float:
    """What only the moment allows, such as escaping or standing up, is likelier than what is always there.

    What it allows against someone, such as disarming, it nearly always allows.
    """
    action = offer.action
    if offer.key.name != action.verb or action.cost is Cost.FREE or action.verb == "wait":
        return 3
    if action.likely:
        return 0.5
    if not action.shown:
        return 1
    return 2 if {"target", "patient"} & set(action.args) else 0


def _leads_anywhere(tried: Preview) -> bool:
    """An action is no use if every answer to its first question is barred, as when no ability is ready."""
    all_barred = isinstance(tried.asked, Choice) and all(option.barred for option in tried.asked.options)
    return not (tried.refusal or all_barred)


class Choosing(Prompt):
    def press(self, key: Key) -> bool:
        context, numbered = self.context, self.numbered(key)
        if key.digit:
            self.select(numbered)
        elif key.name in ("up", "down") and (ids := context.listed):
            start = context.selected or self.fight.active
            self.select(ids[moved(ids.index(start), ids, key) or 0] if start else ids[0])
        elif key.name in ("escape", "backspace"):
            self.select(None)
            context.overruling = context.reading_sheets = False
        elif key.name == "enter" and self.fight.phase is Phase.FIGHT:
            if not (verb := self._suggested()):
                raise Refusal("nothing-to-take", remedy="end")
            context.begin(Command(verb))
        else:
            return False
        return True

    def select(self, id: str | None) -> None:
        self.context.select(id)

    def _suggested(self) -> str | None:
        return self.game.rules.suggested(self.fight) if turns.left(self.game.rules, self.fight)[0] else None

    def view(self, width: int, rows: int) -> BarView:
        fight, history = self.fight, self.game.session.history
        if fight.phase is not Phase.FIGHT:
            absent = ["enter"] if self.game.campaign and any(c.has_left for c in fight.party) else []
            preparing = self.command_hints(*absent, "add", "add-file", "edit", "simulate")
            lines = [join(self._badge("start"), *self.ways_to_start(), gap="   "), join(*preparing, gap="  ")]
            return BarView(lines, hints=self.command_hints("menu", "help", *(["undo"] if history else []), "language"))
        lines = [*(self._actions(width) if fight.active else []), join(*self._next(), gap="   ")]
        return BarView(lines, hints=self.command_hints("menu", "help", "undo", "damage", "heal", "play-turn"))

    def _actions(self, width: int) -> list[Content]:
        heads, taken = pips(self.game), ("end", self._suggested())
        offers = [offer for offer in self.context.offers.values() if offer.key.keys and offer.key.name not in taken]
        indent = max(head.cell_length for head in heads) + 2
        rows = [self._likely([o for o in offers if o.action.cost in costs], width - indent) for costs in _ROWS]
        return [join(fit(head, indent), join(*row, gap="  ")) for head, row in zip(heads, rows, strict=True)]

    def _likely(self, offers: list[Offer], room: int) -> list[Content]:
        """The first always has its place, dimmed if need be. The others are listed only while they are allowed."""
        found: dict[int, Content] = {}
        for index in sorted(range(len(offers)), key=lambda index: (index > 0, _unlikeliness(offers[index]))):
            offer = offers[index]
            if len(found) == _MOST_IN_A_ROW or cell_len(offer.key.label) + 2 > room or not offer.fits(self.fight):
                continue
            if index and not self._can_pay_for(offer.action):
                continue
            if offer.action.likely and not offer.action.likely(self.fight):
                continue
            command = replace(offer.command, forced=self.context.overruling)
            tried = preview(self.game.session, command)
            if index and not _leads_anywhere(tried):
                continue
            # An action that rolls at once has no question to show its odds on.
            odds = self.context.odds_of(command) if tried.trial else None
            chance = f" {chance_text(odds, odds.success)}" if odds and odds.success != 1 else ""
            found[index] = join(command_hint(offer.key, allowed=not tried.refusal), text(chance, "$good"))
            room -= found[index].cell_length + (6 if tried.trial and not chance else 2)
        return [found[index] for index in sorted(found)]

    def _can_pay_for(self, action: Action) -> bool:
        """It is much quicker than trying the action, and rules most of them out once the main action is spent."""
        if action.pays_itself or action.any_turn or self.context.overruling:
            return True
        try:
            turns.paid(self.game.rules, affected(self.game.rules, self.fight), action)
        except Refusal:
            return False
        return True

    def _badge(self, name: str, key: str = "", label: str = "") -> Content:
        command = self.context.offers[name].key
        badge = text(f" {key or command.shown_key} ", CHOSEN)
        return link(join(badge, text(f" {label or command.label}", "bold")), "command", name)

    def _next(self) -> list[Content]:
        """The key that most likely comes next, and anything that the GM should know first."""
        words, fight, session = self.words, self.fight, self.game.session
        if self.context.overruling:
            return [text(words("bar.overruling"), "bold $warning")]
        found = [self._badge(verb, "Enter")] if (verb := self._suggested()) else []
        sides, later = fight.standing_sides, self._from_the_wings()
        if len(sides) == 1 and (due := fight.reinforcements):
            later.append(text(words("bar.still-due", side=words(f"side.{sides[0]}"), round=due[1]), "$accent"))
        elif len(sides) < 2:
            news = words("event.decided", side=words(f"side.{sides[0]}")) if sides else words("event.nobody-stands")
            found.append(join(self._badge("finish"), "  ", text(news, "$accent")))
        may_end = (fight.active and not self.game.rules.compulsory(fight)) or not preview(
            session, Command("end")
        ).refusal
        upcoming = fight.names(self.game.upcoming[:1])
        goes_back = fight.paused and self.game.upcoming[:1] == [fight.paused[-1].id]
        end = self._badge("end", label=words("bar.back-to", name=upcoming) if goes_back else "")
        found += [end if may_end else command_hint(self.context.offers["end"].key, allowed=False), *later]
        if fight.active and fight.main and not fight.sub:
            subs = (offer.command for offer in self.context.offers.values() if offer.action.cost is Cost.SUB)
            if any(preview(session, command).refusal is None for command in subs):
                found.append(text(words("bar.second-sub"), "$warning"))
        return found

    def _from_the_wings(self) -> list[Content]:
        """Whoever may interrupt, and an entrance if someone is waiting for their cue or the fight for them."""
        fight, offers, found = self.fight, self.context.offers, []
        if (offer := offers.get("interrupt")) and offer.key.keys and offer.fits(fight):
            names = tuple(c.name for c in fight.combatants.values() if c.has(WAITING) and c.id != fight.active)
            label = self.words("bar.interrupter", names=names) if len(names) == 1 else offer.key.label
            found.append(command_hint(offer.key._replace(label=label)))
        on_cue = fight.anyone_offstage and any(c.offstage and c.arrival == CUE for c in fight.combatants.values())
        if on_cue or (fight.decided and fight.reinforcements):
            found += self.command_hints("enter")
        return found

    def ways_to_start(self) -> list[Content]:
        """Beside the plain one."""
        offers = (offer for offer in self.context.offers.values() if offer.action.verb == "start")
        return [command_hint(offer.key) for offer in offers if offer.command.answers and offer.fits(self.fight)]
