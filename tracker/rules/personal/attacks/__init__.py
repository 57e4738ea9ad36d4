"""Every way to attack someone, and how a blow lands."""
