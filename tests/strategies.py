"""Hypothesis strategies for whole games.

A line that is drawn blind is nearly always refused, so each is made for the state that it will meet. A failure prints
the encounter and the script that led to it.
"""

import random
from contextlib import suppress
from dataclasses import dataclass

from hypothesis import note
from hypothesis import strategies as st

from tests import house_strategies
from tests.support import session_from
from tracker.commands import grammar
from tracker.engine.message import Refusal
from tracker.engine.squares import DIRECTIONS
from tracker.engine.state import Phase
from tracker.play.dispatch import play_line

SHEETS = {
    "personal": [
        """name = "Aya"\npc = true\nhp = 20\nreaction = 12\nhit = 3\nsp = 4\nleader = true
        skills = { judo = 3, dodge = 1, medicine = 2, tactics = 1 }
        weapon = [{ name = "Pistol", kind = "small-arm", hit = 2, damage = 2, ammo = 2, range = 6 },
                  { name = "Knife" }]""",
        """name = "Thug"\ncount = 2\nhp = 11\nreaction = 9\nhit = 2\nbody = 1\nskills = { judo = 1, brawl = 2 }
        weapon = [{ name = "Knife", damage = 1, hp = 3 }]""",
        """name = "Goro"\npc = true\nhp = 14\nreaction = 9\ndefence = 1\nsp = 2\ntough = 1\nshield = { spikes = 1 }
        traits = ["combat-reflexes"]\nweapon = [{ name = "Cannon", kind = "heavy", damage = 5, ammo = 1 }]""",
        """name = "狐"\nside = "Beasts"\nhp = 6\nreaction = 15\nevade = 2\nmove = 3\nhidden = true
        weapon = [{ name = "手裏剣", kind = "thrown", ammo = 2, range = 4 }, { name = "Spear", reach = 2 }]""",
    ],
    "gurps": [
        """name = "Aya"\npc = true\nst = 12\ndx = 13\nleader = true\nskills = { sword = 14, shield = 13, tactics = 12 }
        shield = { db = 1, spikes = 1 }\nfp = 4\narmour = { torso = "4/2*", skull = 5 }
        spell = [{ name = "Spark", level = 13, cost = 2, damage = "1d6", type = "burn" },
                 { name = "Lull", level = 15, cost = 4, time = 2, resist = { check = "will" }, effect = "sitting" }]
        weapon = [{ name = "Sword", skill = "sword", damage = ["sw+1 cut", "thr+2 imp"], parry = "0F" },
                  { name = "Pistol", level = 13, damage = "2d pi", range = "3/20", acc = 2, ammo = 4, rof = 3 },
                  { name = "Bomb", level = 13, damage = "2d cr ex [1d]", range = 9, thrown = true }]""",
        """name = "Thug"\ncount = 2\nht = 11\nskills = { brawling = 12, acrobatics = 11, wrestling = 12 }
        weapon = [{ name = "Club", level = 12, damage = "sw+1 cr", hp = 3, dr = 1, weight = 1, parry = "0U" },
                  { name = "Dart", level = 12, damage = "1d fat", range = 6, thrown = true, ammo = 2 }]""",
        """name = "Goro"\npc = true\nhp = 22\ndr = 2\ntraits = ["combat-reflexes", "high-pain-threshold"]
        body = "unliving"\nfp = 0\nvulnerable = { cr = 1.5 }
        weapon = [{ name = "Bow", level = 7, damage = "thr+1(2) imp", range = 8, ammo = 1, reload_time = 2 }]""",
        """name = "狐"\nside = "Beasts"\nst = 6\ndx = 14\nhidden = true\nsm = -2\ntraits = ["extra-attack"]
        locations = [{ name = "Head", rolls = "3-6", penalty = -5, like = "skull" },
                     { name = "Body", rolls = "7-12" }, { name = "Paw", rolls = "13-15", like = "foot" },
                     { name = "Tail", rolls = "16-18", like = "limb" }]
        weapon = [{ name = "牙", level = 14, damage = "1d cut", reach = 0, natural = true }]""",
    ],
}
RULINGS = {
    "personal": [
        "",
        "",
        'critical = "fumble"',
        'critical = "ask"',
        'critical = "always"\nbrace = "until-moved"',
        'wounds = "always"\nattack_move = "included"',
    ],
    "gurps": [
        "",
        "criticals = true\nknockback = true\narcs = true",
        'criticals = true\nknockback = true\nlocation = "random"\nsurprise = "book"\ntl = 3',
    ],
}
SQUARES = [(0, 0), (1, 0), (1, 1), (5, 3)]

