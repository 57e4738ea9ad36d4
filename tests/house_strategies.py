"""The house rules that drawn games have, and the lines that use them."""

EFFECTS = """
[[effect]]
name = "bleeding"
damage = "1d6/2"
rolls = {{ hit = -1 }}
ends = {{ check = "{stamina}" }}
note = "zq0note"
[[effect]]
name = "zq0curse"
secret = true
damage = "1"
type = "{type}"
rolls = {{ all = -1 }}
against = {{ hit = 1, damage = 1 }}
ends = {{ check = "{stamina}" }}
[[effect]]
name = "quick"
stats = {{ {order} = 3, move = 2, {stamina} = 1, "skills.tactics" = 2 }}
heal = "1d3"
[[effect]]
name = "asleep"
skip = true
until = "hurt"
[[effect]]
name = "focused"
rolls = {{ all = 3 }}
until = "roll"
[[ability]]
name = "Fire ball"
everyone = true
targets = "several"
range = 4
recharge = 2
damage = "1d6+1"
type = "{type}"
resist = {{ check = "{stamina}" }}
half = true
effect = "bleeding"
rounds = 2
[[ability]]
name = "Hex"
everyone = true
check = {{ check = "{stamina}" }}
effect = "zq0curse"
[[ability]]
name = "Tonic"
cost = "free"
targets = "self"
spend = {{ tonics = 1 }}
heal = "1d6"
effect = "focused"
[[reminder]]
round = 2
every = 2
note = "zq0reminder"
[[reminder]]
round = 1
note = "A bell tolls."
public = true
"""
WORDS = {
    "personal": {"stamina": "body", "type": "other", "order": "reaction"},
    "gurps": {"stamina": "ht", "type": "burn", "order": "speed"},
}
SHEETS = {
    "personal": """name = "Rat"\ncount = 3\nhp = 8\nreaction = 10\ncounters = { tonics = "2/3" }\nabilities = ["Tonic"]
        weapon = [{ name = "Tooth", inflicts = "bleeding" },
                  { name = "Bomb", kind = "small-arm", radius = 1, ammo = 2 }]""",
    "gurps": """name = "Rat"\ncount = 3\nst = 8\ncounters = { tonics = "2/3" }\nabilities = ["Tonic"]
        weapon = [{ name = "Tooth", level = 12, damage = "1d cut", inflicts = "asleep", rounds = 1 }]""",
}
LATE = 'name = "zq0late"\nhp = 9\narrives = 2\neffects = ["quick"]'
HOSTAGE = 'name = "Hostage"\nhp = 9\nside = "neutral"'

HAND = [
    "mark {some} {effect}",
    "mark {who} {effect} rounds={few}",
    "check {some} tactics",
    "check {some} tactics vs={who}",
    "adjust {who} tonics -1",
    "refill all",
    "use tonic by={who}",
    "use hex {foe} by={who}",
    "leave {who} as=fled",
    "leave {actor}",
    "enter {offstage}",
    "enter {offstage}",
    "surrender {who}",
    "set {who} arrives={few}",
    "add Rat arrives=cue",
    "effect quick stats.move={few}",
    "effect soaked rolls.all=-1",
    "forget soaked",
    "say Hello.",
    "damage {some} (1d6+1)*2",
]
TURN = [
    "wait",
    "wait",
    "wait for it",
    "volley {some}",
    "volley party",
    "use fire ball {some}",
    "use hex {foe}",
    "switch bomb",
    "attack {some}",
]


def house_rules(ruleset):
    sheets = (SHEETS[ruleset], LATE, HOSTAGE)
    return EFFECTS.format(**WORDS[ruleset]) + "".join(f"[[combatant]]\n{sheet}\n" for sheet in sheets)
