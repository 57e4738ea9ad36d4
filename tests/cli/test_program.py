"""The program's subcommands, as a script sees them."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import PROGRAM, ROOT, tracker
from tracker import __version__
from tracker.storage.sessions.store import Store

WAREHOUSE = ROOT / "saves" / "warehouse.toml"
SCRIPT = ["start", "attack 5", "end", "attack 1", "end", "undo", "end", "grapple 3", "amend hit=again", "end"]


def replies(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def night(tmp_path):
    tracker("run", WAREHOUSE, "--save", path := tmp_path / "night.toml", "--seed", 1, stdin="start\nattack 5\nend")
    return path


def test_a_refused_line_is_reported_and_the_script_goes_on(home):
    done = tracker("run", WAREHOUSE, "--json", stdin="# a comment\nstart\n\natack 5\nend\n")
    assert done.returncode == 1
    assert done.stderr == 'line 4: No such command: "atack". Did you mean "attack"?\n'
    assert [reply["ok"] for reply in replies(done)] == [True, False, True]
    assert not home.exists()


def test_each_reply_comes_before_the_next_command_is_read():
    with subprocess.Popen([*PROGRAM, "run", WAREHOUSE, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        for command, active in ((b"start\n", "aya"), (b"end\n", "voss")):
            run.stdin.write(command)
            run.stdin.flush()
            assert json.loads(run.stdout.readline())["state"]["active"] == active
        run.stdin.close()


def test_the_dice_of_a_seed_never_change():
    done = tracker("run", WAREHOUSE, "--seed", 1, stdin="roll 6d6\nroll 2d1000")
    assert [line.split(" = ")[0].strip() for line in done.stdout.splitlines()[1::2]] == [
        "dice [5 6 1 6 2 1]",
        "dice [111 648]",
    ]


def test_closing_and_resuming_between_commands_changes_nothing(tmp_path):
    straight = replies(tracker("run", WAREHOUSE, "--seed", 9, "--json", stdin="\n".join(SCRIPT)))
    tracker("run", WAREHOUSE, "--seed", 9, "--save", path := tmp_path / "night.toml")
    resumed = [replies(tracker("run", path, "--save", path, "--json", stdin=line))[0] for line in SCRIPT]
    assert resumed == straight
    assert json.loads(tracker("show", path, "--json").stdout) == straight[-1]["state"]


def test_the_language_follows_the_locale_and_json_words_do_not(night):
    assert "第1ラウンド" in tracker("show", night, LC_ALL="ja_JP.UTF-8").stdout
    assert "Round 1" in tracker("--lang", "en", "show", night, LC_ALL="ja_JP.UTF-8").stdout
    assert tracker("show", night, "--json", "--lang", "ja").stdout == tracker("show", night, "--json").stdout


def test_no_file_is_overwritten_without_force(night, tmp_path):
    before = night.read_bytes()
    done = tracker("run", WAREHOUSE, "--save", night, stdin="start")
    assert (done.returncode, night.read_bytes()) == (1, before)
    assert "--force" in done.stderr
    assert tracker("run", WAREHOUSE, "--save", night, "--force").returncode == 0
    assert night.read_bytes() != before


def test_an_encounter_is_never_saved_over(tmp_path):
    (file := tmp_path / "mine.toml").write_bytes(WAREHOUSE.read_bytes())
    assert tracker("run", file, "--save", file, "--force", stdin="start").returncode == 1
    assert file.read_bytes() == WAREHOUSE.read_bytes()


def test_a_second_writer_is_told_who_has_the_session_and_readers_are_not_kept_out(night):
    with Store(night):
        done = tracker("run", night, "--save", night, stdin="end")
        assert done.returncode == 1 and f"PID {os.getpid()}" in done.stderr
        assert tracker("show", night).returncode == 0
    assert tracker("run", night, "--save", night, stdin="end").returncode == 0


def test_a_newer_format_is_refused_and_left_untouched(night):
    night.write_bytes(newer := night.read_bytes().replace(b"format = 2", b"format = 3\nfuture = true"))
    for arguments in (["run", night, "--save", night], ["recover", night], [night]):
        done = tracker(*arguments)
        assert done.returncode == 1 and "format 3" in done.stderr and "backup" not in done.stderr
    assert night.read_bytes() == newer


@pytest.mark.parametrize("kept", [0, 5, 200, -40])
def test_a_truncated_session_is_not_overwritten_and_recover_sets_it_aside(night, kept):
    night.write_bytes(damaged := night.read_bytes()[:kept])
    done = tracker("run", night, "--save", night, stdin="end")
    assert done.returncode == 1 and "holds 2 commands" in done.stderr and "tracker recover" in done.stderr
    assert night.read_bytes() == damaged
    assert tracker("recover", night).returncode == 0
    assert night.with_suffix(".toml.damaged").read_bytes() == damaged
    assert json.loads(tracker("show", night, "--json").stdout)["active"] == "aya"


def test_a_command_that_cannot_be_saved_is_not_acknowledged(night):
    resource = pytest.importorskip("resource")
    before = night.read_bytes()
    done = subprocess.run(
        [*PROGRAM, "run", night, "--save", night],
        input=b"attack 1\n",
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 50,) * 2),
        check=False,
    )
    assert (done.returncode, done.stdout, night.read_bytes()) == (1, b"", before)
    assert b"The disk is full" in done.stderr


AS_ANYONE_BUT_ROOT = """
import os, sys
from tracker.cli import main
os.chdir(sys.argv[1])
main(["run", "night.toml", "--save", "night.toml"])  # So that all is imported before the change of user.
sys.stdin = open("script.txt")
os.chmod("night.toml", 0o666)
os.chmod(".", 0o555)
if os.getuid() == 0:
    os.chroot(".")
    os.setuid(65534)
