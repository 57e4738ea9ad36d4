"""The GM's effects at work. Play, odds and simulation all get them from `under_effects`, and from nowhere else.

A rule knows nothing of effects. It is given a fight whose sheets have their `stats` added, its rolls get their
modifiers as they pass, and the sheets are put back afterwards.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.events import Remark, remark
from tracker.engine.fields import Group, Kind, Levels, fields_of
from tracker.engine.house.declared import ALL, Check, Effect
from tracker.engine.house.formulas import read_formula
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Resolution, Step, Unrolled
from tracker.engine.rolls import RollContext, with_modifiers, with_steps_changed
from tracker.engine.ruleset import AnyRuleset, Ruleset
from tracker.engine.state import AnyCombatant, AnyFight, Bearer, F
from tracker.engine.trials import Modifier, Roll, Trial, plain_key
from tracker.engine.words import fold, match, narrow

SKILLS = "skills"


def borne(fight: AnyFight, combatant: AnyCombatant) -> list[Effect]:
    """The effects that are on someone, in the order in which they were marked."""
    effects = fight.house.effects
    return [effects[mark] for mark in combatant.marks if mark in effects] if effects else []


def about_mark(fight: AnyFight, kind: str, who: str | None, mark: str) -> Remark:
    """A remark that names a mark, and says so if the players must never see it."""
    secret = mark in fight.house.effects and fight.house.effects[mark].secret
    return remark(kind, who, condition=Message(f"condition.{mark}"), secret=1 if secret else None)


def mark_named(rules: AnyRuleset, fight: AnyFight, text: str) -> str:
    """One of the ruleset's conditions in any of its words, or an effect in any spelling, or else a label."""
    effect = fight.house.effect(text)
    return effect.name if effect else match(text, rules.conditions, rules.glossary) or narrow(text)


def as_marked(combatant: AnyCombatant, name: str) -> str:
    return next((mark for mark in combatant.marks if fold(mark) == fold(name)), name)


def put_on(rules: AnyRuleset, fight: F, id: str, name: str, rounds: int | None = None) -> F:
    """Mark someone. A turn of theirs that is under way neither counts it down nor ends with a check against it."""
    before = fight.combatants[id]
    mark, effect = as_marked(before, name), fight.house.effects.get(name)
    fresh = before.fresh_marks
    if (rounds or (effect and effect.ends)) and id == fight.turn_owner and mark not in fresh:
        fresh = (*fresh, mark)
    marked: F = rules.settle(
        fight, before, replace(before, marks=before.marks | {mark: rounds or 0}, fresh_marks=fresh)
    )
    return marked


def lift(rules: AnyRuleset, fight: F, id: str, *marks: str) -> F:
    before = fight.combatants[id]
    lifted: F = rules.settle(fight, before, before.unmark(*marks))
    return lifted


# Stats


class _Affected(NamedTuple):
    effects: object
    """The fight's, which this was worked out from."""
    written: AnyCombatant
    with_stats: AnyCombatant
    bearer: Bearer


_latest: dict[str, _Affected] = {}
"""By id. A command changes few combatants, so those of the rest are still good. They are checked by identity."""
_latest_fight: list[tuple[object, object]] = [(None, None)]
"""A fight as it was given and as affected. The app asks about the same one many times for each key."""


