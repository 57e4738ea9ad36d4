"""The manoeuvres that prepare for what comes next: all-out defence (全力防御), aim (狙い), evaluate and feint."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Choice, Option, Resolution
from tracker.engine.trials import Judge, Modifier, Trial, Verdict
from tracker.rules.common.targets import aimed_at, incapacitated, opponent
from tracker.rules.gurps import likely
from tracker.rules.gurps.attacks import defence, styles
from tracker.rules.gurps.attacks.defending import DOUBLE, defence_options
from tracker.rules.gurps.attacks.hit_roll import evaluation, shock
from tracker.rules.gurps.attacks.means import choose_melee_means
from tracker.rules.gurps.sheet import Aim, Character, GurpsFight
from tracker.rules.gurps.success_rolls import margin, roll, succeeds
from tracker.rules.gurps.wounds.injury import untouchable

MOST_EVALUATED = 3


def best_defence(fight: GurpsFight, character: Character) -> str:
    """What an all-out defence goes to, unless another is chosen."""
    return defence.best(defence.against(fight, character.unmark("all-out")).levels)


def defend(fight: GurpsFight) -> Resolution[GurpsFight]:
    able = fight.actor.unmark("all-out")
    defences = defence.against(fight, able)
    options = defence_options(defences.bars, defences.levels)
    double = Option(DOUBLE, say("defence.double"))
    chosen = yield Choice(key="with", options=[*options, double], default=best_defence(fight, able))
    yield remark("with", what=say(f"defence.{chosen}"))
    return fight.put(replace(fight.actor.mark("defending"), defending_with=chosen))


def aim(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    if not (actor.holding and likely.shooting(fight)):
        raise Refusal("aim-ranged")
    target = yield opponent(fight, untouchable)
    steady = actor.aim and (actor.aim.target, actor.aim.weapon) == (target.id, actor.holding)
    turns = actor.aim.turns + 1 if actor.aim and steady else 1
    aiming = replace(actor, aim=Aim(target=target.id, weapon=actor.holding, turns=turns))
    return fight.put(aimed_at(aiming, target, turn=False))


def evaluate(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    target = yield opponent(fight, untouchable)
    before = actor.evaluating.count if actor.evaluating and actor.evaluating.on == target.id else 0
    focus = fight.focus(target.id, min(MOST_EVALUATED, before + 1))
    yield remark("with", what=say("step.bonus", n=focus.count))
    return fight.put(aimed_at(replace(actor, evaluating=focus), target, turn=False))


class FeintContest(Judge, frozen=True):
    """The outcome is the feint's margin if it passes, less the resistance's if that passes."""

    def margins(self, dice: Sequence[int], bonuses: Sequence[float]) -> list[int]:
        return [
            margin(shown, level) if succeeds(shown, level) else 0 for shown, level in zip(dice, bonuses, strict=True)
        ]

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> int:
        feinted, resisted = self.margins(dice, bonuses)
        return max(0, feinted - resisted)

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        feinted, resisted = self.margins(dice, bonuses)
        return Verdict("success" if feinted > resisted else "failure", feinted, resisted)


def _against_a_feint(target: Character) -> int:
    levels = [target.level_with(None)]
    levels += [target.level_with(target.weapon)] if target.weapon and not target.weapon.ranged else []
    return max([*levels, target.level("shield")] if target.shield else levels)


def feint(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor, means = fight.actor, (yield from choose_melee_means(fight))
    target = yield opponent(fight, untouchable, incapacitated)
    means.need_reach(fight, actor, target)
    options = [Option(style, styles.LABELS[style]) for style in (styles.PLAIN, "double")]
    if (yield Choice(key="style", options=options, default=styles.PLAIN, declared=True)) == "double":
        yield remark("with", what=styles.LABELS["double"])
        fight = styles.all_out(fight, "double")
    might = roll("might", actor, *means.level(actor), evaluation(actor, target), shock(fight, actor))
    resist = roll("resist", target, Modifier("modifier.skill", _against_a_feint(target), True))
    lead = yield Trial("contest", (might, resist), FeintContest())
    yield remark("feinted", target.id, n=-lead) if lead else FAILED
    feinting = replace(fight.actor, feint=fight.focus(target.id, lead)) if lead else fight.actor
    return fight.put(aimed_at(feinting, target))


ACTIONS = [
    Action("defend", defend, Cost.MAIN, "d", ("with",)),
    Action("aim", aim, Cost.MAIN, "i", ("target",), shown=likely.shooting, likely=likely.shooting),
    Action("evaluate", evaluate, Cost.MAIN, ";", ("target",), likely=likely.evaluating),
    Action(
        "feint",
        feint,
        Cost.MAIN,
        "Q",
        args=("target",),
        options={"weapon": "w", "style": "s"},
        rolls=("might", "resist"),
        likely=likely.feinting,
    ),
]
