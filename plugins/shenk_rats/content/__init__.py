"""The ready-made settings, and the tables."""

from pathlib import Path

TABLES = sorted(Path(__file__).parent.rglob("*.md"))
SETTINGS = {
    "modern": ("The present day", 2026),
    "medieval": ("Dark ages Europe", 1010),
    "japan": ("Feudal Japan", 1580),
    "colonial": ("Colonial America", 1765),
    "moon": ("The first colony on the Moon", 2140),
    "own": ("A setting of your own", 2026),
}
