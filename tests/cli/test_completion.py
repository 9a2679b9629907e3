"""Tab in a shell."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kit import shenk


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", "export"),
        ("new h", "haunters"),
        ("play fr", "freeform-1"),
        ("new rats --with d", "doom-clock"),
        ("oracle comp", "complication"),
        ("oracle nonsense x", ""),
        ("export freeform-1 --format l", "lonelog"),
    ],
)
def test_bash_completes(typed, offered):
    shenk("new", "freeform")
    script = f"""eval "$(shenk completion bash)"
        COMP_WORDS=(shenk {typed}); COMP_CWORD={len(typed.split())}
        _shenk_completion shenk; echo "${{COMPREPLY[@]}}" """
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    assert (result.stdout.strip(), result.stderr) == (offered, "")


def test_the_shell_may_go_without_saying(monkeypatch):
    monkeypatch.setenv("SHELL", "/usr/bin/fish")
    assert "complete --no-files --command shenk" in shenk("completion").stdout
    monkeypatch.setenv("SHELL", "/bin/csh")
    assert "Name your shell" in shenk("completion").stderr
