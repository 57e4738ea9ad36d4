"""Exact odds and simulation. Both run the same rules as real play, with drivers of their own."""
