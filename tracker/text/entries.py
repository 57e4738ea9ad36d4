"""The wording of one entry: the outcome first, then every die and named modifier."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.actions import Cost
from tracker.engine.events import UNRECOGNISED, Entry, Remark, Rolled, Throw, blow_by_blow
from tracker.engine.message import Message
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.trials import target_in
from tracker.text.remarks import CHANGES, DETAILS, SHEET_CHANGES, TURN_CHANGES, RemarkWording, is_outcome
from tracker.text.rolls import key_name, needs_a_number, throw_text
from tracker.text.wording import Words

Phrase = tuple[str, str]
"""Text, and the tone that it is shown in."""

_THROWN = Message("means.thrown")
_TONES = {
    "hit": "hit",
    "critical": "critical",
    "critical-hit": "critical",
    "critical-success": "critical",
    "critical-failure": "critical",
    "miss": "miss",
    "fumble": "critical",
    "damage": "strong",
    "success": "good",
    "failure": "warning",
}


class LogLine(Struct):
    headline: list[Phrase]
    details: list[str]
    then: list[tuple[str, str]]
    """What followed as the turn moved on, each with its kind: `round`, `turn`, `expired` and so on."""
    attacks: "list[LogLine]" = []
    """Each member's, in a volley. `details` starts with all of these, headlines and dice alike."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.headline)


