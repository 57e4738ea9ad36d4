"""The panels of the fight screen, and its action bar."""
