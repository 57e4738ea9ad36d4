"""`personal` (個人戦闘): roll-high 3d6 combat between people on foot."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import Condition, Counter, Lasts, Ruleset
from tracker.engine.state import Phase
from tracker.rules.common import surprise
from tracker.rules.common.positions import FACE
from tracker.rules.common.sheet import value
from tracker.rules.common.table import table_actions
from tracker.rules.common.weapons import weapon_actions
from tracker.rules.personal import fate, movement, recovery, summary, wounds
from tracker.rules.personal.attacks import attack, grapple, tactics
from tracker.rules.personal.attacks.blows import less_defence
from tracker.rules.personal.checks import CHECKS
from tracker.rules.personal.glossary import GLOSSARY
from tracker.rules.personal.migrations import MIGRATIONS
from tracker.rules.personal.policy import area_attacks, next_command, next_steps
from tracker.rules.personal.sheet import TYPES, Person, PersonalFight, PersonalRulings, PersonalWeapon


class Personal(Ruleset[PersonalFight, Person]):
    name = "personal"
    fight_type = PersonalFight
    combatant_type = Person
    rulings_type = PersonalRulings
    glossary = GLOSSARY
    migrations = MIGRATIONS
    damage_types = tuple(TYPES)
    order_field = "reaction"
    quick_fields = ("hp", "reaction", "evade", "defence", "weapon.hit", "weapon.damage", "weapon.kind", "sp")
    counters = (Counter("sp", spend_verb="spend", refill_to="sp_max"),)
    checks = CHECKS
    secret_modifiers = ("field.tough", "field.immortal")
    repeated_rolls = per_target_keys = ()
    conditions: ClassVar = {
        **dict.fromkeys(("light-wound", "serious-wound", "holding-on", "choked", "pinned"), Condition(Lasts.DERIVED)),
        "unconscious": Condition(Lasts.DERIVED, grave=True),
        **dict.fromkeys(("prone", *wounds.COVER, "braced"), Condition(Lasts.FIGHT)),
        "knocked-out": Condition(Lasts.FIGHT, grave=True),
        **dict.fromkeys(("moving", "dashing", "defending"), Condition(Lasts.TURN)),
        **surprise.CONDITIONS,
        **dict.fromkeys(("mending", "needs-treatment", "admitted"), Condition(Lasts.LIFTED)),
        **dict.fromkeys(("near-death", "out", "dead"), Condition(Lasts.LIFTED, grave=True)),
    }

    policy = staticmethod(next_command)
    area_attacks = staticmethod(area_attacks)
    next_steps = staticmethod(next_steps)
    skips_turn = staticmethod(surprise.skips_turn)
    round_starts = staticmethod(surprise.thaw)
    leaves = staticmethod(wounds.let_go)
    settle = staticmethod(wounds.settle)
    conditions_of = staticmethod(wounds.conditions)
    untouchable = staticmethod(wounds.untouchable)
    weapon_summary_in = staticmethod(summary.weapon_summary)
    summary = staticmethod(summary.summary)

    def declare_actions(self) -> Iterable[Action]:
        return [
            *attack.ACTIONS,
            *grapple.ACTIONS,
            *movement.ACTIONS,
            *tactics.ACTIONS,
            *recovery.ACTIONS,
            *weapon_actions(self, Cost.SUB, tactics.UNREADY, reloadable=lambda weapon: weapon.kind != "thrown"),
            FACE,
            surprise.start_action(self, lambda person: value(person, "reaction"), attack.tactics_off),
            *table_actions(self),
            *fate.ACTIONS,
        ]

    def gate(self, fight: PersonalFight, action: Action) -> None:
        if not self.skips_turn(fight, fight.actor):
            surprise.bar_until_recovered(fight, action.verb)
            grapple.bar_while_entangled(fight, action.verb)

    def pay(self, fight: PersonalFight, action: Action) -> PersonalFight:
        """A second sub action is paid for with the main action."""
        if action.cost is Cost.SUB and not fight.sub:
            if not fight.main:
                fight.bar("all-spent", remedy="end")
            return replace(fight, main=0)
        return super().pay(fight, action)

    def compulsory(self, fight: PersonalFight) -> str | None:
        return "recover" if turns.left(self, fight)[0] and surprise.is_surprised(fight.actor) else None

    def aided_at_rest(self, patient: Person) -> bool:
        return not patient.has("near-death")

    def has_area(self, combatant: Person) -> bool:
        return combatant.weapon is not None and combatant.weapon.radius is not None

    def rank(self, combatant: Person) -> tuple[float, ...]:
        return (combatant.reaction,)

    def fight_ends(self, fight: PersonalFight) -> PersonalFight:
        forgotten = dict.fromkeys(("dashed_in", "winded_in", "threw_in", "stood_to_fire_in", "moved_to_attack_in"))
        return replace(fight, holds=(), surprise=None).put(
            *(replace(c, **forgotten) for c in fight.combatants.values())
        )

    def hurt(self, fight: PersonalFight, target: Person, amount: int, type: str | None) -> Resolution[PersonalFight]:
        if type and (defence := getattr(target.defence, type)):
            yield remark("soaked", target.id, steps=(less_defence(defence, type),))
            amount = max(0, amount - defence)
        return wounds.lose_hp(fight, target, amount)

    def bar_mark(self, combatant: Person, mark: str) -> Message | None:
        if mark in wounds.WHILE_DOWN and combatant.hp_now > 0:
            return because("only-when-down", condition=say(f"condition.{mark}"))
        return None

    def weapon_summary(self, combatant: Person, weapon: PersonalWeapon | None, /) -> Message:
        return self.weapon_summary_in(PersonalFight(), combatant, weapon)

    def inconsistency(self, fight: PersonalFight) -> Message | None:
        ends = [id for hold in fight.holds for id in (hold.holder, hold.held)]
        able = all(id in fight.combatants and not fight.combatants[id].incapacitated for id in ends)
        sound = able and len(set(ends)) == len(ends) and (not ends or fight.phase is Phase.FIGHT)
        return None if sound else because("state", field="holds")


RULESET = Personal()