sys.exit(main(["run", "night.toml", "--save", "night.toml"]))
"""


@pytest.mark.skipif(os.name == "nt", reason="a folder's mode does not bar writing there")
def test_a_read_only_folder_is_named_as_the_cause(night):
    night.with_name("script.txt").write_text("end")
    command = [sys.executable, "-c", AS_ANYONE_BUT_ROOT, night.parent]
    done = subprocess.run(command, input="end\n", capture_output=True, text=True, check=False)
    night.parent.chmod(0o755)
    assert done.returncode == 1
    assert done.stderr == "night.toml: Permission is denied; the file or its folder may be read-only.\n"


def test_watch_once_is_of_the_session_last_played(night):
    assert "Round 1 · Voss's turn · next: Finch" in tracker("watch", "--once").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["run"],
        ["show", "a", "b"],
        ["--lang", "fr"],
        ["sim", WAREHOUSE, "--fights", 0],
        ["--seed", "x"],
        ["--save", "x"],
    ],
)
def test_wrong_arguments_exit_2(arguments):
    done = tracker(*arguments)
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("subcommand", ["run", "show", "check", "sim", "export", "watch", "import", None])
def test_a_missing_file_exits_1_with_its_name(subcommand):
    done = tracker(*filter(None, [subcommand, "nowhere.toml"]))
    assert (done.returncode, done.stderr) == (1, "nowhere.toml: There is no such file.\n")


def test_without_a_terminal_the_app_says_so_and_starts_no_session(home):
    done = tracker(WAREHOUSE)
    assert done.returncode == 1 and "tracker run" in done.stderr
    assert not list(home.glob("sessions/*.toml"))


def test_help_and_version():
    assert tracker("--version").stdout == f"tracker {__version__}\n"
    assert "tracker export" in tracker("--help").stdout
    assert "試行回数" in tracker("sim", "--help", "--lang", "ja").stdout


def test_control_characters_are_shown_and_never_sent(tmp_path):
    (file := tmp_path / "odd.toml").write_text('[[combatant]]\nname = "a\\u001b[2J\\u009b"\nhp = 5')
    text = tracker("run", file, stdin="start\nnote \x07\x1b[1m\n\x1b[5m")
    as_json = tracker("show", file, "--json")
    assert not set(text.stdout + text.stderr + as_json.stdout + tracker("show", file).stdout) & set("\x1b\x07\x9b")
    assert next(iter(json.loads(as_json.stdout)["combatants"].values()))["name"] == "a\x1b[2J\x9b"


@pytest.mark.parametrize("path", [".", ""])
def test_a_folder_is_no_fault_of_ours(path):
    done = tracker("check", path, WAREHOUSE)
    assert done.returncode == 1 and "fault" not in done.stderr and "ok" in done.stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")  # noqa: PTH110
def test_output_that_cannot_be_written_is_said_to_be():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*PROGRAM, "show", WAREHOUSE], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr.strip()) == (1, b"The disk is full.")


@pytest.mark.skipif(os.name == "nt", reason="modes and links are POSIX's")
def test_a_session_keeps_its_mode_and_is_recovered_through_a_link(night):
    night.chmod(0o600)
    (link := night.with_name("link.toml")).symlink_to(night)
    tracker("run", link, "--save", link, stdin="end")
    assert night.stat().st_mode & 0o777 == 0o600
    night.write_bytes(night.read_bytes()[:99])
    assert tracker("recover", link).returncode == tracker("show", link).returncode == 0
