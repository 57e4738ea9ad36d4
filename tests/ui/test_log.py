"""Reading the log."""

import pytest

from tests.bench.sessions import save_session


@pytest.fixture
def long_fight(gm, tmp_path):
    save_session(path := tmp_path / "long.toml", "personal", 4, 600)
    return gm(path)


def read_so_far(user):
    return sum(slot._entry is not None for slot in user.session.history.slots)


def test_a_long_history_is_read_only_as_far_as_it_is_shown(long_fight):
    long_fight.press("L<up><up><left>").screen()
    assert 0 < read_so_far(long_fight) < 200


def test_home_and_a_search_reach_the_oldest_entry(long_fight):
    assert long_fight.press("L<home>").sees("▸  1 Start")
    assert long_fight.press("<end>/start<enter>c").app.clipboard.startswith("Start")


def test_the_arrows_pass_over_ends_of_turns(gm):
    user = gm("warehouse").press("<enter>d  d L")
    assert [user.press(key).lines()[-4].split()[-1] for key in ("", "<up>", "<up>", "<up>", "<down>", "<down>")] == [
        "#5",
        "#2",
        "#1",
        "#1",
        "#2",
        "#5",
    ]


def test_a_key_copies_the_entry_with_its_dice(gm):
    user = gm("warehouse").press("<enter>").command("attack 5 hit=3 evade=9").press("Lc")
    assert user.app.clipboard.splitlines()[:2] == [
        "Aya → Docker A, Pistol: MISS 9 vs 11",
        "hit [3d6=3] +3 hit +1 weapon +2 guns = 9",
    ]


def test_with_nothing_found_nothing_is_reversed(gm):
    user = gm("warehouse").press("-3<enter>5/zzz<enter>r")
    assert (user.verbs, user.notice) == (["damage"], "No entry is selected.")


def test_a_half_typed_roll_is_still_there_after_a_search(gm):
    user = gm("warehouse", dice="table").press("<enter>a51<pageup>/sta<enter><escape>2<enter>")
    assert user.session.draft.whole.answers["hit"] == "12"
