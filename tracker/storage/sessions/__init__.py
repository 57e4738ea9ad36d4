"""Session files: their format and its migrations, saving, and recovery."""
