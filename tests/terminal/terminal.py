"""A real program in a real pseudo-terminal, with an emulator to read its screen."""

import os
import select
import signal
import struct
import subprocess
import time

import pyte

PATIENCE = 60


class Terminal:
    def __init__(self, command, size=(80, 24), cwd=None, before=None, **environment):
        """`before` runs in the new process, before the program does."""
        import fcntl
        import pty
        import termios

        self.screen = pyte.Screen(*size)
        self.output = b""
        self._stream, self._fed = pyte.ByteStream(self.screen), 0
        self._near, self._far = pty.openpty()
        self._set_size(*size)
        self._modes = termios.tcgetattr(self._far)

        def take_terminal():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            if before:
                before()

        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=self._far,
            stdout=self._far,
            stderr=self._far,
            cwd=cwd,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment,
            start_new_session=True,
            preexec_fn=take_terminal,
        )

    def _set_size(self, columns, rows):
        import fcntl
        import termios

        fcntl.ioctl(self._near, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)

    def send(self, text):
        data = text.encode()
        while data:
            data = data[os.write(self._near, data[:1024]) :]
            if data:
                self.read(0.001)

    def read(self, timeout):
        """What comes within that time, if anything."""
        chunk = os.read(self._near, 1 << 20) if select.select([self._near], [], [], timeout)[0] else b""
        self.output += chunk
        return chunk

    @property
    def text(self):
        self._stream.feed(self.output[self._fed :])
        self._fed = len(self.output)
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def wait_until(self, happened):
        deadline = time.monotonic() + PATIENCE
        while not happened():
            assert time.monotonic() < deadline, self.text
            self.read(0.02)
        return self

    def wait_for(self, *texts):
        return self.wait_until(lambda: all(text in self.text for text in texts))

    def exit_status(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.read(0.05):
            pass
        return self.process.returncode

    @property
    def restored(self):
        """Whether echo and line editing are back, the mouse is let go, and the cursor and the usual screen show."""
        import termios

        def last_set(mode):
            return self.output.rfind(b"\x1b[?%dh" % mode) > self.output.rfind(b"\x1b[?%dl" % mode)

        modes_kept = termios.tcgetattr(self._far) == self._modes
        return modes_kept and last_set(25) and not any(map(last_set, (1049, 1000, 1003, 1006, 2004)))

    def hang_up(self):
        """As closing the terminal's window does."""
        os.close(self._near)
        self._near = os.open(os.devnull, os.O_RDONLY)

    def close(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
            self.process.wait()
        os.close(self._near)
        os.close(self._far)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
