"""Rulesets that installed packages add, each with an entry point such as `tavern = "tavern:RULESET"`."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, distributions

from tracker.engine.files.folders import check_wording
from tracker.engine.message import Message, Refusal, because, excerpt
from tracker.engine.ruleset import AnyRuleset, Ruleset
from tracker.engine.sheets.tables import sheet_fields
from tracker.engine.words import fold, match

GROUP = "tracker.rulesets"

_REQUIRED = (
    "name",
    "fight_type",
    "combatant_type",
    "conditions",
    "glossary",
    "damage_types",
    "order_field",
    "quick_fields",
)


def _package(point: EntryPoint) -> str:
    return (point.dist and point.dist.name) or point.value


@cache
def _entry_points() -> list[EntryPoint]:
    """`importlib.metadata.entry_points` would fail altogether if any one package had damaged metadata."""
    found: dict[tuple[str, str], EntryPoint] = {}
    for package in distributions():
        with suppress(OSError, TypeError, ValueError):
            for point in package.entry_points.select(group=GROUP):
                found.setdefault((fold(_package(point)), point.name), point)  # A package may be on the path twice.
    return sorted(found.values(), key=lambda point: (point.name, _package(point)))


def entry_points_by_name(is_built_in: Callable[[str], bool]) -> dict[str, list[EntryPoint]]:
    """The entry points by name. One that clashes with a built-in is `PACKAGE:NAME`, so choosing it can explain why."""
    found: dict[str, list[EntryPoint]] = {}
    for point in _entry_points():
        name = f"{_package(point)}:{point.name}" if is_built_in(point.name) else point.name
        found.setdefault(match(name, found, {}) or name, []).append(point)
    return found


def load(name: str, is_built_in: Callable[[str], bool]) -> AnyRuleset:
    """Raises `Refusal`, naming the package and the fault."""
    point, *others = entry_points_by_name(is_built_in)[name]
    if others:
        raise Refusal("package-twice", ruleset=name, packages=tuple(map(_package, (point, *others))))
    found = because("package-built-in") if is_built_in(point.name) else _loaded(point)
    if isinstance(found, Message):
        raise Refusal("package-failed", ruleset=point.name, package=_package(point), cause=found)
    return found


@cache
def _loaded(point: EntryPoint) -> AnyRuleset | Message:
    """The ruleset, or what is wrong with it. A failure is remembered too, so that broken code runs only once."""
    try:
        rules = point.load()
        if not isinstance(rules, Ruleset):
            return because("package-not-ruleset", value=point.value)
        if missing := tuple(name for name in _REQUIRED if not hasattr(rules, name)):
            return because("package-incomplete", names=missing)
        if rules.name != point.name:
            return because("package-misnamed", name=excerpt(rules.name))
        # These are read from every ruleset in turn, where a fault in one would stop the others.
        _ = rules.actions, sheet_fields(rules), [importer.name for importer in rules.importers()]
        check_wording(rules)
    except Refusal as refusal:
        return refusal.message
    except (Exception, SystemExit) as error:
        return because("package-error", error=excerpt(f"{type(error).__name__}: {error}", 300))
    return rules


def forget() -> None:
    """Look for packages afresh. Tests need this, since they install some while the program runs."""
    _entry_points.cache_clear()
    _loaded.cache_clear()
