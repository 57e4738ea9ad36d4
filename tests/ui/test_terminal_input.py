"""Keys as terminals send them."""

import pytest
from textual import events
from textual._xterm_parser import XTermParser

from tracker.ui.terminal.input import keep_escape_apart


def read(*chunks):
    """Each chunk comes before an Escape's time-out is looked at."""
    keep_escape_apart()
    parser = XTermParser()
    messages = [message for chunk in chunks for message in parser.feed(chunk)]
    return [f"pasted {each.text}" if isinstance(each, events.Paste) else each.key for each in messages]


@pytest.mark.parametrize(
    ("chunks", "keys"),
    [
        (["\x1b\r"], ["escape", "enter"]),
        (["\x1b", "\r"], ["escape", "enter"]),
        (["\x1b", "b"], ["escape", "b"]),
        (["\x1b", "O"], ["escape", "O"]),
        (["\x1b\x1b\x1ba"], ["escape", "escape", "escape", "a"]),
        (["\x1b\x1b[A"], ["escape", "up"]),
        (["\x1b", "[A\x1bOP\x1b[", "B"], ["up", "f1", "down"]),
        (["\x1bb\x1bf\x1b\x7fx"], ["alt+b", "alt+f", "alt+backspace", "x"]),
        (["\x1b[200~a\x1b[31mq\x1b", "[201~u"], ["pasted a[31mq", "u"]),
        (["\x1b[2", "00~a\x1bq\x1b[201~"], ["pasted aq"]),
    ],
)
def test_escape_is_a_key_of_its_own(chunks, keys):
    assert read(*chunks) == keys


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("<alt+b><alt+b><alt+f>X", "one two Xthree"),
        ("<alt+backspace>X", "one two X"),
        ("<ctrl+a>X<end><shift+left>Y", "Xone two threY"),
    ],
)
def test_a_field_has_the_usual_editing_keys(gm, keys, text):
    assert gm("warehouse").press(f"none two three{keys}<enter>").session.history[-1].answers["text"] == text


def test_option_never_cancels_a_field_even_an_empty_one(gm):
    assert gm("warehouse", dice="table").press("<enter>a5<alt+backspace><alt+b><alt+f>").asked == "hit"


def test_outside_a_field_it_is_escape_and_a_key(gm):
    user = gm("warehouse").press("<enter>-3<enter><alt+backspace>")
    assert user.asked is None


def test_a_field_still_has_the_keys_after_the_window_lost_the_focus(gm):
    user = gm("warehouse").press("none")
    user._send(events.AppBlur())
    assert user.press("q<enter>").session.history[-1].answers["text"] == "oneq"
