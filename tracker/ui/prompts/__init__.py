"""What the action bar asks. A prompt is plain Python: it takes keys, and says what the bar should show."""
