"""The rulesets. Each is a package here with a `RULESET`; `common` is what they share."""

from functools import cache
from importlib import import_module

from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.words import match, unknown

RULESETS = {"personal": ("個人戦闘",), "gurps": ("ガープス",)}
"""Each ruleset's name, with the other words for it."""

DEFAULT = "personal"


@cache
def ruleset(name: str = DEFAULT) -> AnyRuleset:
    if (known := match(name, RULESETS, RULESETS)) is None:
        raise Refusal(unknown("ruleset", name, RULESETS, RULESETS))
    found: AnyRuleset = import_module(f"{__name__}.{known}").RULESET
    return found
