"""The replay, as Markdown, plain text or one HTML page."""
