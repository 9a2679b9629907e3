"""House rules to play with, and to copy. Each is off until it is asked for."""
