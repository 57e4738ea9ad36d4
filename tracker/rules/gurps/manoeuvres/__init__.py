"""The manoeuvres that neither attack nor move."""