class EntryWording(RemarkWording):
    def __init__(self, words: Words, rules: AnyRuleset, entry: Entry) -> None:
        super().__init__(words, entry)
        self.rules = rules
        self.remarks = [event for event in entry.events if isinstance(event, Remark)]
        self.targets = entry.targets or tuple(r.who for r in self.remarks if r.kind == "on" and r.who)
        self.in_detail = blow_by_blow(entry.events)
        self.timed = [r.args.get("condition") for r in self.remarks if r.kind == "timed"]
        self.new_round = any(r.kind == "round" for r in self.remarks)
        self.gains: dict[str | None, list[Remark]] = {}
        for remark in self.remarks:
            if remark.kind == "gained":
                self.gains.setdefault(remark.who, []).append(remark)
        self.edited = {r.who for r in self.remarks if r.kind in SHEET_CHANGES}
        kinds = {r.kind for r in self.remarks} - TURN_CHANGES
        # An edit that does nothing but hide or reveal is called by that name.
        self.visibility = kinds.pop() if entry.verb == "set" and kinds in ({"hidden"}, {"revealed"}) else None
        if self.visibility:
            self.targets = tuple(r.who for r in self.remarks if r.kind == self.visibility and r.who)
        action = rules.actions.get(entry.verb)
        self.by_gm = action is None or action.cost is Cost.GM
        # The one whom the entry is mainly about. What happens to them is worded without their name.
        self.main = self.targets[0] if len(self.targets) == 1 else None if self.targets else entry.actor

    def line(self) -> LogLine:
        if self.entry.verb == "renumber" and self.entry.joined:  # The app did this, along with the GM's command.
            return LogLine([], [], [])
        then = list(self.turn_changes())
        if skipped := self.names(r.who for r in self.remarks if r.kind == "skipped"):
            then.insert(0, ("skipped", self.words("event.skipped", name=skipped)))
        changes, ended = self.changes()
        rolled = [event for event in self.entry.events if isinstance(event, Rolled)]
        arrivals = [r for r in self.remarks if r.kind in ("entered", "revealed") and self.new_round]
        if arrivals:
            place = max(index for index, (kind, _) in enumerate(then) if kind == "round") + 1
            then.insert(place, ("changed", self.words("log.arrive", names=self.names(r.who for r in arrivals))))
        if self.entry.verb == "end" and rolled:
            amended = [(self.words("log.amended"), "warning")] if self.entry.amends else []
            return LogLine([*amended, *self.joined([*self.outcomes(), *changes, *ended])], [*self.details()], then)
        if self.entry.verb == "end" and not self.entry.forced:
            if self.new_round:
                # What changed as the round began goes below its heading.
                place = max(index for index, (kind, _) in enumerate(then) if kind == "round") + 1
                then[place:place] = [("changed", "".join(text for text, _ in self.joined(changes)))] if changes else []
                changes = []
            unknown = [
                [(self.remark(r), "")] for r in self.remarks if r.kind == UNRECOGNISED or not self.has_wording(r)
            ]
            return LogLine(self.joined([*unknown, *changes]), [], then)
        outcomes = [*self.outcomes(), *changes]
        if rolled and rolled[-1].verdict.word in ("success", "critical-success") and not changes:
            # The hit was defended or resisted, so do not highlight it as if it had landed.
            outcomes = [[(text, "" if tone == "hit" else tone) for text, tone in part] for part in outcomes]
        details = [*self.details()]
        if outcomes or self.entry.verb == "finish":
            details += ["".join(text for text, _ in part) for part in ended]
        else:
            outcomes = ended
        colon = [(self.words("punctuation.colon"), "")] if outcomes else []
        return LogLine([*self.subject(), *colon, *self.joined(outcomes)], details, then)

    def turn_changes(self) -> Iterator[tuple[str, str]]:
        """What followed as the turn moved on. A mark that ends for several is told once."""
        for each in self.remarks:
            alike = (
                [r.who for r in self.remarks if (r.kind, r.args) == (each.kind, each.args)]
                if each.kind == "expired"
                else []
            )
            if len(set(alike)) > 1:
                if each.who == alike[0]:
                    yield each.kind, self.words("log.all-expired", names=self.names(alike), **each.args)
            elif each.kind in TURN_CHANGES and each.kind != "skipped":
                yield each.kind, self.remark(each)

    def joined(self, parts: list[list[Phrase]]) -> list[Phrase]:
        comma = (self.words("punctuation.comma"), "")
        return [span for part in parts for span in (comma, *part)][1:]

    def subject(self) -> list[Phrase]:
        words, entry = self.words, self.entry
        means = [self.remark(r) for r in self.remarks if r.kind in ("using", "with", "opposed", "in-secret")]
        verb = words("log.reverses", n=entry.reverses) if entry.reverses else words(f"verb.{entry.verb}")
        verb = words(f"log.{self.visibility}") if self.visibility else verb
        what = words.join(means if entry.verb in ("attack", "use") and means else [verb, *means])
        # Whoever else an attack's blast has caught is named with what it did to them.
        aimed_at = self.targets[:1] if self.in_detail and entry.actor else self.targets
        whom: list[Phrase] = [(" → ", "dim"), (words.join(self.names(aimed_at)), "name")] if aimed_at else []
        flags = {"log.amended": entry.amends, "log.overruled": entry.forced}
        marks = [(words(key), "warning") for key, flagged in flags.items() if flagged]
        if title := next((self.remark(r) for r in self.remarks if r.kind == "next-fight"), None):
            return [(title, "strong"), *whom]
        if words.has(own := f"subject.{entry.verb}") and self.targets:
            names = {"first": self.name(self.targets[0]), "last": self.name(self.targets[-1])}
            return [*marks, (words(own, name=self.name(entry.actor), **names), "strong")]
        if entry.actor is None:
            return [*marks, (what, "strong"), *whom]
        return [*marks, (self.name(entry.actor), "name"), *whom, (words("punctuation.comma") + what, "")]

    def outcomes(self) -> Iterator[list[Phrase]]:
        """With many targets, those with the same outcome are told together, and their numbers left to the details."""
        found: list[list[Phrase]] = []
        alike: dict[Phrase, tuple[int, list[str | None]]] = {}
        rested = any(r.kind == "rested" for r in self.remarks)  # Days of rolls are left to the details.
        chief = (event for index, event in enumerate(self.entry.events) if index not in self.in_detail)
        for event in self.remarks if rested else chief:
            if isinstance(event, Remark):
                if event.kind in ("passed", "did-not-pass") and event.who == self.main:
                    found.append([(self.words(f"event.{event.kind}-unnamed"), "")])
                elif is_outcome(event):
                    found.append([(self.remark(event), "strong" if event.kind in ("dealt", "in-all") else "")])
            elif len(self.targets) > 2 and event.throws and event.throws[0].who in self.targets:
                if spans := self.outcome(event, named=False):
                    place, whom = alike.setdefault(spans[0], (len(found), []))
                    whom.append(event.throws[0].who)
                    found[place : place + 1] = [[(f"{self.words.join(self.names(whom))} ", "name"), spans[0]]]
            elif spans := self.outcome(event):
                found.append(spans)
        yield from found

    def outcome(self, rolled: Rolled, *, named: bool = True) -> list[Phrase]:
        words, verdict = self.words, rolled.verdict
        word = verdict.word or "total"
        who = rolled.throws[0].who if rolled.throws else None
        keys = (f"outcome.{rolled.name}.{word}", f"outcome.{word}")
        key, what = next(filter(words.has, keys), keys[1]), Message(f"key.{rolled.name}")
        text = words(key, n=verdict.score or 0, what=what, name=self.name(who), steps=verdict.steps)
        if not (text := text.strip()):
            return []
        one_of_several = who not in (None, self.entry.actor) and self.main is None and word != "total"
        if named and (one_of_several or (who and self.entry.verb == "end")):
            text = f"{self.name(who)} {text}"
        spans = [(text, _TONES.get(word, ""))]
        if verdict.score is not None and verdict.against is not None:
            spans.append((words("log.versus", score=verdict.score, against=verdict.against), ""))
        return spans

    def changes(self) -> tuple[list[list[Phrase]], list[list[Phrase]]]:
        """Two lists, by combatant: what happened to them, and the conditions that ended."""
        happened: dict[str | None, list[list[Phrase]]] = {}
        stopped: dict[str | None, list[list[Phrase]]] = {}
        for remark in self.remarks:
            if remark.kind in CHANGES and not self.goes_without_saying(remark):
                tone = ("fall" if self.condition(remark)[1] else "warning") if remark.kind == "gained" else ""
                parts = stopped if remark.kind == "lost" else happened
                parts.setdefault(remark.who, []).append([(self.remark(remark), tone)])
        return self.by_combatant(happened), self.by_combatant(stopped)

    def goes_without_saying(self, remark: Remark) -> bool:
        """Whether a change is left out of the headline, because the rest of the entry implies it."""
        lasts, grave = self.condition(remark)
        if lasts is Lasts.TURN and not self.by_gm:
            return True
        if remark.kind in ("entered", "revealed") and (self.new_round or self.entry.verb == "enter"):
            return True
        if remark.kind == "lost" and replace(remark, kind="expired") in self.remarks:
            return True
        if remark.kind == self.visibility:
            return True
        if remark.kind in ("moved", "holds", "empty-handed") and remark.who in self.edited:
            return True  # The edit's own remark already says this, and adds the old value.
        if remark.kind == "empty-handed" and remark.who == self.entry.actor:
            return any(r.kind == "with" and r.args.get("what") == _THROWN for r in self.remarks)
        minor = remark.kind == "empty-handed" or (remark.kind == "gained" and lasts in (Lasts.DERIVED, Lasts.FIGHT))
        if minor and not grave and any(self.condition(r)[1] for r in self.gains.get(remark.who, ())):
            return True  # That the fallen are prone and have dropped their weapons is only noise.
        if self.in_detail and len(self.targets) > 1 and remark.kind == "gained" and lasts is Lasts.DERIVED:
            return True
        if remark.kind in ("joined", "left"):
            return self.entry.verb in ("add", "remove", "next")
        if remark.kind == "gained":
            return remark.args.get("condition") in self.timed
        if remark.kind == "lost":
            # Do not report that a condition ended if another wound level or a graver condition replaced it.
            gained = [self.condition(r) for r in self.gains.get(remark.who, ())]
            replaced = any((lasts is other is Lasts.DERIVED) or (grave and as_grave) for other, as_grave in gained)
            return (
                replaced
                or (self.entry.verb == "end" and not any(isinstance(e, Rolled) for e in self.entry.events))
                or (self.entry.verb == "finish" and lasts is not None and not grave)
            )
        return remark.kind == "hurt" and self.entry.actor is not None and self.tells_damage()

    def tells_damage(self) -> bool:
        scored = (isinstance(event, Rolled) and event.verdict.score is not None for event in self.entry.events)
        return any(scored) or any(r.kind == "dealt" or (r.kind == "in-all" and r.who) for r in self.remarks)

    def condition(self, remark: Remark) -> tuple[Lasts | None, bool]:
        """How long the condition that a remark names lasts, and whether it is grave."""
        named = remark.args.get("condition")
        condition = self.rules.conditions.get(named.key.partition(".")[2]) if isinstance(named, Message) else None
        return (condition.lasts, condition.grave) if condition else (None, False)

    def by_combatant(self, parts: dict[str | None, list[list[Phrase]]]) -> list[list[Phrase]]:
        unnamed = None if self.entry.verb == "end" else self.main
        found = [self.joined(parts[who]) for who in dict.fromkeys((unnamed, None)) if who in parts]
        alike: dict[object, list[str | None]] = {}
        for who in parts:
            if who not in (unnamed, None):
                alike.setdefault(tuple(self.joined(parts[who])) if len(parts) > 2 else who, []).append(who)
        if self.entry.verb != "end" and [*alike.values()] == [[*self.targets]] and not (found or self.in_detail):
            return [self.joined(parts[self.targets[0]])]  # The same befell them all, and the subject has named them.
        return found + [
            [(self.words.join(self.names(whom)), "name"), (" ", ""), *self.joined(parts[whom[0]])]
            for whom in alike.values()
        ]

    def details(self) -> Iterator[str]:
        if self.entry.verb not in self.rules.actions:
            yield from (self.words("log.pair", key=key, value=text) for key, text in self.entry.answers.items())
        for index, event in enumerate(self.entry.events):
            if isinstance(event, Remark):
                if event.kind in DETAILS or (index in self.in_detail and is_outcome(event)):
                    yield self.remark(event).rstrip()
                continue
            throws = [self.throw(throw) for throw in event.throws]
            if needs_a_number(event) and event.verdict.against is not None:
                throws[-1] += self.words("log.needs", n=event.verdict.against)
            if throws and event.verdict.steps:
                throws[-1] += self.words("punctuation.comma") + self.words.join(event.verdict.steps)
            if throws and index in self.in_detail and (spans := self.outcome(event, named=False)):
                throws[-1] += f" → {spans[0][0]}"
            yield from throws
            if throws and self.words.has(meaning := f"meaning.{event.name}.{event.verdict.word}"):
                yield self.words(meaning)

    def throw(self, throw: Throw) -> str:
        words = self.words
        name = key_name(words, throw.key)
        who = throw.who or target_in(throw.key)
        if who not in (None, self.entry.actor, self.main) or (who and self.entry.verb == "end"):
            name = f"{self.name(who)} {name}"
        return throw_text(words, name, throw)
