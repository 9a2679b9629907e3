"""The files that a campaign can be given: a setting, and Rats with their web."""

from pathlib import Path

FOLDER = Path(__file__).parent
