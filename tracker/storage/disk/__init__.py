"""Names, locks and atomic writes."""
