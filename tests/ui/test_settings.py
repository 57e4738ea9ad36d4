"""Themes, the language and remapped keys."""

from itertools import product

import pytest
from rich.color import Color, ColorSystem

from tracker import rules as rulesets
from tracker.storage.settings import load_settings
from tracker.storage.themes import load_themes
from tracker.ui.keys import DEFAULTS


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def luminance(colour):
    channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def as_shown(colour, system):
    """The nearest colour that such a terminal has, as Textual picks it."""
    return Color.parse(colour).downgrade(system).get_truecolor().hex


@pytest.mark.parametrize("system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
@pytest.mark.parametrize("name", ["dark", "light", "high-contrast"])
def test_all_text_meets_wcag_aa(name, system):
    palette = load_themes()[0][name]
    inks = ("text", "muted", "accent", "good", "warning", "danger", "party", "foes")
    for ink, paper in product(inks, ("background", "surface", "selection")):
        darker, lighter = sorted(luminance(as_shown(getattr(palette, each), system)) for each in (ink, paper))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, paper)
    assert as_shown(palette.selection, system) not in (
        as_shown(each, system) for each in (palette.background, palette.surface)
    )


def test_the_ascii_setting_leaves_no_other_glyph(gm, home):
    write(home / "settings.toml", "ascii = true")
    user = gm("courtyard").press("<enter>PPPPPPPP")
    for keys in (
        "",
        "m",
        "<escape>-3<enter>",
        "<escape><escape>PaC",
        "<escape>L",
        "<escape>N",
        "<escape>S",
        "<escape>F",
    ):
        assert user.press(keys).screen().isascii() and user.screen(200, 55).isascii()
    assert user.press("<f3>ascii<enter>").sees("╭─ Order")
    assert not load_settings().ascii


def test_the_theme_and_language_are_remembered_and_comments_kept(gm, home):
    settings = write(home / "settings.toml", '# mine\ntheme = "dark"\n\n[keys]\nattack = "j" # near\n')
    gm().press("<ctrl+k><ctrl+l>")
    assert settings.read_text() == '# mine\ntheme = "high-contrast"\nlang = "ja"\n\n[keys]\nattack = "j" # near\n'
    assert gm().app_state.theme == "high-contrast"


@pytest.mark.parametrize(
    ("typed", "changed"),
    [
        ('theme: "light"  # by day\nodds = false\n', 'theme = "dark"  # by day\nodds = false\n'),
        ("odds = false\nTheme = 'light' # by day", "odds = false\nTheme = 'dark' # by day"),
        ("＃ 昼用\ntheme\u3000＝\u3000“light”\u3000＃昼\nodds：no\n", '# 昼用\ntheme = "dark" #昼\nodds = "no"\n'),
        (
            'odds = off\nkeys = {\nundo = ["z"],\n}\ntheme = light # mine\n',
            'odds = "off"\nkeys = {undo = ["z"]}\ntheme = "dark" # mine\n',
        ),
        (
            'odds = false\nkeys.undo = [\n  "z", # near\n]\ntheme = """\nlight"""\n',
            'odds = false\nkeys.undo = [\n  "z", # near\n]\ntheme = "dark"\n',
        ),
    ],
)
def test_changing_a_setting_keeps_the_others_and_the_comments_however_they_were_typed(home, typed, changed):
    path = write(home / "settings.toml", typed)
    settings = load_settings()
    assert (settings.theme, settings.odds) == ("light", False)
    settings.change("theme", "dark")
    assert path.read_text(encoding="utf-8") == changed
    assert load_settings() == settings


def test_a_theme_of_ones_own_needs_only_what_differs(gm, home):
    write(home / "themes" / "paper.toml", 'dark = false\naccent = "#00f"')
    palette = gm(theme="paper").app_state.palette
    assert (palette.accent, palette.text) == ("#0000ff", load_themes()[0]["light"].text)


def test_a_broken_theme_is_warned_of(gm, home):
    write(home / "themes" / "odd.toml", 'dark = true\naccent = "purple-ish"')
    user = gm(theme="odd")
    assert user.app_state.theme == "dark"
    assert "odd.toml:2" in user.notice and "purple-ish" in user.notice


@pytest.mark.parametrize("text", ["theme = [", 'odds = "perhaps"', "thema = 1", "keys = 3"])
def test_broken_settings_get_a_warning_and_are_not_overwritten(gm, home, text):
    settings = write(home / "settings.toml", text)
    user = gm()
    assert "settings.toml" in user.notice
    assert user.press("<ctrl+k>").app_state.theme == "high-contrast"
    assert settings.read_text() == text


def test_remapped_keys_work_and_show_everywhere(gm, home):
    write(home / "settings.toml", '[keys]\nattack = "d"\nUndo = ["z", "F5"]\noption-moving = "v"')
    user = gm("warehouse")
    assert '"defend" has lost its key' in user.notice
    assert user.press("<enter>").sees("d Attack") and not user.sees("d Defend")
    assert user.press("dv5").session.history[-1].answers["moving"] == "yes"
    assert user.press("<f5>").verbs == ["start"]
    assert user.press("?").sees("z Undo (F5)", 120, 40)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [('atack = "j"', '"attack"'), ('attack = "3"', "cannot|not a key"), ('attack = "j"\ndefend = "j"', "already")],
)
def test_a_bad_remapping_is_warned_of(gm, home, line, complaint):
    write(home / "settings.toml", f"[keys]\n{line}")
    assert any(part in gm().notice for part in complaint.split("|"))


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_no_two_commands_share_a_key(name):
    actions = rulesets.ruleset(name).actions.values()
    own = [
        keys
        for command, keys in DEFAULTS.items()
        if command.partition("-")[0] not in ("option", "form", "campaign") and not command.startswith(("log-", "home-"))
    ]
    keys = " ".join([*own, *(a.key for a in actions), *(s.key for a in actions for s in a.shortcuts)]).split()
    assert len(keys) == len(set(keys))
    for action in actions:
        toggles = [key for key in action.options.values() if key]
        assert len(toggles) == len(set(toggles)), action.verb
