"""The Textual app. `app` starts it, `router` hands each key to a screen, and `state` holds what screens share."""

import os
import sys

# Textual reads these as it is imported.
# A changed screen waits for the next frame, and no frame is drawn without a change, so a fast beat costs nothing.
os.environ.setdefault("TEXTUAL_FPS", "250")
# Milliseconds that an Escape waits for the rest of a sequence.
os.environ.setdefault("ESCDELAY", "25")
# Textual asks a kitty-protocol terminal to report every key, which garbles an input method's text. On Windows it asks
# for less, and does so whatever this says, so there it must go on reading the answers.
if sys.platform != "win32":
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
