"""What the players may know of one entry of the history."""

from collections.abc import Container, Iterator

from tracker.engine.events import Entry, Event, Remark, Role, Rolled, blow_by_blow, remark
from tracker.engine.message import Message
from tracker.engine.trials import Verdict, target_in
from tracker.history.changes import hp_lost
from tracker.history.past import in_fight, is_next
from tracker.history.session import Session
from tracker.play.players.sight import SHEET_EDITS, Sighting

SOMEONE = ""
"""The id that a hidden attacker has in the public log."""

# The kinds of remark that the players may see. A new kind stays secret until it is added to one of these sets.
_OF_ANYONE_SEEN = {"gained", "lost", "expired", "holds", "empty-handed", "broke", "moved", "left", "by", "on"}
_OF_ANYONE_SEEN |= {"interrupts", "ticked", "ticked-healing", "opposed", "result", "befalls", "injured", "in-all"}
"""Shown if the remark's `who` is visible."""
_OF_PLAYERS = {"hp", "counter"}
"""Shown if its `who` is a player character."""
_OF_THE_ACTION = {"using", "with"}
"""For remarks with no `who`: shown if the actor is visible."""
_ALWAYS = {"round", "announcement", "said", "dealt", "helpless", "rested"}
"""For remarks with no `who`: shown whenever their entry is."""
_ARRIVALS = {"joined", "revealed", "entered"}
OF_A_TURN_CHANGE = ("tick", "shake")
"""Rolls that would show that an effect is there, which may be a secret."""

# Verbs that the players never see, and verbs that they see only if something visible changes.
_SILENT = {"end", "note", "roll", "rule", "renumber", "effect", "ability", "remind", "forget"}
_SILENT_UNLESS_SEEN = SHEET_EDITS | {"mark", "unmark", "reverse"}


def censored(session: Session, sighting: Sighting) -> Entry | None:
    """The entry with its secrets removed, or None if the players see none of it."""
    return _Censor(session, sighting).entry()


def names_a_secret(session: Session, event: Event) -> bool:
    """Whether it names an effect that was secret then, or is now."""
    if not isinstance(event, Remark) or not isinstance(named := event.args.get("condition"), Message):
        return False
    effect = session.fight.house.effects.get(named.key.removeprefix("condition."))
    return "secret" in event.args or bool(effect and effect.secret)


