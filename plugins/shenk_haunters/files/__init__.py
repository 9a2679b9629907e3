"""The files that a campaign can be given: a case, Archetypes and characters."""

from pathlib import Path

FOLDER = Path(__file__).parent
