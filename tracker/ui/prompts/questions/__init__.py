"""A prompt for each kind of question that a rule can ask, and their parts. Start at `asking`."""
