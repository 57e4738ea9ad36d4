"""Offering to add the counter that an ability spends to a sheet that lacks it."""

from collections.abc import Callable, Iterable, Sequence

from tracker.engine.house.declared import Ability
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.counters import counter_on
from tracker.engine.state import AnyCombatant
from tracker.engine.words import read_whole
from tracker.ui.screens.dialogs.basic import AskText
from tracker.ui.state import AppState


def offer_counters(
    state: AppState,
    rules: AnyRuleset,
    users: Sequence[AnyCombatant],
    abilities: Iterable[Ability],
    then: Callable[[dict[str, int]], object],
) -> None:
    """Ask how many they have of each. `then` gets the answers, and is called at once if nobody lacks any."""
    words = state.words_of(rules.name)
    spenders = {name: ability for ability in abilities for name in ability.spend}

    def lacking(name: str) -> tuple[str, ...]:
        return tuple(user.name for user in users if not counter_on(rules, user, name))

    def ask(names: list[str], answers: dict[str, int]) -> None:
        if not names:
            then(answers)
            return
        name, *rest = names

        def submit(typed: str) -> None:
            ask(rest, answers | ({name: read_whole(typed, 0)} if typed.strip() else {}))

        about = words("house.counter-lacking", ability=spenders[name].name, counter=name, names=lacking(name))
        caption, initial = words("house.add-counter", counter=name), str(spenders[name].spend[name])
        state.open(AskText(state, caption, initial, submit, about))

    ask([name for name in spenders if lacking(name)], {})
