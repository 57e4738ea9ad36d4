"""The Textual app itself: real key events in, and pictures out."""

import asyncio

import pytest
from tracker.ui.pages.watch import WatchPage

from tracker.storage.sessions import saved
from tracker.ui.app import TrackerApp


def play(user, scenario, size=(80, 24)):
    async def run():
        async with TrackerApp(user.desk).run_test(size=size) as pilot:
            await scenario(pilot)

    asyncio.run(run())
    assert not user.desk.parting


def test_a_turn_is_three_keys(gm):
    user = gm("warehouse")
    play(user, lambda pilot: pilot.press("enter", "a", "5", "space"))
    assert (user.verbs, user.state["active"]) == (["start", "attack", "end"], "voss")


def test_a_click_reaches_what_is_under_it(gm):
    user = gm("warehouse").press("<enter>")
    y, line = next((y, line) for y, line in enumerate(user.screen().splitlines()) if "d Defend" in line)
    play(user, lambda pilot: pilot.click(offset=(line.index("Defend"), y)))
    assert user.verbs == ["start", "defend"]


def test_the_palette_runs_a_command_and_keys_typed_behind_it_follow(gm):
    user = gm("warehouse").press("<enter>")

    async def scenario(pilot):
        await pilot.press("ctrl+p", *"defend", "enter", "space")
        async with asyncio.timeout(30):
            while len(user.verbs) < 3:
                await pilot.pause(0.05)

    play(user, scenario)
    assert user.verbs == ["start", "defend", "end"]


FIGHT = "<enter>PPPPPPPP"
PICTURES = {
    "start": (None, {}, "", (80, 24)),
    "choosing": ("warehouse", {}, FIGHT, (80, 24)),
    "target": ("warehouse", {}, FIGHT + "a+", (80, 24)),
    "chart": ("warehouse", {"theme": "high-contrast"}, FIGHT + "aC", (80, 24)),
    "table-dice": ("jinja", {"language": "ja", "dice": "table"}, "<enter>a<enter>t17", (80, 24)),
    "japanese": ("jinja", {"language": "ja", "theme": "light"}, FIGHT, (120, 40)),
    "ambush": ("ambush", {}, "V12<enter>Pa", (80, 24)),
    "map": ("courtyard", {}, "<enter>m<right><right>", (80, 24)),
    "wide": ("courtyard", {}, FIGHT + "PPPPPPa", (200, 55)),
    "log": ("warehouse", {}, FIGHT + "L<up>", (80, 24)),
    "aftermath": ("warehouse", {}, FIGHT + "-30<enter>1F", (80, 24)),
    "grid": (None, {}, "n<enter>Aya<tab><tab>y<tab>2o<tab>14<enter>street<right>3<enter>ri", (80, 24)),
    "editor": ("ambush", {"language": "ja"}, "1E<down><down>", (80, 24)),
    "library": ("warehouse", {}, "Nt 3", (80, 24)),
    "help": ("warehouse", {}, "<enter>g?", (80, 24)),
}


def once_all_is_in(user):
    async def wait(pilot):
        user.lines(*pilot.app.size)
        for page in user.desk.pages:
            if hasattr(page, "game"):
                page.game.flush()
        user.desk.wake()
        await pilot.pause()

    return wait


@pytest.mark.parametrize("name", PICTURES)
def test_picture(gm, snap_compare, name):
    example, options, keys, size = PICTURES[name]
    user = gm(example, **options).press(keys)
    assert snap_compare(TrackerApp(user.desk), terminal_size=size, run_before=once_all_is_in(user))


def test_picture_of_the_players_view(gm, snap_compare):
    gm("courtyard").press("6H" + FIGHT + "PPPP").close()
    user = gm()
    user.desk.replace_all(WatchPage(user.desk, saved.last_played()))
    assert snap_compare(TrackerApp(user.desk), run_before=once_all_is_in(user))
