"""The turn loop, and what a player does to a campaign."""
