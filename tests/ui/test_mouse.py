"""The wheel, hover, selection and clicks."""

from textual import events

FIGHT = "<enter>PPPPPPPP"


def test_the_wheel_scrolls_only_what_is_under_the_pointer(gm):
    user = gm("warehouse").press(FIGHT + "a")
    assert not user.sees("1 Start") and not user.sees("ledger") and not user.sees("Finch     hit")
    assert user.wheel("Aya → Docker A", -30).sees("1 Start") and not user.sees("ledger")
    assert user.wheel("● Revolver", 4).sees("ledger") and not user.sees("Finch     hit")
    assert user.wheel("Nell      hit", 3).sees("Finch     hit")
    assert user.press("<enter>").session.history[-1].targets == ("goro",)


def test_the_wheel_reaches_the_start_of_a_long_log_and_a_new_entry_brings_it_back(gm):
    user = gm("warehouse").press("".join(f"nline {n}.<enter>" for n in range(60)))
    for _ in range(4):
        user.wheel("Note", -10)
    assert user.sees("line 0.")
    assert user.press("nlast<enter>").sees("Note: last")


def test_the_scrollbar_shows_the_place_and_pages_on_a_click(gm):
    user = gm("warehouse").press("".join(f"nline {n}.<enter>" for n in range(25)))
    thumb = [y for y, line in enumerate(user.lines()) if y > 8 and line[-2] == "▐"]
    assert thumb[-1] == 18 and not user.sees("line 9.")
    assert user.mouse((events.MouseDown, (78, 9)), (events.MouseUp, (78, 9))).sees("line 9.")


def test_what_can_be_clicked_is_underlined_under_the_pointer(gm):
    user = gm("warehouse").press("<enter>")

    def underlined():
        return "".join(part.text for line in user.strips() for part in line if part.style and part.style.underline)

    assert underlined() == ""
    user.mouse((events.MouseMove, user.find("Defend")))
    assert underlined() == "d Defend"


def test_text_dragged_over_in_the_log_is_copied(gm):
    user = gm("warehouse").press("n霧島 keeps the ledger<enter>nsecond<enter>")
    start, end = user.find("keeps"), user.find(" ledger")
    user.mouse((events.MouseDown, start), (events.MouseMove, end), (events.MouseUp, end))
    assert (user.app.clipboard.strip(), user.notice) == ("keeps the", "Copied.")
    assert not user.sees("Reading the log")


def test_a_click_moves_the_caret(gm):
    user = gm("warehouse").press("none two").click("two").press("X<enter>")
    assert user.session.history[-1].answers["text"] == "one Xtwo"


def test_a_click_on_an_entry_selects_it(gm):
    user = gm("warehouse").press("-3<enter>5-2<enter>4").click("Damage → Docker A").press("r")
    assert (user["docker-a"].hp_now, user["voss"].hp_now) == (13, 18)


def test_two_quick_clicks_on_a_dialog_answer_it_once(gm):
    user = gm("warehouse").press("<ctrl+s>").click("Save as an encounter", times=2)
    assert [type(screen).__name__ for screen in user.app_state.screens] == ["FightScreen", "AskText"]
    assert gm("warehouse").press("<enter>.").click("Defend", times=2).verbs == ["start", "defend"]


def test_the_second_of_two_quick_clicks_outside_the_menu_does_not_reach_what_is_beneath(gm):
    user = gm("warehouse", dice="table").press("<enter>")
    place = user.find("dice: table")
    user.app.CLICK_CHAIN_TIME_THRESHOLD = float("inf")  # However slow the machine, the clicks are quick.
    click = (events.MouseDown, place), (events.MouseUp, place)
    assert user.press(".").mouse(*click).mouse(*click).sees("dice: table") and not user.sees("^ = Ctrl")
    assert not user.press("<escape>").mouse(*click).sees("dice: table")
