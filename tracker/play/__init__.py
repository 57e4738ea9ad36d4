"""A session in play, with no screen: the controller, what the players may see, and the state as JSON."""
