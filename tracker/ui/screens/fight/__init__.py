"""The fight screen, with its commands, its help, and what its panels are given."""
