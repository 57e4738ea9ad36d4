"""The state machine. Every change of phase, round or turn is made here.

    setup ──start──▶ round start ─▶ turn start ─▶ choosing ⇄ resolving
                      ▲    ▲           ▲              │ end
                      │    └───────────┴────────── turn end
                    start                             │ finish
                      └────────── aftermath ◀─────────┘

The turn is tracked by id. Whoever stands after the active one in `order` is still to act, so changing the order is
all that a delay, an arrival or a removal needs to do. An interruption pauses the turn, and leaves the order alone.
"""

from tracker.engine.turns.acting import (
    actor_of,
    allow_extra,
    check_phase,
    give_up_turn,
    left,
    lose_turn,
    most_commands,
    offstage,
    paid,
    perform,
    resolve,
    stop_waiting,
)
from tracker.engine.turns.order import (
    can_act,
    can_only_end,
    cannot_act,
    group_in_a_row,
    misses_turn,
    ordinary_order,
    precedence,
)
from tracker.engine.turns.passing import delay, end, finish, interrupt, pass_to, resume, start, turn_rule, upcoming

__all__ = [
    "actor_of",
    "allow_extra",
    "can_act",
    "can_only_end",
    "cannot_act",
    "check_phase",
    "delay",
    "end",
    "finish",
    "give_up_turn",
    "group_in_a_row",
    "interrupt",
    "left",
    "lose_turn",
    "misses_turn",
    "most_commands",
    "offstage",
    "ordinary_order",
    "paid",
    "pass_to",
    "perform",
    "precedence",
    "resolve",
    "resume",
    "start",
    "stop_waiting",
    "turn_rule",
    "upcoming",
]
