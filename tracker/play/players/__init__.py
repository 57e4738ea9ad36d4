"""What the players may see. `public.py` builds their view, and `censor.py` lists the events that may be shown."""
