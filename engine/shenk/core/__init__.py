"""The mechanics that all games share. Everything here is pure and specific to no game."""
