"""A GM at the real app, with no terminal in between. Each call returns once the app has dealt with it."""

import asyncio
import re

from rich.cells import cell_len
from textual import events
from textual.geometry import Size

from tests.support import ROOT
from tracker.play.state_json import state_json
from tracker.ui.app import TrackerApp
from tracker.ui.screens.opening import Opener
from tracker.ui.state import AppState

EXAMPLES = ROOT / "saves"


def keys_in(text):
    """`a4<space>` is three keys. A space is a space too."""
    return [
        name or ("space" if character == " " else character)
        for name, character in re.findall(r"<([a-z0-9+]{2,})>|(.)", text)
    ]


async def drain(app):
    """Until no widget has a message waiting, and nothing is left to lay out or paint."""
    quiet = 0
    async with asyncio.timeout(60):
        while quiet < 4 and app.is_running and not app._exit and not app.faulted:
            await asyncio.sleep(0)
            await app.animator.wait_until_complete()
            nodes = [app, *(node for screen in app.screen_stack for node in screen.walk_children(with_self=True))]
            busy = any(not n._message_queue.empty() or n._next_callbacks for n in nodes) or app._batch_count
            for screen in [] if busy else [screen for screen in app.screen_stack if screen.is_current]:
                if screen._layout_required or screen._scroll_required or screen._dirty_widgets or screen._callbacks:
                    screen._on_timer_update()
                    busy = True
            quiet = 0 if busy else quiet + 1


async def finish_painting(app):
    """Until the odds are in and painted. A paint may ask for more of them."""
    state = app.state
    state.wake()
    await drain(app)
    while state.work() or state.more_work:
        state.wake()
        await drain(app)


class GM:
    def __init__(self, file=None, *, language="en", seed=1, dice=None, theme=None, save=None, screen=None):
        """With `screen`, a function from the app's state to a screen, the app opens on that."""
        self.app_state = AppState(language, theme)
        opener = Opener(self.app_state, seed, dice)
        if screen:
            self.app_state.open(screen(self.app_state))
        elif file is None:
            opener.home()
        else:
            opener.open(EXAMPLES / f"{file}.toml" if isinstance(file, str) else file, save)
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.app = TrackerApp(self.app_state)
        self._running = self.app.run_test(size=(80, 24))
        self._runner.run(self._running.__aenter__())
        self._send()

    # Driving the app

    def _send(self, *messages):
        """All at once, as when they are typed ahead."""

        async def send():
            for message in messages:
                self.app.post_message(message)
            await drain(self.app)

        self._runner.run(send())
        return self

    def _without_fault(self, *messages):
        known = len(self.app_state.exit_messages)
        self._send(*messages)
        faults = [each for each in self.app_state.exit_messages[known:] if "file" in each.args and "fault" in each.key]
        assert not faults, open(faults[0].args["file"], encoding="utf-8").read()  # noqa: PTH123, SIM115
        return self

    def do(self, act):
        """Call a function inside the app, as a key's command would be."""
        self._runner.run(self.app.router.perform(act))
        return self._send()

    def press(self, text, *, may_fault=False):
        keys = [events.Key(name, name if len(name) == 1 else None) for name in keys_in(text)]
        return self._send(*keys) if may_fault else self._without_fault(*keys)

    def command(self, line):
        return self.press(f":{line}<enter>")

    def paste(self, text):
        return self._without_fault(events.Paste(text))

    def resize(self, width, height):
        if self.app.size != (width, height):
            self.app._driver._size = width, height
            self._send(events.Resize(Size(width, height), Size(width, height)))
            self._runner.run(self._resized())
        return self

    async def _resized(self):
        self.app._check_resize()
        await drain(self.app)

    # The screen

    def strips(self, width=80, height=24):
        """As painted once the odds are in."""
        self.resize(width, height)

        async def paint():
            await finish_painting(self.app)
            update = self.app.screen._compositor.render_update(full=True, screen_stack=self.app._background_screens)
            return [[segment for strip in line for segment in strip] for line in update.strips]

        painted = self._runner.run(paint())
        assert not self.app.faulted, open(self.app_state.exit_messages[-1].args["file"], encoding="utf-8").read()  # noqa: PTH123, SIM115
        return painted

    def lines(self, width=80, height=24):
        """Every line is exactly as wide as the window."""
        lines = ["".join(segment.text for segment in line) for line in self.strips(width, height)]
        assert [cell_len(line) for line in lines] == [width] * height
        return lines

    def screen(self, width=80, height=24):
        return "\n".join(self.lines(width, height))

    def sees(self, text, width=80, height=24):
        return text in self.screen(width, height)

    def picture(self, width=80, height=24):
        """As SVG."""
        self.strips(width, height)

        async def export():
            return self.app.export_screenshot(title="tracker")

        return self._runner.run(export())

    # The mouse

    def find(self, text, width=80, height=24):
        """Where the text last appears on the screen."""
        y, line = [(y, line) for y, line in enumerate(self.lines(width, height)) if text in line][-1]
        return cell_len(line[: line.rindex(text)]), y

    def mouse(self, *steps):
        """Each step is a kind of event and a place."""
        return self._without_fault(
            *(kind(None, x, y, 0, 0, 1, False, False, False, screen_x=x, screen_y=y) for kind, (x, y) in steps)
        )

    def click(self, text, width=80, height=24, *, times=1):
        place = self.find(text, width, height)
        return self.mouse(*[(events.MouseDown, place), (events.MouseUp, place)] * times)

    def wheel(self, text, notches, width=80, height=24):
        """Over the text. Up is negative."""
        kind = events.MouseScrollDown if notches > 0 else events.MouseScrollUp
        return self.mouse(*[(kind, self.find(text, width, height))] * abs(notches))

    # What is behind the screen

    @property
    def top(self):
        """The screen that has the keys."""
        return self.app_state.screens[-1]

    @property
    def game(self):
        return next(screen.game for screen in self.app_state.screens if hasattr(screen, "game"))

    @property
    def session(self):
        return self.game.session

    @property
    def state(self):
        return state_json(self.session.rules, self.session.fight)

    @property
    def verbs(self):
        return [entry.verb for entry in self.session.history]

    @property
    def asked(self):
        return self.game.dialogue.open and self.game.dialogue.open.asked.key

    @property
    def notice(self):
        return " ".join(text for text, _ in self.app_state.notices)

    def __getitem__(self, id):
        return self.session.fight.combatants[id]

    def close(self):
        """Quit, and give the session's file."""
        path = self.game.autosave.store.path
        self.stop()
        return path

    def stop(self):
        """End the app as a signal would."""
        running, self._running = self._running, None
        if running:
            self._runner.run(running.__aexit__(None, None, None))
            self._runner.close()
            self.app_state.wake = lambda: None
        self.app_state.close_all()
