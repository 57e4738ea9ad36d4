"""Going on with a grid or an editor that was half typed when a tracker ended."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker import rules as rulesets
from tracker.engine.message import Refusal, say
from tracker.engine.sheets.house_tables import read_rule
from tracker.storage.campaign_folder import is_campaign
from tracker.storage.disk.locks import refuse_if_in_use
from tracker.storage.disk.paths import same_file
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile
from tracker.storage.unfinished import Unfinished, UnfinishedFile, left_behind
from tracker.ui.screens.dialogs.basic import Menu
from tracker.ui.session.game import Game, game_in_play
from tracker.ui.state import AppState

if TYPE_CHECKING:  # The forms are loaded only once one is resumed, so that the app starts sooner.
    from tracker.ui.screens.forms.editor import Editor
    from tracker.ui.screens.forms.form import Form
    from tracker.ui.screens.forms.house.books import RuleBook


def offer_unfinished(
    state: AppState, open_file: Callable[[Path], object], begin: Callable[[Encounter], object]
) -> None:
    """One at a time, the newest first. What is neither resumed nor thrown away is offered again."""
    forms, warnings = left_behind()
    state.warn(*warnings)

    def offer(paths: list[Path]) -> None:
        if not paths:
            return
        words, (path, *rest) = state.words, paths

        def discard() -> None:
            (file := UnfinishedFile(path)).claim()
            file.remove()
            offer(rest)

        options: list[tuple[str, Callable[[], object]]] = [
            (words("unfinished.resume"), partial(_resume, state, path, open_file, begin)),
            (words("unfinished.later"), partial(offer, rest)),
            (words("menu.discard"), discard),
        ]
        about = [words(f"unfinished.{forms[path].kind}"), forms[path].label, Path(forms[path].session).stem]
        state.open(Menu(state, words("unfinished.title"), options, " · ".join(filter(None, about))))

    offer(list(forms))


def _resume(
    state: AppState, path: Path, open_file: Callable[[Path], object], begin: Callable[[Encounter], object]
) -> None:
    file = UnfinishedFile(path)
    contents = file.claim()
    try:
        if not (form := _open_of_campaign(state, contents, open_file)):
            game = _open_session(state, Path(contents.session), open_file) if contents.session else None
            form = _open_in_session(state, game, contents) if game else None
        form = form or _open_grid(state, contents, begin)
    except Refusal:
        file.close()
        raise
    form.file = file


def _open_session(state: AppState, path: Path, open_file: Callable[[Path], object]) -> Game | None:
    def in_play() -> Game | None:
        game = game_in_play(state)
        return game if game and same_file(game.autosave.store.path, path) else None

    if not in_play() and path.is_file():
        refuse_if_in_use(path)
        try:
            open_file(path)
        except BadFile as bad:
            state.warn(bad.message)
    return in_play()


def _reopen(form: "Form", contents: Unfinished) -> "Form":
    from tracker.ui.screens.forms.grid import GridScreen

    form.restore(contents)
    form.changed = True
    if (over := contents.editor) and isinstance(form, GridScreen):
        editors: dict[str, Callable[[], Editor]] = {
            "rulings": form.edit_rulings,
            "rule": partial(_rule_editor, form.book, over),
        }
        _reopen(editors.get(over.kind, form.edit_sheet)(), over)
    return form


def _rule_editor(book: "RuleBook", contents: Unfinished) -> "Editor":
    from tracker.ui.screens.forms.house.rule_editor import open_rule_editor

    kind, model = contents.head["kind"], contents.head.get("model")
    editor = open_rule_editor(book, kind, read_rule(kind, model) if model else None)
    editor.original = contents.tables[-1]
    return editor


def _open_of_campaign(state: AppState, contents: Unfinished, open_file: Callable[[Path], object]) -> "Form | None":
    from tracker.ui.screens.forms.campaign_grids import PartyGrid, PreparedGrid

    form: Form
    folder, name = Path(contents.prepared[0]), contents.prepared[1]
    if contents.kind == "party":
        form = PartyGrid(
            state, rulesets.ruleset(contents.ruleset), lambda made: state.leave_all(partial(open_file, made))
        )
    elif contents.kind == "prepared" and is_campaign(folder):
        form = PreparedGrid(state, folder, folder / name if (folder / name).is_file() else None, lambda _: None)
    else:
        return None
    state.open(form)
    return _reopen(form, contents)


def _open_in_session(state: AppState, game: Game, contents: Unfinished) -> "Form | None":
    from tracker.ui.screens.forms.grid import newcomers_grid
    from tracker.ui.screens.forms.house.books import SessionBook
    from tracker.ui.screens.forms.rulings import rulings_editor_in
    from tracker.ui.screens.forms.sheet_editor import sheet_editor_in

    form: Form
    if contents.kind == "rule":
        return _reopen(_rule_editor(SessionBook(game), contents), contents)
    if contents.kind == "newcomers":
        form = newcomers_grid(state, game.rules, {}, game.add_combatants)
    elif contents.kind == "rulings":
        form = rulings_editor_in(game)
    elif who := game.fight.combatants.get(contents.combatant):
        form = sheet_editor_in(game, who)
    else:
        return None
    state.open(form)
    return _reopen(form, contents)


def _open_grid(state: AppState, contents: Unfinished, begin: Callable[[Encounter], object]) -> "Form":
    """A form whose session or combatant has gone becomes a new encounter, so that what was typed can still be used."""
    from tracker.ui.screens.forms.grid import encounter_grid

    grid = encounter_grid(state, rulesets.ruleset(contents.ruleset), begin)
    if contents.kind != "encounter":
        state.warn(say("unfinished.gone"))
    if contents.kind in ("sheet", "rulings"):
        typed = contents.tables[0]
        rows, rulings = ([typed], grid.rulings) if contents.kind == "sheet" else ([{}], typed)
        contents = Unfinished("encounter", contents.ruleset, "", rows, rulings=rulings)
    elif contents.kind == "rule":
        contents = Unfinished("encounter", contents.ruleset, "", [{}], rulings=grid.rulings, editor=contents)
    state.open(grid)
    return _reopen(grid, contents)
