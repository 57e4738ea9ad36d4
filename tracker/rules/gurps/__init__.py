"""`gurps`: roll-under 3d6 basic combat. GURPS is a trademark of Steve Jackson Games, and this is unofficial."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.files.importing import Importer
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import Condition, Counter, Lasts, Ruleset
from tracker.rules.common import surprise
from tracker.rules.common.positions import FACE
from tracker.rules.common.sheet import value
from tracker.rules.common.table import table_actions
from tracker.rules.gurps import movement, recovery, sheet, spells, summary, turn
from tracker.rules.gurps.attacks import attack, explosions, grappling, slam, tactics
from tracker.rules.gurps.book_surprise import by_the_book
from tracker.rules.gurps.checks import CHECKS
from tracker.rules.gurps.damage import TYPES
from tracker.rules.gurps.glossary import GLOSSARY
from tracker.rules.gurps.manoeuvres import preparing, readying
from tracker.rules.gurps.migrations import MIGRATIONS
from tracker.rules.gurps.policy import next_command, spell_attacks
from tracker.rules.gurps.sheet import GRAVEST_FIRST, Character, GurpsFight, GurpsRulings, Spell
from tracker.rules.gurps.sheet.postures import COVERS, LOW_POSTURES
from tracker.rules.gurps.wounds import consciousness, gm_commands, injury
from tracker.rules.gurps.wounds.crippling import CRIPPLED

_DERIVED = ("reeling", "shock", "tired", "staggered", "concentrating", "grappled", "pinned", "holding-on")


class Gurps(Ruleset[GurpsFight, Character]):
    name = "gurps"
    fight_type = GurpsFight
    combatant_type = Character
    rulings_type = GurpsRulings
    counters = (Counter("fp", most="fp", now="fp_now"),)
    checks = CHECKS
    secret_modifiers = (
        "modifier.size",
        "modifier.at-weapon",
        "verb.feint",
        "field.thrown",
        "key.where",
        "key.deceptive",
    )
    glossary = GLOSSARY
    migrations = MIGRATIONS
    damage_types = tuple(TYPES)
    injury_rolls = injury.INJURY_ROLLS
    repeated_rolls = ("defend", "location", "side", "damage", "shrapnel", "death", "knockdown", "footing", "fumble")
    per_target_keys = (*injury.INJURY_ROLLS, "location", "side")
    own_labels = ("st", "dx")
    derived_fields = ("hp", "speed", "move", "dodge", "will", "per", "fp")
    order_field = "speed"
    quick_fields = ("st", "dx", "iq", "ht", "hp", "dr", "weapon.level", "weapon.damage", "weapon.range")
    conditions: ClassVar = {
        **dict.fromkeys(_DERIVED, Condition(Lasts.DERIVED)),
        "prone": Condition(Lasts.FIGHT),
        "stunned": Condition(Lasts.FIGHT, stuns=True),
        **dict.fromkeys((*LOW_POSTURES, *COVERS, *readying.NOT_READY), Condition(Lasts.FIGHT)),
        **dict.fromkeys(("all-out", "defending", "off-balance"), Condition(Lasts.TURN)),
        **surprise.CONDITIONS,
        **dict.fromkeys(CRIPPLED, Condition(Lasts.LIFTED, cripples=True)),
        **dict.fromkeys(reversed(GRAVEST_FIRST), Condition(Lasts.LIFTED, grave=True)),
    }

    policy = staticmethod(next_command)
    area_attacks = staticmethod(spell_attacks)
    has_area = staticmethod(explosions.holds_an_explosive)
    caught_with = staticmethod(explosions.caught_with)
    next_steps = staticmethod(recovery.next_steps)
    skips_turn = staticmethod(turn.is_skipped)
    round_starts = staticmethod(turn.round_starts)
    leaves = staticmethod(turn.forget)
    conditions_of = staticmethod(injury.conditions)
    untouchable = staticmethod(injury.untouchable)
    skill_level = staticmethod(Character.level)
    derive = staticmethod(sheet.derive)
    review = staticmethod(sheet.review)
    weapon_summary = staticmethod(summary.weapon_summary)
    trait_name = staticmethod(summary.trait_name)
    summary = staticmethod(summary.summary)

    def new_rulings(self) -> GurpsRulings:
        return GurpsRulings(criticals=True, knockback=True, arcs=True)

    def importers(self) -> Iterable[Importer]:
        from tracker.rules.gurps.gcs import GcsImporter
        from tracker.rules.gurps.stat_blocks import StatBlockImporter

        return [GcsImporter(), StatBlockImporter()]

    def bar_rest(self, patient: Character) -> Message | None:
        dying = patient.has("mortally-wounded") and not patient.has("dead")
        return because("is", name=patient.name, condition=say("condition.mortally-wounded")) if dying else None

    def declare_actions(self) -> Iterable[Action]:
        return [
            *attack.ACTIONS,
            *preparing.ACTIONS,
            spells.action(self),
            *movement.ACTIONS,
            *tactics.ACTIONS,
            *grappling.ACTIONS,
            *slam.ACTIONS,
            *consciousness.ACTIONS,
            *readying.actions(self),
            FACE,
            *explosions.ACTIONS,
            *recovery.ACTIONS,
            surprise.start_action(self, lambda character: value(character, "speed"), own_lead=by_the_book),
            *(gm_commands.extended(self, action) for action in table_actions(self)),
        ]

    def powers_of(self, combatant: Character) -> Iterable[Spell]:
        return combatant.spells

    def gate(self, fight: GurpsFight, action: Action) -> None:
        if not self.skips_turn(fight, fight.actor):
            turn.gate(fight, action.verb)

    def pay(self, fight: GurpsFight, action: Action) -> GurpsFight:
        actor = fight.actor
        if actor.aim or actor.casting:
            fight = fight.put(turn.interrupted_by(actor, action))
        if action.verb in movement.PAY_FOR_THEMSELVES:
            return fight
        if action.verb == "move" and fight.paused:  # An interruption has no step, and may still be a move.
            action = replace(action, cost=Cost.MAIN)
        return super().pay(fight, action)

    def compulsory(self, fight: GurpsFight) -> str | None:
        return "recover" if turns.left(self, fight)[0] and fight.actor.has(*consciousness.MUST_RECOVER) else None

    def suggested(self, fight: GurpsFight) -> str | None:
        if not turns.left(self, fight)[0]:
            return None
        hold = fight.hold_on(fight.actor)
        escape = "escape" if hold and hold.pinned else None
        return self.compulsory(fight) or ("endure" if consciousness.must_endure(fight) else escape)

    def rank(self, combatant: Character) -> tuple[float, ...]:
        return combatant.speed, combatant.dx

    def on_turn_start(self, fight: GurpsFight, combatant: Character) -> GurpsFight:
        after = turn.as_turn_starts(combatant)
        return fight if after is combatant else fight.put(after)

    def on_turn_end(self, fight: GurpsFight, combatant: Character) -> GurpsFight:
        after = turn.as_turn_ends(combatant)
        return fight if after is combatant else fight.put(after)

    def fight_ends(self, fight: GurpsFight) -> GurpsFight:
        return replace(fight, surprise=None, holds=()).put(*map(turn.after_the_fight, fight.combatants.values()))

    def hurt(self, fight: GurpsFight, target: Character, amount: int, type: str | None) -> Resolution[GurpsFight]:
        return gm_commands.hurt(fight, target, amount, type, target.torso)

    def settle(self, fight: GurpsFight, before: Character, after: Character) -> GurpsFight:
        if after.has("defending") and after.defending_with is None:
            after = replace(after, defending_with=preparing.best_defence(fight, after))
        return injury.settle(fight, before, after)

    def inconsistency(self, fight: GurpsFight) -> Message | None:
        for c in fight.combatants.values():
            named = {"aim": c.aim and c.aim.target, "evaluating": c.evaluating and c.evaluating.on}
            for field, id in (named | {"feint": c.feint and c.feint.on}).items():
                if id is not None and id not in fight.combatants:
                    return because("state", field=field)
        holders, held = {hold.holder for hold in fight.holds}, {hold.held for hold in fight.holds}
        sound = len(holders) == len(held) == len(fight.holds) and holders | held <= fight.combatants.keys()
        return None if sound and all(h.holder != h.held for h in fight.holds) else because("state", field="holds")


RULESET = Gurps()
