"""From a typed line to a rule's answers: the grammar, typed rolls, the driver, and the commands that edit sheets."""
