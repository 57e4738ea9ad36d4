import json
import subprocess
import sys

from tests.support import ROOT, tracker


def test_killed_two_hundred_times_the_session_opens_with_every_acknowledged_command(tmp_path):
    tracker("run", ROOT / "saves" / "warehouse.toml", "--save", path := tmp_path / "night.toml", stdin="start")
    killer = [sys.executable, "-m", "tests.terminal.killer", path, "200"]
    done = subprocess.run(killer, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    kills = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(kills) == 200
    assert all(1 <= acknowledged <= kept <= acknowledged + 1 for acknowledged, kept in kills)
