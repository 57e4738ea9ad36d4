"""A session and its history: what each command changed, undo and redo, `amend` and `reverse`."""
