"""The pages around the fight."""
