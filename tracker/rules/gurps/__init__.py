"""`gurps`: roll-under 3d6 basic combat. GURPS is a trademark of Steve Jackson Games, and this is unofficial."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.files.importing import Importer
from tracker.engine.message import Message, because
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import Condition, Counter, Lasts, Ruleset
from tracker.rules.common import surprise
from tracker.rules.common.positions import FACE
from tracker.rules.common.sheet import value
from tracker.rules.common.table import table_actions
from tracker.rules.common.weapons import weapon_actions
from tracker.rules.gurps import attack, defence, injury, manoeuvres, sheet, summary, tactics
from tracker.rules.gurps.checks import CHECKS
from tracker.rules.gurps.damage import TYPES, Injury
from tracker.rules.gurps.glossary import GLOSSARY
from tracker.rules.gurps.migrations import MIGRATIONS
from tracker.rules.gurps.policy import next_command, next_steps
from tracker.rules.gurps.sheet import GRAVEST_FIRST, Character, GurpsFight, GurpsRulings

_KEEPS_AIM = ("aim", "attack", "step", "face", "end", "delay", "recover", "endure")


def turn_begun(c: Character) -> Character:
    """Reset the defences used since the last turn, and turn the HP lost since then into shock."""
    if not (c.parries or c.blocked or c.retreated or c.attacked_on_the_move or c.defending_with or c.hp_lost):
        return c
    return replace(
        c,
        parries=0,
        blocked=False,
        retreated=False,
        attacked_on_the_move=False,
        defending_with=c.defending_with if c.has("defending") else None,
        shock=injury.shock_from(c),
        hp_lost=0,
    )


def turn_over(character: Character) -> Character:
    return replace(character, shock=0, endured=False)


class Gurps(Ruleset[GurpsFight, Character]):
    name = "gurps"
    fight_type = GurpsFight
    combatant_type = Character
    rulings_type = GurpsRulings
    counters = (Counter("fp", most="fp", now="fp_now"),)
    checks = CHECKS
    glossary = GLOSSARY
    migrations = MIGRATIONS
    damage_types = tuple(TYPES)
    injury_rolls = injury.INJURY_ROLLS
    repeated_rolls = ("death",)
    per_target_keys = injury.INJURY_ROLLS
    own_labels = ("st", "dx")
    derived_fields = ("hp", "speed", "move", "dodge", "will", "per", "fp")
    order_field = "speed"
    quick_fields = ("st", "dx", "iq", "ht", "hp", "dr", "weapon.level", "weapon.damage", "weapon.range")
    conditions: ClassVar = {
        **dict.fromkeys(("reeling", "shock"), Condition(Lasts.DERIVED)),
        "prone": Condition(Lasts.FIGHT),
        "stunned": Condition(Lasts.FIGHT, stuns=True),
        **dict.fromkeys(("all-out", "defending"), Condition(Lasts.TURN)),
        **surprise.CONDITIONS,
        **dict.fromkeys(reversed(GRAVEST_FIRST), Condition(Lasts.LIFTED, grave=True)),
    }

    policy = staticmethod(next_command)
    next_steps = staticmethod(next_steps)
    skips_turn = staticmethod(surprise.skips_turn)
    round_starts = staticmethod(surprise.thaw)
    conditions_of = staticmethod(injury.conditions)
    untouchable = staticmethod(injury.untouchable)
    skill_level = staticmethod(Character.level)
    derive = staticmethod(sheet.derive)
    review = staticmethod(sheet.review)
    weapon_summary = staticmethod(summary.weapon_summary)
    summary = staticmethod(summary.summary)

    def new_rulings(self) -> GurpsRulings:
        return GurpsRulings(criticals=True, knockback=True, arcs=True)

    def importers(self) -> Iterable[Importer]:
        from tracker.rules.gurps.gcs import GcsImporter
        from tracker.rules.gurps.stat_blocks import StatBlockImporter

        return [GcsImporter(), StatBlockImporter()]

    def declare_actions(self) -> Iterable[Action]:
        return [
            *attack.ACTIONS,
            *manoeuvres.ACTIONS,
            *tactics.ACTIONS,
            *injury.ACTIONS,
            *weapon_actions(self, Cost.MAIN),
            FACE,
            surprise.start_action(self, lambda character: value(character, "speed")),
            *table_actions(self),
        ]

    def gate(self, fight: GurpsFight, action: Action) -> None:
        if not self.skips_turn(fight, fight.actor):
            injury.bar_until_able(fight, action.verb)

    def pay(self, fight: GurpsFight, action: Action) -> GurpsFight:
        """Any action that comes between an aim and its shot ends the aim."""
        actor = fight.actor
        if actor.aim and action.verb not in _KEEPS_AIM:
            fight = fight.put(replace(actor, aim=None))
        return super().pay(fight, action)

    def compulsory(self, fight: GurpsFight) -> str | None:
        return "recover" if turns.left(self, fight)[0] and fight.actor.has(*injury.MUST_RECOVER) else None

    def suggested(self, fight: GurpsFight) -> str | None:
        endure = turns.left(self, fight)[0] and injury.must_endure(fight)
        return self.compulsory(fight) or ("endure" if endure else None)

    def rank(self, combatant: Character) -> tuple[float, ...]:
        return combatant.speed, combatant.dx

    def on_turn_start(self, fight: GurpsFight, combatant: Character) -> GurpsFight:
        after = turn_begun(combatant)
        return fight if after is combatant else fight.put(after)

    def on_turn_end(self, fight: GurpsFight, combatant: Character) -> GurpsFight:
        return fight.put(turn_over(combatant)) if combatant.shock or combatant.endured else fight

    def fight_ends(self, fight: GurpsFight) -> GurpsFight:
        rested = (replace(turn_over(turn_begun(c)), aim=None) for c in fight.combatants.values())
        return replace(fight, surprise=None).put(*rested)

    def leaves(self, fight: GurpsFight, id: str) -> GurpsFight:
        return fight.put(*(replace(c, aim=None) for c in fight.combatants.values() if c.aim and c.aim.target == id))

    def hurt(self, fight: GurpsFight, target: Character, amount: int, type: str | None) -> Resolution[GurpsFight]:
        if type:
            armour = Injury(type, target.dr_at(target.torso).against(type))
            amount = armour.outcome([amount], [])
            if armour.steps():
                yield remark("soaked", target.id, steps=armour.steps())
        return (yield from injury.injure(fight, target, amount))

    def settle(self, fight: GurpsFight, before: Character, after: Character) -> GurpsFight:
        if after.has("defending") and after.defending_with is None:
            after = replace(after, defending_with=defence.choices(after)[1])
        return injury.settle(fight, before, after)

    def inconsistency(self, fight: GurpsFight) -> Message | None:
        aims = (character.aim for character in fight.combatants.values())
        return (
            because("state", field="aim") if any(aim and aim.target not in fight.combatants for aim in aims) else None
        )


RULESET = Gurps()
