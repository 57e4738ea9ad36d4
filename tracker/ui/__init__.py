"""The app. Pages are plain Python that takes keys and gives lines; `app` and `canvas` join them to Textual."""

import os

# Textual reads these as it is imported.
# A changed screen waits for the next frame, and no frame is drawn without a change, so a fast beat costs nothing.
os.environ.setdefault("TEXTUAL_FPS", "250")
# Milliseconds that an Escape waits for the rest of a sequence. No hand presses two keys within that.
os.environ.setdefault("ESCDELAY", "25")
