"""TOML as people type it, and as we write it."""
