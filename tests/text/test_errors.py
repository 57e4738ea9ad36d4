"""Under `--lang ja`, errors and help have no English but what must be typed."""

import pytest
from rich.cells import cell_len

from tests.support import session_from, tracker
from tracker.cli.arguments import parse
from tracker.cli.subcommands import APP, SUBCOMMANDS
from tracker.engine.message import Refusal
from tracker.text.wording import Words

ENCOUNTER = '[[combatant]]\nname = "Aya"\nhp = 9\nweapon = [{ name = "Sword" }]\n'


def test_a_bad_file_names_each_field_in_japanese_and_as_it_is_spelt(tmp_path):
    text = '[rules]\nbrace = 3\n[[combatant]]\nname = "A"\nhp = 1\nReaction = "x"\n"回避値" = "y"\n'
    (tmp_path / "bad.toml").write_text(text + '[[combatant.weapon]]\nhp = "z"\n', encoding="utf-8")
    assert tracker("check", "bad.toml", "--lang", "ja", cwd=tmp_path).stderr.splitlines() == [
        "bad.toml:2: 構えの持続（rules.brace）: 「3」という値はありません。"
        "候補：毎回（each-shot）、移動まで（until-moved）",
        "bad.toml:6: A: 反応値（Reaction）: 「x」は整数ではありません。",
        "bad.toml:7: A: 回避値: 「y」は整数ではありません。",
        "bad.toml:8: A: 武器（weapon.1）: 「名前（name）」の指定がありません。",
        "bad.toml:9: A: 武器の耐久力（weapon.1.hp）: 「z」は整数ではありません。",
    ]


@pytest.mark.parametrize(
    ("script", "start"),
    [
        ("set 1 reaction=x", "反応値（reaction）: "),
        ("set 1 skills.judo=x", "技能（skills）: "),
        ("set 1 move.far=1", "移動力（move.far）: 「移動力（move）」に"),
        ("rule critical=x", "クリティカルの条件（critical）: "),
        ("damage 1 1d6 damage=9", "ダメージ（damage）：1d6で9は出ません"),
    ],
)
def test_a_refusal_names_its_field_in_japanese(script, start):
    with pytest.raises(Refusal) as refused:
        session_from(ENCOUNTER, script)
    assert Words("ja", "personal").say(refused.value.message).startswith(start)


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_help_is_japanese_and_fits_80_columns(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit):
        parse([*([] if name == APP else [name]), "--lang", "ja", "--help"])
    text = capsys.readouterr().out
    assert text.startswith("書式： tracker") and "\n引数:\n" in text and "\nオプション:\n" in text
    assert "help message" not in text and max(map(cell_len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sim", "FILE を指定してください。"),
        ("sim a --what", "使えない引数があります：--what"),
        ("sim a --fights", "--fights: 値を指定してください。"),
        ("sim a --fights x", "--fights: 「x」は整数ではありません。"),
        ("sim a --json=1", "--json: 値（'1'）は付けられません。"),
        ("sim a --dice x", "--dice: 'x' は指定できません。候補："),
    ],
)
def test_wrong_arguments_are_refused_in_japanese(arguments, cause, capsys):
    with pytest.raises(SystemExit) as stop:
        parse(["--lang", "ja", *arguments.split()])
    text = capsys.readouterr().err
    assert stop.value.code == 2 and text.startswith("書式： ") and f"tracker sim: エラー: {cause}" in text


@pytest.mark.parametrize(
    ("command", "japanese", "english"),
    [
        ("attack 2 style=zzzz", "候補：通常（plain）、技能重視（determined）、", "Choose from plain, determined, "),
        ("attack 2 style=d", "：技能重視（determined）、2回攻撃（double）", "any of determined, double."),
    ],
)
def test_the_answers_to_choose_from_are_in_japanese_with_their_code_words(command, japanese, english):
    fighter = '[[combatant]]\nname = "{}"\npc = {}\nst = 10\ndx = 10\nht = 10\n'
    encounter = 'ruleset = "gurps"\n' + fighter.format("A", "true") + fighter.format("B", "false")
    with pytest.raises(Refusal) as refused:
        session_from(encounter, f"start\n{command}")
    assert japanese in Words("ja", "gurps").say(refused.value.message)
    assert english in Words("en", "gurps").say(refused.value.message)
