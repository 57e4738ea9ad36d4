"""What importing a GCS sheet and a stat block have in common: both speak the books' language."""
