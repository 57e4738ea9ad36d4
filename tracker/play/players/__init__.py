"""What the players may see. `public.py` is the only way in, and `censor.py` lists what is let through."""
