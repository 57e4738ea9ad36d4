"""Reading the log."""

import pytest

from tests.bench.sessions import save_session
from tracker.engine.events import Entry
from tracker.ui.app import TrackerApp
from tracker.ui.session import log_search
from tracker.ui.session.log_index import LogIndex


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


def worded_so_far(user):
    return len(user.top.context.gists)


def test_the_history_is_made_ready_for_a_search_between_keys(long_fight, monkeypatch):
    long_fight.screen()
    assert worded_so_far(long_fight) == len(long_fight.session.history)
    monkeypatch.setattr(log_search, "tell", None)
    assert "#1 " in long_fight.press("/start").lines()[-4]


@pytest.fixture
def never_idle(monkeypatch):
    """As when every key is typed ahead."""
    monkeypatch.setattr(TrackerApp, "_work", lambda app: None)


@pytest.mark.parametrize("keys", ["/zzz<up><pageup><enter><down>", "L<home><down>"])
def test_moving_about_does_not_wait_for_a_search(never_idle, long_fight, keys):
    long_fight.press(keys)
    assert worded_so_far(long_fight) < 300


def test_moves_that_outran_the_search_end_where_they_would_have(never_idle, long_fight):
    assert long_fight.press("L<home><up><up><down><down><up>").sees("▸  2 ")


def test_a_search_is_in_the_language_now_in_force(gm):
    user = gm("warehouse").press("<enter>").command("attack 5 hit=3 evade=9")
    assert user.press("/miss<enter>").sees("#2")
    assert user.do(user.app_state.next_language).sees("該当するログはありません")


def test_a_search_does_not_find_what_was_undone(gm):
    user = gm("warehouse").command("say thunder")
    assert user.press("/thunder").sees("#1")
    assert user.press("<escape><escape>u").command("say rain").press("/thunder").sees("No entry matches")


def test_the_last_action_is_amended_from_the_log_and_an_earlier_one_says_what_to_do(gm):
    user = gm("warehouse").press("<enter>a5 a1 L")
    assert user.sees("M Amend a roll")
    assert not user.press("<up>").sees("Amend a roll") and "r reverses this one" in user.press("M").notice
    assert "Esc goes back" in user.press("a").notice
    assert user.press("<down>M").asked == "roll"


def test_the_end_of_a_search_is_news_however_little_was_left(monkeypatch):
    index = LogIndex([Entry("note")] * 1000)
    index.find(999)
    monkeypatch.setattr(index, "_find_near", lambda count: None)
    index.ask_for(1001)
    assert index.percent == 99 and index.work() and index.complete
