"""Adding one of llm's plugins to the environment that shenk runs in."""

import importlib
import shutil
import subprocess
import sys
from importlib.metadata import version
from importlib.util import find_spec

from llm.plugins import load_plugins, pm

from shenk import ShenkError


def has(plugin: str) -> bool:
    return find_spec(plugin.replace("-", "_")) is not None


def install(plugin: str) -> None:
    """Install a plugin with pip, or with uv if there is no pip, keeping llm's version."""
    if find_spec("pip"):
        command = [sys.executable, "-m", "pip", "install"]
    elif uv := shutil.which("uv"):
        command = [uv, "pip", "install", "--python", sys.executable]
    else:
        raise ShenkError(f"There is neither pip nor uv here. Install {plugin} beside shenk.")
    load_plugins()
    done = subprocess.run(
        [*command, plugin, f"llm=={version('llm')}"],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        cause = " ".join(done.stderr.strip().splitlines()[-2:])
        raise ShenkError(f"{plugin} could not be installed: {cause[:300]}")
    importlib.invalidate_caches()
    pm.load_setuptools_entrypoints("llm", plugin.removeprefix("llm-"))
