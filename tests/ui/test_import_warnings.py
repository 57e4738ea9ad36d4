"""However a file comes into the app, the GM is told how it was read."""

import pytest

ROSTER = "Monster,Hit Points,Init,age\nOrc,9,7.5,30\n"


def opened(gm, path):
    return gm(path)


def added(gm, path):
    return gm("warehouse").command(f'add file="{path.as_posix()}"')


def test_a_typed_add_shows_every_warning_however_many(gm, tmp_path):
    (path := tmp_path / "a.csv").write_text("Monster,Hit Points,Init,Qty,Current HP,age,eyes\nOrc,9,7.5,2,12,30,red")
    assert all(map(added(gm, path).sees, ('"Init" as Reaction', "7.5 → 7", '"eyes"', "12")))


@pytest.mark.parametrize(
    "way",
    [
        opened,
        added,
        lambda gm, _: gm().paste(ROSTER),
        lambda gm, _: gm("warehouse").paste(ROSTER),
        lambda gm, _: gm().press("n<enter>").paste(ROSTER),
    ],
)
def test_every_way_in_shows_the_warnings(gm, tmp_path, way):
    (tmp_path / "a.csv").write_text(ROSTER, encoding="utf-8")
    user = way(gm, tmp_path / "a.csv")
    assert [user.sees(said) for said in ('"Init" as Reaction', "7.5 → 7", '"age"')] == [True] * 3
