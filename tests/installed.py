"""Plays an example in an installed tracker, away from the checkout: `python -m tests.installed PROGRAM`."""

import sys
import tempfile
from pathlib import Path

from tests.terminal.terminal import Terminal

if __name__ == "__main__":
    command = [sys.argv[1], "--lang", "en", "--theme", "light", "--seed", "1"]
    (example,) = Path(sys.argv[1]).parents[1].glob("lib/*/site-packages/tracker/saves/salt-road")
    assert (example / ".order.toml").is_file() and example.with_name("yakousen").is_dir()
    with tempfile.TemporaryDirectory() as folder, Terminal(command, cwd=folder, TRACKER_HOME=folder) as terminal:
        terminal.wait_for("The Warehouse", "Ambush").send("\r\rNstreet\r" + "P" * 150)
        terminal.wait_for("can still act")
        assert terminal.screen.buffer[1][0].bg == "fbfaf6", "the light theme is missing"
        terminal.send("q")
        assert terminal.exit_status() == 0
        for _ in range(2):  # Each opening of the example campaign makes a copy.
            with Terminal([*command, example], cwd=folder, TRACKER_HOME=folder) as campaign:
                campaign.wait_for("The Salt Road", "Ines").send("q")
                assert campaign.exit_status() == 0
        assert len(list(Path(folder).glob("campaigns/*/evenings/01.toml"))) == 2
        assert not (example / "evenings").exists()
    print("The installed tracker played an example to its end.")
