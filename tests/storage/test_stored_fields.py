"""A session leaves out a field that has its default, so changing a default would change old fights unnoticed.

`stored_fields` has, for each version of each ruleset, every stored field with its default, and the verbs.
"""

import json
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect

from tracker import rules as rulesets
from tracker.history.session import Draft

PINNED = Path(__file__).with_name("stored_fields")
WHAT_TO_DO = """What {name} sessions store has changed, so older ones would be misread or refused.
Add a migration to tracker/rules/{name}/migrations.py (see docs/reference/session-format.md),
even if it has nothing to do.
Then pin the new version with: python -m tests.storage.test_stored_fields"""


def fields(info, path):
    """Each field under its path, with its default."""
    if isinstance(info, inspect.StructType):
        for field in info.fields:
            inner = f"{path}.{field.encode_name}"
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if inner != "fight.combatants":
                written = field.required or path == "fight.rulings"
                yield inner, "(always written)" if written else msgspec.json.decode(msgspec.json.encode(default))
                yield from fields(field.type, inner)
    for holder in ("type", "item_type", "value_type", "types"):
        held = getattr(info, holder, ())
        for each in held if isinstance(held, tuple) else [held]:
            yield from fields(each, path)


def stored(rules):
    roots = {"combatant": rules.combatant_type, "fight": rules.fight_type, "draft": Draft}
    found = dict(pair for path, type in roots.items() for pair in fields(inspect.type_info(type), path))
    return {"fields": dict(sorted(found.items())), "verbs": sorted(rules.actions)}


def pin_of(rules):
    return PINNED / f"{rules.name}-{rules.version}.json"


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_what_a_version_of_a_ruleset_stores_never_changes(name):
    rules, what_to_do = rulesets.ruleset(name), WHAT_TO_DO.format(name=name)
    assert pin_of(rules).exists(), what_to_do.splitlines()[-1]
    pinned, now = json.loads(pin_of(rules).read_text(encoding="utf-8")), stored(rules)
    assert now["fields"] == pinned["fields"], what_to_do
    assert set(pinned["verbs"]) <= set(now["verbs"]), what_to_do


if __name__ == "__main__":
    for each in map(rulesets.ruleset, rulesets.RULESETS):
        if not pin_of(each).exists():
            pin_of(each).write_text(json.dumps(stored(each), indent=1) + "\n", encoding="utf-8")
