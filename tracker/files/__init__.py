"""Everything on disk: encounters, sessions, the library, settings, themes, imports and the replay."""
