"""`check`: rolling a number of the sheet or a skill, for one or several, alone or against someone."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from tracker.engine.actions import ANY_TIME, Action
from tracker.engine.effects import SKILLS, check_roll, check_trial
from tracker.engine.events import FAILED, remark
from tracker.engine.house.checks import Checks
from tracker.engine.house.declared import Check
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Number, Option, Resolution, Switch, Target, Text
from tracker.engine.rolls import for_each_target
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.state import AnyCombatant, F
from tracker.engine.trials import Judge, Roll, Trial, Verdict
from tracker.rules.common.targets import incapacitated


class SharedResistRoll(Judge, frozen=True):
    """The one roll that several checks are to meet. Its outcome is its dice and its bonus."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> tuple[int, float]:
        return dice[0], bonuses[0]

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict()

    def decides(self, rolls: Sequence[Roll]) -> bool:
        return True


class AgainstSharedRoll(Judge, frozen=True):
    """A contest whose other side has been rolled already."""

    contest: Judge
    dice: int
    bonus: float

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        return self.contest.outcome([dice[0], self.dice], [bonuses[0], self.bonus])

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return self.contest.verdict([dice[0], self.dice], [bonuses[0], self.bonus])


def _name_of(checks: Checks, what: str) -> Message:
    """What is rolled, for the log."""
    first, *rest = checks.parts(what)
    name = say(checks.name_key(first))
    return say("check.sum", first=name, rest=_name_of(checks, checks.joined(rest))) if rest else name


def _suggestions(checks: Checks, words: HouseWords, rollers: Sequence[AnyCombatant]) -> list[Option]:
    """All that can be rolled, with the rollers' own skills first."""
    own = (name for roller in rollers for name in getattr(roller, SKILLS, ()))
    return [Option(name, say(checks.name_key(name))) for name in dict.fromkeys((*own, *words.rollable))]


def check(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if (checks := rules.checks) is None:
        raise Refusal("no-checks", ruleset=rules.name)
    words = HouseWords.of(rules, fight)
    rollers = yield Target(key="who", fight=fight, bar=incapacitated, several=True, groups=True, groups_on_stage=True)

    def bar_opponent(other: AnyCombatant) -> Message | None:
        return because("self") if other in rollers else incapacitated(other)

    other = yield Target(key="vs", fight=fight, bar=bar_opponent, optional=True, declared=True, minor=True)
    suggestions = _suggestions(checks, words, [other] if other else rollers)
    alone = None if other else because("needs-key", key="with", other="vs")
    theirs = yield Text(
        key="with", suggestions=suggestions, optional=True, declared=True, barred=alone, label=say("check.with")
    )
    barred = because("not-both", key="difficulty", other="vs") if other else None
    barred = barred if checks.has_difficulty else because("no-difficulty", ruleset=rules.name)
    difficulty = yield Number(key="difficulty", least=1, optional=True, declared=True, barred=barred)
    secret = yield Switch(key="secret", declared=True)
    barred = because("not-both", key="target", other="difficulty") if difficulty else barred
    target = yield Number(key="target", optional=True, declared=True, barred=barred, label=say("check.target"))
    what = words.check((yield Text(key="skill", suggestions=_suggestions(checks, words, rollers))))

    yield remark("with", what=_name_of(checks, what))
    if secret:
        yield remark("in-secret")
    resist, met = None, None
    if other:
        theirs = words.check(theirs) if theirs else what
        yield remark("opposed", other.id, what=_name_of(checks, theirs))
        resist = check_roll(rules, fight, "resist", other, theirs)
    if resist and len(rollers) > 1:
        met = AgainstSharedRoll(checks.contest, *(yield Trial("resist", (resist,), SharedResistRoll())))

    def roll(fight: F, roller: AnyCombatant) -> Resolution[F]:
        trial = check_trial(rules, fight, "check", roller, Check(check=what, difficulty=difficulty), target)
        if resist:
            trial = Trial("contest", trial.rolls if met else (*trial.rolls, resist), met or checks.contest)
        if not (yield trial):
            yield FAILED
        return fight

    return (yield from for_each_target(fight, rollers, roll))


def actions(rules: AnyRuleset) -> Iterable[Action]:
    yield Action(
        "check",
        partial(check, rules),
        key="j",
        args=("who", "skill"),
        options={"difficulty": "d", "target": "t", "vs": "v", "with": "w", "secret": "s"},
        rolls=("check", "resist"),
        phases=ANY_TIME,
        shown=lambda _: rules.checks,
        per_target_keys=("check",),
        known_names=lambda fight: HouseWords.of(rules, fight).rollable,
    )
