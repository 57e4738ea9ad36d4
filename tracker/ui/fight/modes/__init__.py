"""What the action bar is doing, and so what the next key means."""
