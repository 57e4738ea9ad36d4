"""Typing sheets in: the grid and the editors, and going on with one that was left half typed."""
