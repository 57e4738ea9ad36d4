"""The form for an effect, an ability or a reminder."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from tracker.commands.house_commands import checked_rule, named
from tracker.engine.house.declared import Ability, Effect, Reminder
from tracker.engine.message import Refusal, because
from tracker.engine.questions import Target
from tracker.engine.sheets.house_tables import HouseRule, kind_of
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.sheets.tables import BadSheet, Problem, Table, is_blank, write_table
from tracker.engine.state import AnyCombatant
from tracker.engine.words import fold, narrow, split_list
from tracker.storage.unfinished import Unfinished
from tracker.text.house import what_it_does
from tracker.ui.content import DIM, join, text, wrap
from tracker.ui.screens.forms.cells import Cell
from tracker.ui.screens.forms.editor import Editor
from tracker.ui.screens.forms.house import rule_fields
from tracker.ui.screens.forms.house.books import Handout, RuleBook
from tracker.ui.screens.forms.house.counters import offer_counters
from tracker.ui.screens.forms.house.rule_fields import DIFFICULTY, EXTRAS, KEEP, LASTING, TO
from tracker.ui.screens.forms.house.vocabulary import vocabulary
from tracker.ui.widgets.lines import Lines

_UNNAMED = "…"
_DIFFICULTIES_TOLD = 3


def open_rule_editor(
    book: RuleBook, kind: str, model: HouseRule | None = None, *, name: str = "", to: Sequence[str] = ()
) -> "RuleEditor":
    """A new rule, or one that starts as `model`. `to` are the ids of those who are to get it."""
    fight = book.fight
    new: Table = {"note" if kind == "reminder" else "name": name}
    table = rule_fields.flat(kind, write_table(model)) if model else new
    if kind == "reminder":
        table.setdefault("round", fight.round + 1 if fight else 1)
    elif fight and to:
        table[TO] = ", ".join(fight.names(to))
    editor = RuleEditor(book, kind, table, model)
    if model and kind != "reminder" and TO in editor.fields and not named(book.house, kind, table["name"]):
        editor.index = list(editor.fields).index(TO)  # One from the library seldom needs changing.
    elif name or model:
        editor.index = 1
    book.open_form(editor)
    return editor


class RuleEditor(Editor):
    guide = "guide.rule-editor"
    applies_unchanged = True

    def __init__(self, book: RuleBook, kind: str, table: Table, model: HouseRule | None) -> None:
        self.book, self.kind, self.model = book, kind, model
        self.topic = f"house.form-{kind}"
        self.done: Callable[[], object] = lambda: None
        self._sheets = list(book.fight.combatants.values()) if book.fight else None
        fields = rule_fields.form_fields(book.rules, kind, in_session=book.fight is not None)
        words = book.state.words_of(book.rules.name)
        listed = book.house.over(book.library.house(book.rules, every_language=False))
        known = HouseWords(book.rules, listed, self._sheets, model)
        self._spellings = {key: vocabulary(words, known, key, filter(None, [table.get(key)])) for key in fields}
        fields = {key: rule_fields.spelt_as(field, self._spellings[key]) for key, field in fields.items()}
        super().__init__(book.state, book.rules, fields, table, self._put)
        self._previewed: HouseRule | None = None
        self._given_to: tuple[str, ...] = ()
        self._counters: dict[str, int] = {}

    def compose_body(self) -> ComposeResult:
        yield Container(self.fields_view(), id="body")
        yield Lines(id="summary")
        yield Lines(id="explanation")

    def contents(self) -> Unfinished:
        label, model = str(self.table.get("name") or self.table.get("note") or ""), self.model
        head = {"kind": self.kind} | ({"model": write_table(model)} if model else {})
        return Unfinished("rule", self.rules.name, label, [self.table, self.original], (self.index, 0), head)

    # Reading

    def _rule(self, table: Table) -> HouseRule:
        book, own = self.book, rule_fields.nested(self.kind, table)
        check = partial(checked_rule, self.rules, book.house, self.kind, own, book.offered)
        try:
            model = self.model
            if self.kind == "ability" and not is_blank(table.get(TO)):
                # Those who get it are offered its counters, so these may be new.
                typed = check(None)
                assert isinstance(typed, Ability)
                model = replace(model if isinstance(model, Ability) else Ability(name=typed.name), spend=typed.spend)
            rule = check(self._sheets, model)
        except BadSheet as bad:
            raise BadSheet([replace(p, path=rule_fields.flat_path(p.path)) for p in bad.problems]) from None
        taken = not isinstance(rule, Reminder) and named(book.house, self.kind, rule.name)
        if taken and taken is not named(book.house, self.kind, getattr(self.model, "name", "")):
            raise BadSheet([Problem(("name",), because("rule-exists", name=taken.name))])
        return rule

    def _recipients(self, typed: object) -> list[AnyCombatant]:
        assert self.book.fight
        question = Target(key=TO, fight=self.book.fight, several=True, groups=True)
        try:
            return list(question.parse(str(typed), {}))
        except Refusal:
            return list({c.id: c for part in split_list(str(typed)) for c in self._meant_by(question, part)}.values())

    def _meant_by(self, question: Target, part: str) -> list[AnyCombatant]:
        """Any part of a name will do if only one has it, as `Roe` does for Captain Roe. A number is never a part."""
        try:
            return list(question.parse(part, {}))
        except Refusal:
            found = [c for c in question.fight.combatants.values() if fold(part) in fold(c.name)]
            if len(found) != 1 or narrow(part).strip().isdecimal():
                raise
            return found

    def _extras(self, table: Table) -> Table:
        values, problems = {}, []
        for key, field in EXTRAS.items():
            try:
                if key in self.fields and not is_blank(typed := table.get(key)):
                    values[key] = self._recipients(typed) if key == TO else field.kind.read(typed)
            except Refusal as refusal:
                problems.append(Problem((key,), refusal.message))
        if LASTING in values and TO not in values and not problems:
            problems.append(Problem((LASTING,), because("lasting-on-nobody")))
        if problems:
            raise BadSheet(problems)
        return values

    def read(self, table: Table) -> Table:
        self._previewed = self._rule(table)
        self._given_to = tuple(each.name for each in self._extras(table).get(TO, ()))
        return rule_fields.flat(self.kind, write_table(self._previewed, whole=True)) | {KEEP: False}

    def check(self, table: Table) -> None:
        """A name that is still to be typed is no mistake yet."""
        key = "note" if self.kind == "reminder" else "name"
        self.implied = self.read(table | {key: _UNNAMED} if is_blank(table.get(key)) else table) | {key: ""}
        self.implied |= {key: "" for key, value in table.items() if not is_blank(value)}

    # Finishing

    def before_applying(self, go_on: Callable[[], object]) -> None:
        def with_counters(counters: dict[str, int]) -> None:
            self._counters = counters
            go_on()

        rule = self._rule(self.table)
        users, abilities = self._extras(self.table).get(TO, ()), [rule] if isinstance(rule, Ability) else []
        offer_counters(self.state, self.rules, users, abilities, with_counters)

    def _put(self, table: Table) -> None:
        rule, extras = self._rule(table), self._extras(table)
        if extras.get(KEEP) and isinstance(rule, Effect | Ability):
            self.book.keep(rule)  # First, so that a library that cannot be written leaves the form as it was.
        self.book.put(rule, self.model, Handout(extras.get(TO, ()), extras.get(LASTING), self._counters))
        self.done()

    # Drawing

    def label(self, each: Cell) -> str:
        key = each.field.key
        own = filter(self.words.has, (f"rule-field.{self.kind}-{key}", f"rule-field.{key}"))
        return self.words(next(own, f"field.{each.field.attribute}"))

    def about_cell(self, *groups: str) -> str:
        about, key, words = super().about_cell(f"about-{self.kind}", "about-rule"), self.here[1].field.key, self.words
        if key == TO and self._given_to and not self.problems:
            return words("house.recipients", names=self._given_to)
        if key.endswith(DIFFICULTY) and (scale := self._scale()):
            return words("house.scale" if self.book.fight else "house.usual-scale", about=about, scale=scale)
        return about

    def _scale(self) -> tuple[str, ...]:
        """The target number of each of the first difficulties, where the ruleset's checks have such numbers."""
        assert self.rules.checks
        fight, judge = self.book.fight or self.rules.fight_type(), self.rules.checks.judge
        targets = {n: getattr(judge(fight, n, None), "target", None) for n in range(1, _DIFFICULTIES_TOLD + 1)}
        return tuple(self.words("house.difficulty-needs", n=n, target=each) for n, each in targets.items() if each)

    def gloss(self, word: str) -> str:
        key = self.here[1].field.key
        codes = (code for code, spelling in self._spellings[key].items() if spelling == word)
        about = f"about-roll.{next(codes, '')}"
        told = key in ("rolls", "against") and self.words.has(about)
        return self.words("house.gloss", meaning=self.words(about)) if told else ""

    def neighbour(self, step: int) -> int:
        """Down the column on the screen, and from its foot to the head of the next."""
        if len(self.regions) != len(self.cells):
            return super().neighbour(step)
        order = sorted(range(len(self.cells)), key=lambda index: self.regions[index].offset)
        return order[(order.index(self.index) + step) % len(order)]

    def offered(self, each: Cell) -> Sequence[str]:
        if each.field.key == TO and self.book.fight:
            return self.book.fight.names(self.book.fight.combatants)
        return list(self._spellings[each.field.key].values())

    def lines(self, width: int) -> Sequence[Content]:
        labels = max(cell_len(self.label(each)) for each in self.cells) + 3

        def group(each: Cell) -> str:
            return rule_fields.group_of(self.kind, each.field.key)

        return self.in_columns(self.cells, labels, width, group, lambda each: self.words(f"rule-group.{group(each)}"))

    def show(self) -> None:
        super().show()
        rule = self._previewed
        said = what_it_does(self.words, self.rules, rule) if rule and kind_of(rule) != "reminder" else ""
        line = join(text("= ", DIM), text(said, DIM if self.problems else "bold $good")) if said else text("")
        self.query_one("#summary", Lines).show(lambda width: wrap(line, width, 2))
