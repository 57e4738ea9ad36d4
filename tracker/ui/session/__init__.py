"""The open session as the screens use it: its changes, which entries its log lists, and its odds."""
