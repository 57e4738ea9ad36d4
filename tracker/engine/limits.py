"""Limits on input. Anything over one is refused with a message that states the limit."""

from tracker.engine.message import because

FILE_BYTES = 64 * 1024 * 1024
NESTING = 32
COMBATANTS = 500
NAME_LENGTH = 80
NOTES_LENGTH = 10_000
NUMBER = 9_999
DICE = 100
SIDES = 1_000
AMOUNT = 9_999_999
"""The most that dice can come to, after their arithmetic."""
HOUSE_RULES = 200
"""Of each kind: effects, abilities and reminders."""
LIST_LENGTH = 500
LINE_LENGTH = 50_000

TOO_MANY = because("too-many-combatants", most=COMBATANTS)
