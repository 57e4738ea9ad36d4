"""What real terminals and the Windows console need beyond what Textual does."""
