"""From another tool's labelled values to a sheet's fields."""
