"""Campaigns played by simulated players, and their figures."""