# `{who}` is anyone, `{foe}` someone else, `{some}` one or several, `{actor}` whoever is up.
HAND = [
    "damage {some} {n}",
    "damage {some} 3d6 type={type}",
    "damage {who} {lot}",
    "heal {some} {lot}",
    "heal {some} 1d6",
    "mark {some} {condition}",
    "mark {who} {condition} rounds={few}",
    "mark {some} soaked rounds={few}",
    "unmark {who} {its_mark}",
    "set {who} hp_now={hp}",
    "set {who} hp={lot}",
    "set {who} {order_field}={n}",
    "set {some} hidden={switch}",
    "set {who} holding={its_weapon}",
    "set {who} weapon.{its_weapon}.hp={zero_or_few}",
    "set {who} side={side}",
    "add Guard hp={lot} {order_field}={n} count={few} {at}",
    "add Thug hp=9 {order_field}={n} pc={switch} hidden={switch}",
    "add Thug",
    "remove {who}",
    "remove {actor}",
    "roll 2d6+1",
    'note "it\'s #1"',
    "undo",
    "undo",
    "amend targets={who} sp={foe}",
    "reverse {entry}",
    "reverse {entry}",
    "reverse {recent_entry}",
]
AMENDS = ["amend {roll}=again", "amend {roll}={modifier}", "amend {roll}={modifier} sp={who}", "amend target={foe}"]
STARTS = ["start", "start", "start surprise=total by={side} freeze={few}", "start surprise=partial except={who}"]
TURN = [
    "attack {foe}",
    "attack {foe} hit={modifier} weapon={weapon}",
    "attack {foe} flat=yes",
    "defend",
    "move {to}",
    "switch {weapon}",
    "pickup {dropped}",
    "drop",
    "reload",
    "stand",
    "other",
    "face {facing}",
    "disarm {foe} hit=+9 might=+5",
    "break {foe} hit=+9",
    "bash {foe}",
    "delay {waiting}",
    "delay {waiting}",
]
OWN_TURN = {
    "personal": [
        "grapple {foe} hit=+9",
        "grapple {foe} then=choke hit=+9 might=+6",
        "grapple {foe} then=pin hit=+9",
        "attack {foe} moving=yes",
        "attack {foe} moving=yes {to}",
        "attack {foe} pull={few} crit=yes",
        "stun {foe} level={few}",
        "dash {to}",
        "cover partial",
        "cover deep",
        "brace",
        "aid {who}",
        "release",
    ],
    "gurps": [
        "attack {foe} style=double",
        "attack {foe} style=determined defence=dodge retreat=yes",
        "attack {foe} style=strong defence=none",
        "attack {foe} style=moving {to}",
        "attack {foe} st=8 mode=2",
        "aim {foe}",
        "aim {foe}",
        "step {step}",
        "attack {foe} where={location} hit=+9 defence=none",
        "attack {foe} where={location} hit=4 critical={three_dice}",
        "attack {foe} hit=18 fumble={three_dice}",
        "attack {foe} hit=10+5 defend={extreme} from={arc}",
        "attack {foe} deceptive={few} feverish=yes",
        "attack {foe} telegraphic=yes effort=mighty acrobatic=yes",
        "attack {foe} rapid=yes effort=flurry",
        "attack {foe} weapon=kick",
        "attack {foe} style=determined {to}",
        "attack {foe} weapon=pistol shots=3 hit=+6 drop={switch}",
        "attack {foe} weapon=bomb hit=+6 near={who}:{few}",
        "attack {foe} weapon=dart",
        "defend double",
        "evaluate {foe}",
        "feint {foe} might=+6",
        "feint {foe} style=double",
        "posture {posture}",
        "cover deep",
        "ready",
        "grapple {foe} hit=+9 defence=none",
        "grapple {foe} where=neck hit=+9 defence=none",
        "takedown might=+6",
        "pin might=+6",
        "choke might=+6",
        "escape might={modifier}",
        "release",
        "slam {foe} hit=+6 {step}",
        "cast spark {some} energy={n}",
        "cast lull {foe}",
    ],
}
OWN_HAND = {
    "personal": ["give {who} {foe} 1", "spend {who} 1", "revive {who} cost=0", "adjourn"],
    "gurps": [
        'blast "3d cr ex [1d]" {who}:{zero_or_few}',
        'blast "2d burn" {at}',
        "damage {some} {n} type={type} where={location}",
        "damage {who} {n} type=fat",
        "heal {some} {n} type=fat",
    ],
}
BETWEEN = {
    "personal": ["reload {some}", "renumber", "day", "day", "aid {who}"],
    "gurps": ["reload {some}", "renumber", "day", "aid {who}"],
}


