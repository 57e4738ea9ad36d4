"""An action is declared once. The grammar, the action bar, help, the palette and refusals all read this."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Any

from msgspec import Struct

from tracker.engine.questions import Resolution
from tracker.engine.state import Phase

ANY_TIME = tuple(Phase)
IN_A_FIGHT = (Phase.FIGHT,)
BETWEEN_FIGHTS = (Phase.SETUP, Phase.AFTERMATH)

ASK = "?"
"""As an answer, has the app ask a question that it would otherwise pass over."""


class Cost(StrEnum):
    MAIN = "main"
    SUB = "sub"
    WHOLE = "whole"
    """Both actions."""
    FREE = "free"
    """The actor's to do, for no action."""
    GM = "hand"
    """The GM's own, whoever's turn it is."""


class Shortcut(Struct, frozen=True):
    """A second key for an action, with some answers given."""

    name: str
    key: str
    answers: Mapping[str, str]
    shown: Callable[[Any], object] | None = None


class Action(Struct, frozen=True):
    verb: str
    resolve: Callable[[Any], Resolution[Any] | Any] | None
    """From the fight to the new one: a generator if it has questions. None for those that the session carries out."""
    cost: Cost = Cost.GM
    key: str = ""
    """Its key in the app."""
    args: tuple[str, ...] = ()
    """The answers that may be given by position."""
    options: Mapping[str, str] = {}
    """The other answers, each with its toggle's key in the app, if it has one."""
    rolls: tuple[str, ...] = ()
    further_keys: Callable[[Any], Iterable[str]] | None = None
    """Keys that depend on the fight. Those that start like one of `rolls` are rolls."""
    any_keys: bool = False
    """Whether it takes keys of the sheet too."""
    phases: tuple[Phase, ...] = IN_A_FIGHT
    """An action that costs something in a fight is free in the other phases that it has."""
    shown: Callable[[Any], object] | None = None
    """Whether it is worth a place in the action bar. By default it always is."""
    shortcuts: tuple[Shortcut, ...] = ()
    damaging: bool = False
    """Whether its odds are those of a blow: the hit, the damage and the fall."""
    optional_args: tuple[str, ...] = ()
    """Those of `args` that have a default."""

    def is_roll(self, key: str) -> bool:
        return key.partition("@")[0].partition(".")[0] in self.rolls


class Command(Struct, frozen=True, omit_defaults=True):
    verb: str
    answers: dict[str, str] = {}
    forced: bool = False
