"""`tracker export`."""

import os
import shutil

import pytest

from tests.support import ROOT, tracker
from tracker.cli import main


@pytest.fixture
def session(tmp_path):
    return shutil.copy(ROOT / "saves" / "mid-fight.toml", tmp_path / "fight.toml")


@pytest.fixture
def export(capsys):
    def run(*arguments):
        return main(["export", *map(str, arguments)]), *capsys.readouterr()

    return run


def test_markdown_goes_to_standard_output_and_the_session_is_untouched(session):
    before = session.read_bytes()
    done = tracker("export", session)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("# The Warehouse, mid-fight\n")
    assert session.read_bytes() == before
    assert not list(session.parent.glob("*fight.toml?*"))


@pytest.mark.parametrize(
    ("name", "options", "start"),
    [
        ("r.html", [], "<!doctype html>"),
        ("r.HTM", [], "<!doctype html>"),
        ("r.txt", [], "The Warehouse, mid-fight\n==="),
        ("r.md", [], "# The Warehouse"),
        ("replay", [], "# The Warehouse"),
        ("r.txt", ["--format", "html"], "<!doctype html>"),
    ],
)
def test_the_format_is_the_one_given_or_else_the_files_ending(export, session, tmp_path, name, options, start):
    assert export(session, "-o", tmp_path / name, *options) == (0, "", "")
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_the_players_replay_leaves_out_foes_hp(export, session):
    assert "HP 20→17" in export(session)[1]
    _, text, _ = export(session, "--players", "--lang", "ja")
    assert "プレイヤー用" in text
    assert "HP 20→17" not in text
    assert "HP 17→9" in text


def test_without_a_session_it_is_the_one_last_played(export, session, home):
    assert export() == (1, "", "No session has been played yet.\n")
    (home / "sessions").mkdir(parents=True)
    for played, title in ((2000, "Newer"), (1000, "Older")):
        path = home / "sessions" / f"{title}.toml"
        path.write_bytes(session.read_bytes().replace(b"The Warehouse", title.encode()))
        os.utime(path, (played, played))
    assert export()[1].startswith("# Newer")


def test_a_file_is_replaced_only_by_force(export, session, tmp_path):
    out = tmp_path / "r.md"
    out.write_text("mine")
    status, _, error = export(session, "-o", out)
    assert (status, out.read_text()) == (1, "mine")
    assert "--force" in error
    assert export(session, "-o", out, "--force")[0] == 0
    assert out.read_text(encoding="utf-8").startswith("# The Warehouse")


@pytest.mark.parametrize("spelling", ["fight.toml", "folder/../fight.toml", "new/../fight.toml"])
def test_not_even_force_replaces_the_session(export, session, tmp_path, spelling):
    (tmp_path / "folder").mkdir()
    before = session.read_bytes()
    status, _, error = export(session, "-o", tmp_path / spelling, "--force")
    assert (status, session.read_bytes()) == (1, before)
    assert "the session itself" in error


@pytest.mark.parametrize(("name", "cause"), [("warehouse.toml", "This is an encounter"), ("no.toml", "no such file")])
def test_what_is_not_a_session_is_refused_by_name(export, name, cause):
    status, text, error = export(ROOT / "saves" / name)
    assert (status, text) == (1, "")
    assert name in error
    assert cause in error