class _Censor:
    def __init__(self, session: Session, sighting: Sighting) -> None:
        self.session, self.seen = session, sighting.seen
        self.whole = whole = sighting.past.entry
        details = blow_by_blow(whole.events)
        self.events = [e for n, e in enumerate(whole.events) if not (n in details or names_a_secret(session, e))]
        for id in sighting.newcomers:
            if Remark("revealed", id) not in self.events:
                self.events.append(Remark("revealed", id))
        self.remarks = [event for event in self.events if isinstance(event, Remark)]
        self.is_volley = any(r.kind == "member" for r in self.remarks)
        """If so, its weapons and rolls are left out, since they could be a hidden member's."""
        self.targets = tuple(id for id in whole.targets if id in self.seen)
        self.unseen_actor = whole.actor is not None and whole.actor not in self.seen
        self.arriving = {r.who for r in self.remarks if r.kind in _ARRIVALS}

    def entry(self) -> Entry | None:
        whole = self.whole
        if is_next(whole):
            return None
        events = [*self.volley(), *(shown for event in self.events for shown in self.event(event))]
        if whole.verb == "end":
            return self.unattributed([*self.as_turns_pass(events, self.seen), *self.turn_change()])
        if not self.is_shown(events):
            ticked = {r.who for r in self.remarks if r.kind.startswith("ticked")}
            return self.unattributed([*self.as_turns_pass(events, ticked), *self.turn_change()])
        if whole.verb in SHEET_EDITS or self.needs_a_hidden_target():
            return self.unattributed([e for e in events if isinstance(e, Remark) and e.kind != "lost"])
        action = self.session.rules.actions.get(whole.verb)
        # Hide the verb too: `bash` would reveal that the attacker has a shield.
        verb = "attack" if self.unseen_actor and action and action.damaging else whole.verb
        actor = SOMEONE if self.unseen_actor else whole.actor
        cast = self.cast(events, whole.actor, *self.targets)
        if blow_by_blow(whole.events):  # The details are gone, but the headline is still to be kept short.
            events = [Remark("blow-by-blow"), Remark("in-all"), *events]
        return Entry(verb, whole.round, actor, self.targets, events=tuple(events), cast=cast)

    def is_shown(self, events: list[Event]) -> bool:
        """Whether the players see the command itself. A hidden actor's is shown only if it affects someone visible."""
        aimed_at = [*self.whole.targets, *(r.who for r in self.remarks if r.kind == "on")]
        # A verb that this version does not know is hidden, since it might reveal a secret.
        silent = self.whole.verb in _SILENT or self.whole.verb not in self.session.rules.actions
        if silent or self.is_secret_check() or (aimed_at and self.seen.keys().isdisjoint(aimed_at)):
            return False
        turn_change = self.turn_change()
        effects = [event for event in events if event not in turn_change]
        if self.unseen_actor:
            return any(aimed_at if isinstance(event, Rolled) else event.kind != "on" for event in effects)
        return bool(effects) or not self.seen_only_by_effect()

    def is_secret_check(self) -> bool:
        """The players see only their own characters' checks, and not one against someone whom they cannot see."""
        if self.whole.verb != "check":
            return False
        unseen = any(r.kind == "in-secret" or (r.kind == "opposed" and r.who not in self.seen) for r in self.remarks)
        return unseen or not all(id in self.seen and self.seen[id].pc for id in self.whole.targets)

    def volley(self) -> Iterator[Event]:
        """The damage that each member of a volley did, where both it and its target are in view."""
        target = None
        for each in self.remarks:
            target = each.who if each.kind == "member-target" else target
            if each.kind == "member-dealt" and each.who in self.seen and target in self.seen:
                yield each

    def as_turns_pass(self, events: list[Event], whom: Container[str | None]) -> list[Event]:
        """What rules and effects did to these combatants as turns started and ended."""
        remarks = [e for e in events if isinstance(e, Remark) and e.who in whom and e not in self.turn_change()]
        hurt = {r.who for r in remarks if r.kind in ("hp", "hurt")}
        kinds = (*_OF_PLAYERS, "hurt", "healed", "ticked", "ticked-healing")
        return [r for r in remarks if r.kind in kinds or (r.kind == "gained" and r.who in hurt)]

    def seen_only_by_effect(self) -> bool:
        rules, verb = self.session.rules, self.whole.verb
        spends = any(counter.spend_verb == verb for counter in rules.all_counters)
        return (
            verb in _SILENT_UNLESS_SEEN or spends or (verb in rules.actions and rules.actions[verb].seen_only_by_effect)
        )

    def needs_a_hidden_target(self) -> bool:
        """Whether a hidden target makes the command unshowable, as with `give`.

        A list of `targets` can just omit them.
        """
        action = self.session.rules.actions.get(self.whole.verb)
        return self.targets != self.whole.targets and not (action and "targets" in action.args)

    def turn_change(self) -> list[Event]:
        """The public remarks about the turn moving on: a new round, and who and what came or ended with it."""
        kinds = ("expired", "gained", "entered") if any(r.kind == "round" for r in self.remarks) else ("expired",)
        shown = (
            r for r in self.remarks if r.kind in ("round", "announcement") or (r.kind in kinds and r.who in self.seen)
        )
        return [event for each in shown for event in self.event(each)]

    def unattributed(self, events: list[Event]) -> Entry | None:
        """An entry that shows only these effects, with no verb or actor.

        It uses `end`, which the log words that way.
        """
        return Entry("end", self.whole.round, events=tuple(events), cast=self.cast(events)) if events else None

    def cast(self, events: list[Event], *more: str | None) -> dict[str, Role]:
        named = (*more, *(event.who for event in events if isinstance(event, Remark)))
        return {id: Role(self.seen[id].name, self.seen[id].pc, False) for id in named if id in self.seen}

    def event(self, event: Event) -> Iterator[Event]:
        if isinstance(event, Rolled):
            yield from self.outcome(event)
        elif event.who is None:
            if event.kind in _ALWAYS or (event.kind in _OF_THE_ACTION and self.means_show(event)):
                yield event
        elif event.who in self.seen:
            yield from self.effect(event, event.who)

    def outcome(self, rolled: Rolled) -> Iterator[Event]:
        """A roll's outcome without its dice or totals, which would reveal the modifiers on a foe's sheet."""
        word, actor = rolled.verdict.word, self.whole.actor
        if rolled.name in OF_A_TURN_CHANGE or self.is_volley or any(r.kind == "rested" for r in self.remarks):
            return
        if any(target_in(throw.key) not in (None, *self.seen) for throw in rolled.throws):
            return
        # With several targets the outcome is left out: it would not say whose it was. Their conditions show it.
        if word and self.whole.verb == "check" and rolled.throws:
            yield Remark("passed" if rolled.throws[0].passed else "did-not-pass", rolled.throws[0].who)
        elif word and len(self.targets) < 2 and any(t.who in self.seen or t.who == actor for t in rolled.throws):
            yield Rolled(rolled.name, (), Verdict(word, rolled.verdict.score if word == "damage" else None))

    def means_show(self, means: Remark) -> bool:
        """Whether to show an action's weapon or style. A foe's is hidden if it includes a number, such as its ST."""
        role = self.seen.get(self.whole.actor or "")
        figures = any(isinstance(value, Message) and value.args for value in means.args.values())
        return not (self.unseen_actor or self.is_volley) and (not figures or (role is not None and role.pc))

    def effect(self, effect: Remark, who: str) -> Iterator[Remark]:
        if who in self.arriving:
            # Show only the arrival. Other changes in this entry would reveal the state that it had while hidden.
            if effect.kind in _ARRIVALS:
                yield Remark("revealed", who)
        elif effect.kind in _OF_ANYONE_SEEN or (effect.kind in _OF_PLAYERS and self.seen[who].pc):
            yield effect
        elif effect.kind == "hp" and self.hp_shows(who):
            # Hide the amount of a foe's healing, and of reversed healing, since it could reveal the foe's maximum HP.
            if hp_lost(effect) < 0:
                yield Remark("healed", who)
            elif not self.whole.reverses:
                yield remark("hurt", who, n=hp_lost(effect))

    def hp_shows(self, foe: str) -> bool:
        """Whether a change of a foe's HP, or the one that it takes back, happened where the players could see it."""
        cause = self.session.history[self.whole.reverses - 1] if self.whole.reverses else self.whole
        if self.whole.reverses and not (in_fight(cause) or self.seen[foe].of_party):
            return False
        return cause.verb not in (*SHEET_EDITS, "reverse") and foe in cause.cast and not cause.cast[foe].hidden
