import os

import pytest

from tests.support import PROGRAM

if os.name == "nt":
    collect_ignore_glob = ["test_*.py"]  # There are no pseudo-terminals.


@pytest.fixture
def app(tmp_path):
    """Starts the real program in a terminal of its own."""
    from tests.terminal.terminal import Terminal

    terminals = []

    def start(*arguments, program=PROGRAM, **options):
        terminals.append(Terminal([*program, "--seed", 1, *arguments], cwd=tmp_path, **options))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()
