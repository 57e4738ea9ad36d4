"""The questions of the GM's own rules: which skill, which ability, and which effect."""
