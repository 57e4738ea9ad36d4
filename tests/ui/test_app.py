"""Pictures of the app. Look at each one that changes before accepting it."""

import pytest

from tests.ui.gm import EXAMPLES, finish_painting, keys_in
from tracker.storage.sessions import saved
from tracker.ui.app import TrackerApp
from tracker.ui.keys import key_from
from tracker.ui.screens.opening import Opener
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.state import AppState

FIGHT = "<enter>PPPPPPPP"
PICTURES = {
    "start": (None, {}, "", (80, 24)),
    "choosing": ("warehouse", {}, FIGHT, (80, 24)),
    "target": ("warehouse", {}, FIGHT + "a+", (80, 24)),
    "menu": ("warehouse", {}, FIGHT + ".", (80, 24)),
    "ten": ("warehouse", {}, ":add Thug hp=12 count=3<enter>" + FIGHT + "PPPPa", (80, 24)),
    "chart": ("warehouse", {"theme": "high-contrast"}, FIGHT + "aC", (80, 24)),
    "table-dice": ("jinja", {"language": "ja", "dice": "table"}, "<enter>a<enter>t17", (80, 24)),
    "japanese": ("jinja", {"language": "ja", "theme": "light"}, FIGHT, (120, 40)),
    "ambush": ("ambush", {}, "V12<enter>Pa", (80, 24)),
    "map": ("courtyard", {}, "<enter>m<right><right>", (80, 24)),
    "wide": ("courtyard", {}, FIGHT + "PPPPPa", (200, 55)),
    "log": ("warehouse", {}, FIGHT + "L<up>", (80, 24)),
    "aftermath": ("warehouse", {}, FIGHT + "-30<enter>1F", (80, 24)),
    "grid": (None, {}, "n<enter>Aya<tab><tab>y<tab>2o<tab>14<enter>street<right>3<enter>ri", (80, 24)),
    "editor": ("ambush", {"language": "ja"}, "1E<down><down>", (80, 24)),
    "library": ("warehouse", {}, "Nt 3", (80, 24)),
    "volley": ("reactor", {}, "<enter>t2bleeding<enter>3<enter>   &*<enter> ", (80, 24)),
    "rule-form": ("reactor", {"language": "ja"}, "%Flash<enter>" + "<tab>" * 3, (80, 24)),
    "help": ("warehouse", {}, "<enter>g?", (80, 24)),
}


def after(keys):
    """Press the keys, and wait for the odds and the save."""

    async def play(pilot):
        app, state = pilot.app, pilot.app.state
        for name in keys_in(keys):
            await app.router.press(key_from(name))
        for screen in state.screens:
            if hasattr(screen, "game"):
                screen.game.flush()
        await finish_painting(app)  # `pilot.pause` takes a process that is waiting for a core for an idle one.

    return play


@pytest.mark.usefixtures("gm")
@pytest.mark.parametrize("name", PICTURES)
def test_picture(snap_compare, name):
    example, options, keys, size = PICTURES[name]
    state = AppState(options.get("language", "en"), options.get("theme"))
    opener = Opener(state, 1, options.get("dice"))
    opener.open(EXAMPLES / f"{example}.toml") if example else opener.home()
    try:
        assert snap_compare(TrackerApp(state), terminal_size=size, run_before=after(keys))
    finally:
        state.close_all()


def test_picture_of_the_players_view(gm, snap_compare):
    gm("courtyard").press("6H" + FIGHT + "PPPP").close()
    state = AppState("en", only_reads=True)
    state.open(WatchScreen(state, saved.last_played()))
    try:
        assert snap_compare(TrackerApp(state), run_before=after(""))
    finally:
        state.close_all()