def _affected_one(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> _Affected | None:
    known = _latest.get(combatant.id)
    if known and known.written is combatant and known.effects is fight.house.effects:
        return known
    if not (effects := borne(fight, combatant)):
        return None
    if len(_latest) > 2 * limits.COMBATANTS:
        _latest.clear()
    values = _with_stats(rules, combatant, effects)
    bearer = Bearer(combatant.hp_now, {key: getattr(combatant, key) for key in values})
    known = _Affected(fight.house.effects, combatant, replace(combatant, **values) if values else combatant, bearer)
    _latest[combatant.id] = known
    return known


def _written_one(combatant: AnyCombatant, bearer: Bearer) -> AnyCombatant:
    known = _latest.get(combatant.id)
    untouched = known and known.with_stats is combatant and known.bearer is bearer
    return known.written if known and untouched else replace(combatant, **bearer.written)


def affected(rules: AnyRuleset, fight: F) -> F:
    """The fight with every effect's `stats` added to its bearer's sheet. It is for reading, and is never stored."""
    if not fight.house.effects:
        return fight
    if fight.bearers:  # A rule is asking from within another.
        return _affected_all(rules, as_written(rules, fight))
    written, known = _latest_fight[0]
    if fight is not written:
        _latest_fight[0] = fight, (known := _affected_all(rules, fight))
    return cast("F", known)


def _affected_all(rules: AnyRuleset, fight: F) -> F:
    bearers, changed = {}, []
    for combatant in fight.combatants.values():
        if combatant.marks and (found := _affected_one(rules, fight, combatant)):
            bearers[combatant.id] = found.bearer
            changed.append(found.with_stats)
    return replace(fight.put(*changed), bearers=bearers) if bearers else fight


def as_written(rules: AnyRuleset, fight: F) -> F:
    """Undo `affected`, and end the effects that last until a hurt for whoever has lost HP since."""
    if not (bearers := fight.bearers):
        return fight
    here = [(fight.combatants[id], bearer) for id, bearer in bearers.items() if id in fight.combatants]
    fight = replace(fight, bearers={}).put(*(_written_one(c, bearer) for c, bearer in here if bearer.written))
    for combatant, bearer in here:
        if combatant.hp_now < bearer.hp_now:
            fight = after_hurt(rules, fight, combatant.id)
    return fight


def after_hurt(rules: AnyRuleset, fight: F, id: str) -> F:
    ended = [effect.name for effect in borne(fight, fight.combatants[id]) if effect.until == "hurt"]
    return lift(rules, fight, id, *ended) if ended else fight


def _with_stats(rules: AnyRuleset, combatant: AnyCombatant, effects: Sequence[Effect]) -> dict[str, Any]:
    sums = Counter[str]()
    for effect in effects:
        sums.update(effect.stats)
    values: dict[str, Any] = {}
    # Skills come last, since one that the sheet lacks may follow from a number that has changed.
    for key in sorted(sums, key=lambda key: key.startswith(SKILLS)):
        head, _, part = key.partition(".")
        field, so_far = fields_of(type(combatant))[head], replace(combatant, **values)
        value = getattr(so_far, field.attribute)
        if isinstance(field.kind, Levels):
            name = next((name for name in value if fold(name) == fold(part)), part)
            values[field.attribute] = value | {name: rules.skill_level(so_far, name) + sums[key]}
        else:
            values[field.attribute] = _plus(field.kind, value, part, sums[key])
    return values


def _plus(kind: Kind, value: Any, part: str, n: int) -> Any:
    if value is None:
        return None
    if not isinstance(kind, Group):
        return kind.plus(value, n)
    fields = [field for field in fields_of(kind.struct).values() if part in ("", field.key)]
    return replace(value, **{f.attribute: _plus(f.kind, getattr(value, f.attribute), "", n) for f in fields})


# Rolls


def against(fight: AnyFight, target: AnyCombatant, key: str, *, passes_or_fails: bool = False) -> list[Modifier]:
    """What the target's effects add to a roll of whoever attacks it."""
    return _modifiers(((effect, effect.against) for effect in borne(fight, target)), key, passes_or_fails)


def _modifiers(tables: Iterable[tuple[Effect, dict[str, int]]], key: str, passes_or_fails: bool) -> list[Modifier]:
    sums = ((effect, table.get(key, 0) + (table.get(ALL, 0) if passes_or_fails else 0)) for effect, table in tables)
    return [Modifier(f"condition.{effect.name}", n) for effect, n in sums if n]


def _passes_or_fails(trial: Trial, roll: Roll) -> bool:
    """Only a roller's first roll in a trial counts, so that a bonus die does not get `all` a second time."""
    return roll is next(each for each in trial.rolls if each.who == roll.who) and trial.judge.decides(trial.rolls)


def _stats_named(rules: AnyRuleset, roller: AnyCombatant, effects: Sequence[Effect], roll: Roll) -> list[Modifier]:
    """The roll's modifiers, with each effect's share of a sheet's number listed under the effect's name."""
    modifiers = list(roll.modifiers)
    for index, modifier in enumerate(roll.modifiers):
        group, _, name = modifier.name.partition(".")
        stat = fold({"field": name, "skill": f"{SKILLS}.{name}"}.get(group, ""))
        shares = [
            Modifier(f"condition.{e.name}", n) for e in effects for key, n in e.stats.items() if fold(key) == stat
        ]
        if shares and modifier.value == (
            rules.skill_level(roller, name) if group == "skill" else getattr(roller, name)
        ):
            modifiers[index] = replace(modifier, value=modifier.value - sum(share.value for share in shares))
            modifiers += shares
    return modifiers


def under_effects(
    rules: AnyRuleset, fight: F, rule: Callable[[F], Resolution[F]], verb: str, actor: str | None
) -> Resolution[F]:
    """Run a rule with the GM's effects and the ruleset's `outside_modifiers`. Calls may be nested."""
    if not fight.house.effects and type(rules).outside_modifiers is Ruleset.outside_modifiers:
        return rule(fight)  # There are none, and a simulation is faster without the extra step.
    return _under_effects(rules, affected(rules, fight), rule, verb, actor)


def _under_effects(
    rules: AnyRuleset, fight: F, rule: Callable[[F], Resolution[F]], verb: str, actor: str | None
) -> Resolution[F]:
    used_up: dict[str, list[str]] = {}
    is_attack = verb in rules.actions and rules.actions[verb].is_attack

    def modifiers(trial: Trial, roll: Roll, context: RollContext) -> list[Modifier]:
        roller, key = fight.combatants.get(roll.who or ""), plain_key(roll.key)
        effects = borne(fight, roller) if roller else []
        alone = is_attack and roll.who == actor and len(context.targets) == 1 and not roll.shared
        target = fight.combatants.get(context.targets[0]) if alone else None
        found = _stats_named(rules, roller, effects, roll) if roller and effects else [*roll.modifiers]
        if effects or (target and target.id in fight.bearers):
            decides = _passes_or_fails(trial, roll)
            for effect in effects:
                found += (own := _modifiers([(effect, effect.rolls)], key, decides))
                if own and effect.until == "roll":
                    used_up.setdefault(str(roll.who), []).append(effect.name)
            found += against(fight, target, key, passes_or_fails=decides) if target else []
        return [*found, *rules.outside_modifiers(fight, roll, context)]

    def keep_renewed(step: Step) -> Step:
        if isinstance(step, Remark) and step.kind == "renewed" and step.who in used_up:
            used_up[step.who] = [m for m in used_up[step.who] if Message(f"condition.{m}") != step.args["condition"]]
        return step

    steps = with_modifiers(rule(fight), verb, actor, modifiers)
    if any(effect.until == "roll" for effect in fight.house.effects.values()):
        steps = with_steps_changed(steps, keep_renewed)
    after = as_written(rules, (yield from steps))
    for id, marks in used_up.items():
        after = lift(rules, after, id, *marks) if id in after.combatants else after
    return after


def unrolled(fight: AnyFight, trial: Trial) -> Generator[Step, Any, Sequence[Modifier]]:
    """The modifiers of a one-roll trial whose dice the rule has fixed. Effects count, and are used up, as on a roll."""
    modifiers: Sequence[Modifier] | None = (yield Unrolled(trial)) if fight.bearers else None
    return trial.rolls[0].modifiers if modifiers is None else modifiers


def inflicting(rules: AnyRuleset, fight: F, attack: Resolution[F]) -> Resolution[F]:
    """Run an attack, and put its weapon's `inflicts` on whoever loses HP to it."""
    used: set[object] = set()

    def note(step: Step, _: Any) -> None:
        if isinstance(step, Remark) and step.kind == "using":
            used.add(step.args.get("weapon"))

    after = yield from with_steps_changed(attack, lambda step: step, note)
    others = (c for c in after.combatants.values() if c.id != fight.actor.id)
    hurt = [c.id for c in others if c.hp_now < fight.combatants.get(c.id, c).hp_now]
    for weapon in fight.actor.weapons:
        if weapon.name in used and weapon.inflicts_mark:
            for id in hurt:
                after = yield from inflict(rules, after, id, weapon.inflicts_mark, weapon.inflicts_rounds)
    return after


def inflict(rules: AnyRuleset, fight: F, id: str, text: str, rounds: int | None) -> Resolution[F]:
    """Mark the target of a weapon or an ability."""
    fight = affected(rules, fight)  # This ends what lasted until a hurt, so that the same blow can put it on again.
    mark = mark_named(rules, fight, text)
    if reason := rules.bar_mark(fight.combatants[id], mark):
        yield remark("not-marked", id, cause=reason)
        return fight
    if any(effect.name == mark and effect.until == "roll" for effect in borne(fight, fight.combatants[id])):
        yield about_mark(fight, "renewed", id, mark)  # This keeps it on, even if a roll has just used it up.
    return put_on(rules, fight, id, mark, rounds)


def heal_after_hurt(rules: AnyRuleset, fight: F, id: str, points: int) -> F:
    """Heal someone whom the same rule may have hurt. What lasts until a hurt ends, even if all the HP come back."""
    fight = affected(rules, fight)
    healed: F = rules.heal(fight, fight.combatants[id], points)
    return healed


# Checks and amounts, which abilities use too


def check_roll(rules: AnyRuleset, fight: AnyFight, key: str, combatant: AnyCombatant, what: str) -> Roll:
    """`what` is in code words, as `HouseWords.check` gives it."""
    if rules.checks is None:
        raise Refusal("no-checks", ruleset=rules.name)
    modifiers = [
        Modifier(f"field.{name}", getattr(combatant, name), True)
        if name in rules.checks.numbers
        else Modifier(f"skill.{name}", rules.skill_level(combatant, name), True)
        for name in rules.checks.parts(what)
    ]
    return rules.checks.roll(fight, key, combatant, modifiers)


def check_trial(
    rules: AnyRuleset, fight: AnyFight, key: str, combatant: AnyCombatant, check: Check, target: int | None = None
) -> Trial:
    """Its outcome is true for a pass."""
    roll = check_roll(rules, fight, key, combatant, check.check)
    assert rules.checks
    return Trial(key, (roll,), rules.checks.judge(fight, check.difficulty, target))


def rolled(key: str, who: str | None, amount: str) -> Generator[Step, Any, int]:
    """An amount of damage or healing, which is never under 0."""
    formula = read_formula(amount)
    return max(0, int((yield formula.trial(key, who)) if formula.fixed is None else formula.fixed))


# As a turn starts and ends


def tick(rules: AnyRuleset, effect: Effect, fight: F, bearer: AnyCombatant) -> Resolution[F]:
    """An effect's damage and healing, as from the GM's commands."""
    if effect.damage and not rules.untouchable(bearer):
        points = yield from rolled("tick", bearer.id, effect.damage)
        yield about_mark(fight, "ticked", bearer.id, effect.name)
        fight = yield from rules.hurt(fight, bearer, points, effect.type)
    if effect.heal and not rules.untouchable(bearer := fight.combatants[bearer.id]):
        points = yield from rolled("tick", bearer.id, effect.heal)
        yield about_mark(fight, "ticked-healing", bearer.id, effect.name)
        fight = heal_after_hurt(rules, fight, bearer.id, points)
    return fight


def shake(rules: AnyRuleset, effect: Effect, fight: F, bearer: AnyCombatant) -> Resolution[F]:
    """The check that ends an effect. Ruling: the incapacitated cannot try."""
    if effect.ends is None or effect.name in bearer.fresh_marks or bearer.incapacitated:
        return fight
    if not (yield check_trial(rules, fight, "shake", bearer, effect.ends)):
        yield about_mark(fight, "lingers", bearer.id, effect.name)
        return fight
    yield about_mark(fight, "expired", bearer.id, effect.name)
    return lift(rules, fight, bearer.id, effect.name)
