"""The ready-made settings, and the tables."""

from pathlib import Path

FOLDER = Path(__file__).parent
TABLES = sorted(FOLDER.rglob("*.md"))
SETTINGS = {
    "modern": ("The present day", 2026),
    "medieval": ("Dark ages Europe", 1010),
    "japan": ("Feudal Japan", 1580),
    "colonial": ("Colonial America", 1765),
    "moon": ("The first colony on the Moon", 2140),
    "own": ("A setting of your own", 2026),
}
SETTING_FILES = [FOLDER / "settings" / f"{name}.md" for name in SETTINGS]
PLACE_TYPES = ("office", "street", "gathering", "work", "quiet", "gate")
"""The sorts of place that a setting has a table for."""
WORDS = ("role", "home", "official", "guards", "paper", "money", "authority", "vehicle")
"""A setting's tables whose rows are a single word or phrase."""
