"""The rulesets. Each built-in one is a package here with a `RULESET`, and `common` is what they share.

`installed.py` finds those that other packages add. It is slow to import, so a built-in name never needs it.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module

from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.words import match, unknown

RULESETS = {"personal": ("個人戦闘",), "gurps": ("ガープス",)}
"""Each built-in ruleset's name, with the other words for it."""

DEFAULT = "personal"


def ruleset(name: str = DEFAULT) -> AnyRuleset:
    """Raises `Refusal` if there is no such ruleset, or if its package is broken."""
    if known := match(name, RULESETS, RULESETS):
        return _built_in(known)
    from tracker.rules import installed

    if (known := match(name, names(), {})) is None:
        raise Refusal(unknown("ruleset", name, names(), RULESETS))
    return installed.load(known, _is_built_in)


def names() -> list[str]:
    """The built-in rulesets, then the installed ones. A broken one is listed, so that choosing it says why."""
    from tracker.rules import installed

    return [*RULESETS, *installed.entry_points_by_name(_is_built_in)]


def usable() -> Iterator[AnyRuleset]:
    """Every ruleset that can be loaded. Packages are looked for only if the caller reads past the built-in ones."""
    yield from map(ruleset, RULESETS)
    for name in names()[len(RULESETS) :]:
        with suppress(Refusal):
            yield ruleset(name)


def _is_built_in(name: str) -> bool:
    return match(name, RULESETS, RULESETS) is not None


@cache
def _built_in(name: str) -> AnyRuleset:
    found: AnyRuleset = import_module(f"{__name__}.{name}").RULESET
    return found
