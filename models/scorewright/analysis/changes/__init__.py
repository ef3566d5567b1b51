"""What a new model changes, for whoever must approve it."""
