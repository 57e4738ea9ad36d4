"""The house rules of an encounter that is being typed in the grid."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import HouseRule, gathered, listed, needed_by, read_rule, sheet_problems
from tracker.engine.sheets.tables import NewCombatant, Table, write_table
from tracker.ui.screens.forms.editor import Editor
from tracker.ui.screens.forms.house.books import RuleBook
from tracker.ui.state import AppState


class GridBook(RuleBook):
    heading = "house.encounter"

    def __init__(
        self,
        state: AppState,
        rules: AnyRuleset,
        will_change: Callable[[], object],
        open_over: Callable[[Editor], object],
    ) -> None:
        super().__init__(state, rules, NO_HOUSE_RULES, lambda _: will_change())
        self._open_over = open_over
        self.of_session = NO_HOUSE_RULES
        """Those of the session that the grid's rows are to join, if any."""

    def open_form(self, form: Editor) -> None:
        """It is kept on disk together with the grid."""
        self._open_over(form)

    @property
    def known(self) -> HouseRules:
        """What a sheet may name, apart from the library's."""
        return self.house.over(self.of_session)

    def take_in(self, more: HouseRules) -> None:
        reminders = dict.fromkeys((*self.house.reminders, *more.reminders))
        self._house = replace(self.house.over(more), reminders=tuple(reminders))

    def needed_with(self, newcomers: Sequence[NewCombatant]) -> HouseRules:
        """The grid's own rules, and those of the session and the library that the sheets name."""
        sheets, known = [newcomer.combatant for newcomer in newcomers], self.known
        if any(sheet_problems(self.rules, known, sheet) for sheet in sheets):
            known = known.over(self.offered)
        return self.house.over(needed_by(self.rules, known, sheets))

    def tables(self) -> dict[str, list[Table]]:
        return {kind: list(map(write_table, rules)) for kind, rules in listed(self.house).items() if rules}

    def restore(self, tables: Mapping[str, list[Table]]) -> None:
        rules: list[HouseRule] = [read_rule(kind, table) for kind, each in tables.items() for table in each]
        self._house = gathered(rules)
