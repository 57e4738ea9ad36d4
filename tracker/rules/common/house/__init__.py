"""The commands of the GM's own rules, which every ruleset gets with `table_actions`."""
