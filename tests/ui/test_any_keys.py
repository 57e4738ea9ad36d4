"""Whatever is pressed, at whatever size: no fault, no ragged line, no missing wording, and the session still opens."""

import os
import random
import re

import pytest

from tests.ui.gm import keys_in
from tracker.storage.sessions import saved

KEYS = keys_in(
    "aaaAdkgehlDcbmwprsWoyxXBvizfFtTRnKMuU-+:!PPPPNEH@=L/OC$GZJV,#?<delete>"
    "1234567890123<enter><enter><enter><enter><enter><enter><enter><enter><space><space><space>"
    "<escape><escape><escape><backspace><backspace><tab><tab><shift+tab><up><down><down><left><right><pageup><home><end>"
    "<ctrl+d><ctrl+t><ctrl+l><ctrl+k><ctrl+s><ctrl+e><ctrl+o><ctrl+n><ctrl+x><ctrl+g><ctrl+r><ctrl+b>あ"
    "..<f3><alt+b><alt+backspace>"
    'jj**&&><YI"%%<f4>'
)
PASTES = ["attack 2", "x[/]\x1b[31m", "a\tb\n1\t2", "name,hp\nZed,9\nYan,x", '{"kind": "character"}', "霧島　アヤ"]
SIZES = [(80, 24), (80, 24), (120, 40), (200, 55), (64, 12), (40, 20), (30, 8), (150, 9), (7, 3), (1, 1)]
ROUNDS = int(os.environ.get("ANY_KEYS_ROUNDS", "1"))


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("example", [None, "warehouse", "rooftop", "jinja", "courtyard", "ambush", "alive", "reactor"])
def test_any_keys_at_any_size(gm, home, example, seed):
    chance = random.Random(f"{example}/{seed}")
    user = gm(example, seed=seed)
    size = SIZES[0]
    for _ in range(150):
        naming_a_file = type(user.top).__name__ in ("AskText", "FileScreen")
        if chance.random() < 0.02:
            user.paste(chance.choice(PASTES).replace("/", "" if naming_a_file else "/"))
        elif (name := chance.choice(KEYS)) != "/" or not naming_a_file:
            user.press(name if len(name) == 1 else f"<{name}>")
        reports = [report.read_text() for report in home.glob("reports/*")]
        assert not reports, reports[0]
        if user.app_state.finished:
            break
        size = chance.choice(SIZES) if chance.random() < 0.1 else size
        screen = user.screen(*size)
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", screen)
    user.stop()
    for _, path in saved.newest_first():
        saved.load(path)
