"""Rules that hold in more than one ruleset."""
