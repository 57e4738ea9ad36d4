"""From bytes to text, whatever saved them."""
