"""The tracker's own files: sessions, encounters, the library, settings and themes."""
