"""Autoplayed turns and volleys, when some dice are real."""

from tests.support import session_from
from tracker.engine.actions import Command
from tracker.history.session import DiceMode
from tracker.play.controller import Controller

ENCOUNTER = """
rules = { critical = "never" }
effect = [{ name = "bleeding", damage = "1d6" }]
combatant = [
    { name = "Rat", count = 2, hp = 30, reaction = 9, holding = "unarmed", weapon = [{ name = "Knife" }] },
    { name = "Aya", pc = true, hp = 30 },
]
"""


def controller(script):
    session = session_from(ENCOUNTER, script.replace("; ", "\n"))
    session.dice = DiceMode.PLAYERS
    return Controller(session)


def verbs(reply):
    return [entry.verb for _, entry in reply.entries]


def test_a_played_turn_asks_the_player_for_their_dice_and_is_undone_as_one():
    game = controller("remove rat-b; mark aya bleeding; start")
    before = game.session.fight
    assert verbs(game.play_turn()) == ["switch"]
    assert (game.question.key, game.question.who) == ("evade", "aya")
    game = Controller(game.session.copy())  # As after closing the app.
    game.resume()
    assert verbs(game.answer("18+9")) == ["attack"]
    assert game.question.key == "tick@aya"
    assert verbs(game.answer("4")) == ["end"]
    assert (game.question, game.session.fight.active, game.session.fight.actor.hp_now) == (None, "aya", 26)
    game.session.undo()
    assert game.session.fight == before


def test_in_a_volley_the_player_rolls_each_defence():
    game = controller("start")
    game.begin(Command("volley", {"targets": "aya"}))
    asked = []
    while game.question:
        asked.append((game.question.key, game.question.who))
        game.answer("18+9")
    assert asked == [("evade@rat-a", "aya"), ("evade@rat-b", "aya")]
    assert (game.session.fight.active, game.session.fight.actor.hp_now) == ("aya", 30)
