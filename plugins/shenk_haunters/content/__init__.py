"""The ready-made monsters, the written cases, and the tables."""

from pathlib import Path

FOLDER = Path(__file__).parent
TABLES = sorted(FOLDER.rglob("*.md"))
CASES = [path for path in TABLES if path.parent.name == "cases"]
