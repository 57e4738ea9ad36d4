"""What a blow does: where it lands, what gets through, and what follows from injury and fatigue."""
