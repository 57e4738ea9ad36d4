"""One file for each panel. Each is a function from the state and a size to lines."""
