from pathlib import Path
from textwrap import dedent

import pytest

HEAD = '''"""A rule for the test."""
import random
from dataclasses import replace
from shenk import *
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write():
    """Writes a plugin whose own text starts at line 5."""

    def write(source, name="mine"):
        Path(f"{name}.py").write_text(HEAD + dedent(source).removeprefix("\n"), "utf-8")
        return f"{name}.py"

    return write
