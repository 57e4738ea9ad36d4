"""The core that rulesets build on: state, turns, questions and dice. It knows no particular ruleset or language."""
