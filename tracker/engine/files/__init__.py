"""What a ruleset needs in order to import other tools' files, and to bring its old sessions up to date."""
