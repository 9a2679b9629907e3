"""What a player sees, and the questions that help them to begin."""
