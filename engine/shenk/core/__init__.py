"""The mechanisms of play. Everything here is pure and names no game."""
