"""Every kind of attack, from the hit roll to the defence."""