def encounter_of(ruleset, positions, rulings="", size=4):
    sheets = [
        f"[[combatant]]\n{sheet}\n" + (f"at = {list(square)}\n" if positions else "")
        for sheet, square in zip(SHEETS[ruleset][:size], SQUARES, strict=False)
    ]
    return f'ruleset = "{ruleset}"\n[rules]\n{rulings}\n' + "".join(sheets)


def _last_rolls(session):
    entry = next((entry for entry in reversed(session.history) if entry.verb not in ("end", "note", "say")), None)
    return [key for key in entry.answers if session.rules.actions[entry.verb].is_roll(key)] if entry else []


class _Blanks:
    """Fills a line's blanks from the state."""

    def __init__(self, session, chance, positions):
        self.session, self.chance, self.positions = session, chance, positions
        self.everyone = list(session.fight.combatants.values())
        self.who = chance.choice(self.everyone)
        self.actor = session.fight.combatants.get(session.fight.active, self.who)

    def __getitem__(self, blank):
        rules, fight, history, chance = self.session.rules, self.session.fight, self.session.history, self.chance

        def square(within):
            return ",".join(str(n + chance.randint(-within, within)) for n in self.actor.at or (0, 0))

        values = {
            "who": lambda: [self.who.id],
            "actor": lambda: [self.actor.id],
            "foe": lambda: [c.id for c in self.everyone if c is not self.actor],
            "some": lambda: [",".join(c.id for c in chance.choices(self.everyone, k=chance.randint(1, 3)))],
            "waiting": lambda: fight.waiting,
            "effect": lambda: list(fight.house.effects),
            "offstage": lambda: [c.id for c in self.everyone if c.offstage],
            "side": lambda: fight.sides,
            "weapon": lambda: [*(weapon.name for weapon in self.actor.weapons), "unarmed"],
            "its_weapon": lambda: [weapon.name for weapon in self.who.weapons],
            "its_mark": lambda: list(self.who.marks),
            "dropped": lambda: [dropped.weapon.name for dropped in fight.ground],
            "condition": lambda: list(rules.conditions),
            "type": lambda: rules.damage_types,
            "order_field": lambda: [rules.order_field],
            "facing": lambda: DIRECTIONS,
            "location": lambda: ["random", "random", "skull", "face", "eye", "neck", "arm", "left-hand", "leg"],
            "posture": lambda: ["standing", "crouching", "kneeling", "sitting", "prone"],
            "arc": lambda: ["front", "front", "left", "side", "rear"],
            "three_dice": lambda: range(3, 19),
            "extreme": lambda: [3, 18],
            "switch": lambda: ["yes", "no"],
            "few": lambda: range(1, 3),
            "zero_or_few": lambda: range(3),
            "n": lambda: range(1, 16),
            "lot": lambda: range(8, 30),
            "hp": lambda: range(-12, 12),
            "modifier": lambda: ["+9", "+3", "-3", "-9"],
            "entry": lambda: range(1, len(history) + 1),
            "recent_entry": lambda: range(1, len(history) + 1)[-3:],
            "roll": lambda: _last_rolls(self.session),
        }
        if blank in ("to", "step", "at"):
            key, within = {"to": ("to", 3), "step": ("to", 1), "at": ("at", 4)}[blank]
            return f"{key}={square(within)}" if self.positions else ""
        return grammar.quoted(str(chance.choice(values[blank]() or ["1"])))


