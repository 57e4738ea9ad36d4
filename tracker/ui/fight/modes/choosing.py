"""Between actions: what the actor can do, each with its key."""

from tracker.engine import turns
from tracker.engine.actions import Command, Cost
from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.play.dialogue import preview
from tracker.text.forecasts import chance_text
from tracker.ui.field import moved
from tracker.ui.fight import paperwork
from tracker.ui.fight.commands import Offer
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.fight.panels.keys import gm_bindings
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, cell, flow, span, width_of, wrap
from tracker.ui.page import offered


def pips(mode: Mode) -> list[Line]:
    """What is left of the turn."""
    left = zip(("bar.main", "bar.sub"), turns.left(mode.game.rules, mode.fight), strict=True)
    budget = mode.game.rules.budget
    marks = [
        (key, n, "●" * n + "○" * (most - n)) for (key, n), most in zip(left, (budget.main, budget.sub), strict=True)
    ]
    return [[span(f"{mode.words(key)} {text}", "good bold" if n else "dim")] for key, n, text in marks]


class Choosing(Mode):
    def press(self, key: Key) -> bool:
        page, ids, numbered = self.page, self.page.listed, self.numbered(key)
        if key.digit:
            page.select(numbered)
        elif key.name in ("up", "down") and ids:
            start = page.selected or self.fight.active
            page.select(ids[moved(ids.index(start), len(ids), key) or 0] if start else ids[0])
        elif key.name in ("escape", "backspace"):
            page.select(None)
            page.overruling = False
        elif key.name == "enter" and self.fight.phase is Phase.FIGHT:
            if not (verb := self._suggested()):
                raise Refusal("nothing-to-take", remedy="end")
            page.begin(Command(verb))
        else:
            return False
        return True

    def paste(self, text: str) -> None:
        """Another tool's sheet joins the fight, and one line of anything else is taken for a command."""
        from tracker.importers.pasted import is_importable

        if is_importable(text):
            paperwork.add_pasted(self.page, text)
        elif "\n" in text.strip():
            raise Refusal("paste-lines")
        else:
            self.page.open_command_line(text.strip())

    def _suggested(self) -> str | None:
        return self.game.rules.suggested(self.fight) if turns.left(self.game.rules, self.fight)[0] else None

    def _piece(self, offer: Offer) -> Line:
        command = Command(offer.command.verb, offer.command.answers, self.page.overruling)
        tried = preview(self.game.session, command)
        # An action that rolls at once has no question to show its odds on.
        odds = self.page.odds.get(command) if tried.trial and self.page.desk.settings.odds else None
        chance = f" {chance_text(odds, odds.success)}" if odds and odds.success != 1 else ""
        return offered(offer.binding, allowed=tried.refusal is None, extra=chance)

    def draw(self, width: int, rows: int) -> list[Line]:
        lines = self._turn(width) if self.fight.active else []
        lines += flow(self._next(), width, "   ")
        return lines + flow(map(offered, gm_bindings(self.page)), width)[: max(0, rows - len(lines))]

    def _turn(self, width: int) -> list[Line]:
        usable = [o for o in self.page.offers if o.binding.keys and o.fits(self.fight) and o.action.verb != "end"]
        groups = [(Cost.MAIN, Cost.WHOLE), (Cost.SUB, Cost.FREE)]
        heads = pips(self)
        indent = max(map(width_of, heads))
        lines = []
        for (head,), costs in zip(heads, groups, strict=True):
            pieces = [self._piece(offer) for cost in costs for offer in usable if offer.action.cost is cost]
            drawn = flow([[head._replace(text=cell(head.text, indent))], *pieces], width, indent=indent + 2)
            spent = all("key" not in each.tone for line in drawn for each in line)
            lines += drawn[:1] if spent else drawn
        return lines

    def _next(self) -> list[Line]:
        """The key that most likely comes next, and anything that the GM should know first."""
        page, words, fight = self.page, self.words, self.fight
        offers = {offer.binding.name: offer for offer in page.offers}

        def badge(name: str, key: str = "") -> Line:
            binding = offers[name].binding
            return [
                span(f" {key or binding.shown_key} ", "accent badge", binding.run),
                span(f" {binding.label}", "bold", binding.run),
            ]

        if fight.phase is not Phase.FIGHT:
            return [badge("start"), *self.ways_to_start()]
        if page.overruling:
            return wrap([span(words("bar.overruling"), "warning bold")], 200)
        found = [badge(verb, "Enter")] if (verb := self._suggested()) else []
        if len(sides := fight.standing_sides) < 2:
            news = words("event.decided", side=words(f"side.{sides[0]}")) if sides else words("event.nobody-stands")
            found.append([*badge("finish"), Span("  "), span(news, "accent")])
        may_end = preview(self.game.session, Command("end")).refusal is None
        found.append(badge("end") if may_end else offered(offers["end"].binding, allowed=False))
        if fight.active and fight.main and not fight.sub and self._sub_costs_main():
            found.append([span(words("bar.second-sub"), "warning")])
        return found

    def ways_to_start(self) -> list[Line]:
        """Beside the plain one."""
        offers = (offer for offer in self.page.offers if offer.action.verb == "start" and offer.command.answers)
        return [offered(offer.binding) for offer in offers if offer.fits(self.fight)]

    def _sub_costs_main(self) -> bool:
        subs = (offer for offer in self.page.offers if offer.action.cost is Cost.SUB)
        return any(preview(self.game.session, offer.command).refusal is None for offer in subs)

    def hints(self) -> list[Line]:
        everywhere = {binding.name: binding for binding in self.page.desk.own_bindings()}
        return [
            offered(everywhere["help"]),
            self.page.hint("up down", "select"),
            *(offered(everywhere[name]) for name in ("palette", "language", "quit")),
        ]
