"""The GM's own rules as data: what a file declares, and dice as tables type them. `engine/effects.py` applies them."""
