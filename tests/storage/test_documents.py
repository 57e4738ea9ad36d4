from pathlib import Path

import pytest
import tomli

from tests.importers.reading import problem, problems
from tests.support import session_from
from tracker.importers.any_file import open_file
from tracker.storage.errors import BadFile
from tracker.storage.sessions.session_file import Encoder
from tracker.storage.toml.documents import parse_document


def parse(text):
    return parse_document(Path("file"), text)


@pytest.mark.parametrize(
    ("typed", "strict"),
    [
        ("hp　＝　＋２０　＃ 最大", 'hp = "＋２０"'),
        ("［［ＰＣ］］\n名前 = アヤ", '[["ＰＣ"]]\n"名前" = "アヤ"'),
        ("「「a」」\nb：「アヤ」", '[[a]]\nb = "アヤ"'),
        ('a = “Aya”\nb = ‘Ben’s’\nc = “”\nd = "x”', 'a = "Aya"\nb = "Ben’s"\nc = ""\nd = "x"'),
        ("a = “He said “run”, and ran”", 'a = "He said “run”, and ran"'),
        ('a = “““\none\n"two" ”””', 'a = "one\\n\\"two\\" "'),
        ("a = True\nb = YES\nc = ＦＡＬＳＥ\nd = 007\ne =", 'a = true\nb = "YES"\nc = false\nd = "007"\ne = ""'),
        ("a = Dock Thug, Jr.  # boss\nb = 12/20", 'a = "Dock Thug, Jr."\nb = "12/20"'),
        ("a = ｛回避＝２、First Aid: 3，｝", 'a = { "回避" = "２", "First Aid" = 3 }'),
        ("a = ［“x”、y，\n  3  # three\n］", 'a = ["x", "y", 3]'),
        ("防御値．銃弾 = 2", '"防御値"."銃弾" = 2'),
        ("\ufeffa\u00a0=\u00a01\u200b\r\nb = 2\x1a", "a = 1\nb = 2"),
        (
            "x = Y\na = \"＝　“１” # ［\"\nb = '''\n名前 = ‘１’\n'''",
            "x = 'Y'\na = '＝　“１” # ［'\nb = \"名前 = ‘１’\\n\"",
        ),
    ],
)
def test_what_people_type_reads_as_what_they_meant(typed, strict):
    assert parse(typed).data == tomli.loads(strict)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('a = 1\nname = "Aya', "file:2: Cannot tell where this value ends"),
        ('name = "Aya" side = "party"', "Cannot tell where this value ends"),
        ("name = Aya hp = 3", "Cannot tell where this value ends"),
        ("traits = “a”, “b”", "left over"),
        ("name = Thug #two", "could be text or the start of a comment"),
        ('notes = "C:\\maps"', "backslash"),
        ("[[combatant\nname = 1", "file:1: The header"),
        ('a = ["x"\nb = 1', "file:1: A comma or the closing ]"),
        ("hp = 1\n\nhp = 2", 'file:3: "hp" is given twice, first on line 1'),
        ("[rules]\n[rules]", "file:2: [rules] clashes"),
        ("just words", 'Cannot read "just words"'),
        ('a = "\x1b"', "control character"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, said):
    assert said in problem(parse, text)


def test_every_unreadable_line_is_listed():
    assert [line[:6] for line in problems(parse, 'what\na = 1\nb = "x\nc = 2\nc = 3')] == ["file:1", "file:3", "file:5"]


@pytest.mark.parametrize("equals", ["=", "＝"])
def test_each_path_has_its_line(equals):
    document = parse(
        '''title = "x"
[[combatant]]
notes = """
[[combatant]]
"""
[[combatant]]
skills = { a = 1 }
[[combatant.weapon]]
[[combatant.weapon]]
"damage" = [
  "a", # ]
  "b",
]
[[combatant]]
weapon = { hit = 1 }
defence.bullet = 2
'''.replace("=", equals)
    )
    lines = {
        ("title",): 1,
        ("combatant", 1): 6,
        ("combatant", 1, "skills", "a"): 7,
        ("combatant", 1, "weapon", 0, "absent"): 8,
        ("combatant", 1, "weapon", 1, "damage", 1): 12,
        ("combatant", 2, "weapon", 0, "hit"): 15,
        ("combatant", 2, "defence", "bullet"): 16,
        ("absent",): None,
    }
    assert {path: document.line_of(path) for path in lines} == lines


@pytest.fixture
def saved():
    return Encoder().encode(session_from('[[combatant]]\nname = "Aya"\nhp = 9\ncount = 2', "start" + "\nend" * 8))


def test_an_entry_of_the_history_has_its_line(saved):
    document = parse(saved.decode())
    assert document.lines is None
    assert document.line_of(("log", "done", 7)) == saved.decode().split("\n").index("done = [") + 9


def test_a_session_cut_anywhere_never_opens(saved, tmp_path):
    for length in [*range(40), *range(40, len(saved), 37), *range(len(saved) - 30, len(saved) - 1)]:
        (tmp_path / "s").write_bytes(saved[:length])
        with pytest.raises(BadFile):
            open_file(tmp_path / "s")


@pytest.mark.parametrize(
    ("good", "bad"), [(b'"Aya A"', b"Aya A"), (b'"Aya A"', b'"Ay\xe9 A"'), (b"format = 2", b"format\xc2\xa0= 2")]
)
def test_a_damaged_session_is_not_repaired(saved, tmp_path, good, bad):
    (tmp_path / "s").write_bytes(saved.replace(good, bad, 1))
    assert "damaged" in problem(open_file, tmp_path / "s")
