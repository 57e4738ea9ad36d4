"""However a file comes into the app, the GM is told how it was read."""

import pytest

from tests.ui.gm import GM

ROSTER = "Monster,Hit Points,Init,age\nOrc,9,7.5,30\n"


def opened(path):
    return GM(path)


def added(path):
    return GM("warehouse").command(f'add file="{path.as_posix()}"')


def pasted(gm):
    gm.desk.page.paste(ROSTER)
    return gm


def test_a_typed_add_shows_every_warning_however_many(tmp_path):
    (path := tmp_path / "a.csv").write_text("Monster,Hit Points,Init,Qty,Current HP,age,eyes\nOrc,9,7.5,2,12,30,red")
    assert all(map(added(path).sees, ('"Init" as reaction', "7.5 → 7", '"eyes"', "12")))


@pytest.mark.parametrize(
    "way",
    [
        opened,
        added,
        lambda _: pasted(GM()),
        lambda _: pasted(GM("warehouse")),
        lambda _: pasted(GM().press("n<enter>")),
    ],
)
def test_every_way_in_shows_the_warnings(tmp_path, way):
    (tmp_path / "a.csv").write_text(ROSTER, encoding="utf-8")
    gm = way(tmp_path / "a.csv")
    assert [gm.sees(said) for said in ('"Init" as reaction', "7.5 → 7", '"age"')] == [True] * 3
