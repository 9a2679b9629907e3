"""A campaign: its file, its history, its plugins and the loop that plays it."""
