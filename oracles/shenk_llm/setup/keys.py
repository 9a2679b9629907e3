"""API keys, which are kept where llm keeps its own."""

import json
import os

import llm
from shenk import ShenkError


def get(name: str, variable: str | None = None) -> str:
    try:
        return llm.get_key(alias=name, env=variable) or ""
    except (OSError, ValueError) as error:
        raise ShenkError(f"Cannot read {llm.user_dir() / 'keys.json'}: {error}.") from None


def has(name: str, variable: str | None = None) -> bool:
    return bool(get(name, variable))


def store(name: str, key: str) -> None:
    """Save a key atomically, since the file holds other keys. Only its owner can read it."""
    path = (llm.user_dir() / "keys.json").resolve()
    unfinished = path.with_suffix(".new")
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        with open(unfinished, "w", opener=lambda to, flags: os.open(to, flags, 0o600)) as file:
            json.dump(stored | {name: key}, file, indent=2)
        unfinished.replace(path)
    except (OSError, ValueError) as error:
        raise ShenkError(f"Cannot store the key in {path}: {error}.") from None
