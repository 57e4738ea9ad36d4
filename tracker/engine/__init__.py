"""The state machine: a rule asks, a driver answers. It knows no ruleset, file, language or screen."""