def next_line(session, chance, positions=False):
    """A line that stands a fair chance of being accepted."""
    rules, fight = session.rules, session.fight
    if not fight.combatants:
        return chance.choice(["undo", "add Guard hp=9 count=2", "end", "finish", "start"])

    def fill(lines):
        return chance.choice(lines).format_map(_Blanks(session, chance, positions)).strip()

    def written(command):
        return grammar.written(rules.actions[command.verb], command)

    luck = chance.random()
    if session.undone and luck < 0.4:
        return "redo"
    if fight.house and chance.random() < 0.35:
        if luck < 0.5 and (waiting := [c.id for c in fight.combatants.values() if c.has("waiting")]):
            return f"interrupt {chance.choice(waiting)}"
        return fill(house_strategies.TURN if fight.main and luck < 0.6 else house_strategies.HAND)
    if _last_rolls(session) and luck < 0.15:
        return fill(AMENDS)
    if session.history and luck < 0.33:
        return fill(HAND + OWN_HAND[rules.name])
    if fight.phase is not Phase.FIGHT:
        steps = [step for c in fight.combatants.values() for step in rules.next_steps(fight, c)]
        if fight.phase is Phase.SETUP or luck > 0.88:
            return fill(STARTS)
        return written(chance.choice(steps)) if steps and luck > 0.45 else fill(BETWEEN[rules.name] + STARTS)
    if chance.random() < (0.3 if len(fight.standing_sides) < 2 else 0.02):
        return "finish"
    if fight.active is None or (not fight.main and luck < 0.85):
        return "end"
    if luck > 0.8 or (rules.suggested(fight) and luck > 0.45):
        return written(rules.policy(fight))
    return ("!" if chance.random() < 0.15 else "") + fill(TURN + OWN_TURN[rules.name])


@dataclass
class Game:
    encounter: str
    seed: int
    length: int
    positions: bool = False

    def begin(self):
        return session_from(self.encounter, seed=self.seed)

    def lines(self, session):
        """The game's lines, each made once the caller has tried the one before on the session."""
        chance = random.Random(self.seed)
        for _ in range(self.length):
            note(line := next_line(session, chance, self.positions))
            yield line

    def played(self):
        session = self.begin()
        for line in self.lines(session):
            attempt(session, line)
        return session


def attempt(session, line):
    """The reply, or None if the line is refused."""
    with suppress(Refusal):
        return play_line(session, line)
    return None


@st.composite
def games(draw, ruleset=None, positions=None, length=60, house=False):
    """A `Game`, with `house` one that has house rules. Whatever is left as None is drawn."""
    ruleset = ruleset or draw(st.sampled_from(list(SHEETS)))
    positions = draw(st.booleans()) if positions is None else positions
    seed = draw(st.randoms(use_true_random=True)).getrandbits(32)
    encounter = encounter_of(ruleset, positions, draw(st.sampled_from(RULINGS[ruleset])), 4 - draw(st.integers(0, 2)))
    encounter += house_strategies.house_rules(ruleset) if house else ""
    return Game(encounter, seed, length - draw(st.integers(0, length // 2)), positions)


def sessions(ruleset=None, positions=None, length=60):
    """A session at the end of a game."""
    return games(ruleset, positions, length).map(Game.played)
