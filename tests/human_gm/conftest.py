import re
from pathlib import Path

import pytest

from kit import shenk

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """With the manual's sheets in it, and a new case, setting and Archetype."""
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "characters.md").read_text("utf-8")
    for text, name in re.findall(r"(?ms)^```markdown\n(<!-- (\S+).*?)^```", page):
        Path(name).write_text(text, "utf-8")
    for kind, name in (("case", "nets"), ("setting", "silver"), ("archetypes", "revenant")):
        assert shenk(kind, "new", name).returncode == 0
