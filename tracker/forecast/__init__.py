"""What will happen: exact odds and simulation. Both are drivers of the one copy of the rules."""
