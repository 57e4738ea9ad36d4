"""Making effects, abilities and reminders: their list and their form, in a session or on their own."""
