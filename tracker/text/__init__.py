"""English and Japanese: the catalogues, and the wording of the log, the state and the odds."""
