"""Finding the model that was asked for, and its key."""

import os
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from shenk import Seating, ShenkError

if TYPE_CHECKING:
    import llm

    Model = llm.Model | llm.KeyModel

KEY_VARIABLE = "SHENK_API_KEY"
SETUP = "`shenk model` (in play, /model setup)"
PLUGINS = {
    "claude": "llm-anthropic",
    "anthropic/": "llm-anthropic",
    "gemini": "llm-gemini",
    "openrouter/": "llm-openrouter",
    "ollama/": "llm-ollama",
    "groq": "llm-groq",
    "mistral-": "llm-mistral",
    "mistral/": "llm-mistral",
}


class Unreachable(ShenkError):
    """The model gave no reply, as opposed to a poor one."""


def name_in(seating: Seating) -> str:
    """The model's name, after checking that the name and the server's address are usable."""
    # An empty name would get llm's default, which is a hosted model.
    if not (seating.model and seating.model.strip()):
        raise ShenkError("Name the model with -m MODEL. `shenk model` helps you choose.")
    if seating.base_url is not None and not host(seating):
        raise ShenkError("The server needs an address like http://127.0.0.1:8080/v1 (--base-url).")
    return seating.model


def host(seating: Seating) -> str:
    """The server's host and port, which is also the name that its key is stored under."""
    try:
        parts = urlsplit(seating.base_url or "")
    except ValueError:
        return ""
    is_valid = parts.scheme in ("http", "https") and parts.hostname
    return parts.netloc.rpartition("@")[2].lower() if is_valid else ""


def find(seating: Seating) -> tuple["Model", str]:
    """The model, and the key that it will send."""
    from llm.default_plugins.openai_models import Chat

    import llm

    name = name_in(seating)
    if seating.base_url:
        given = seating.from_command_line and os.environ.get(KEY_VARIABLE)
        key = given or llm.get_key(alias=host(seating)) or ""
        # With a key of its own, llm never sends the player's OpenAI key to this address.
        chat: Any = Chat
        return chat(name, key or "none", name, seating.base_url, supports_schema=True), key
    for alias in (name, f"ollama/{name}"):
        with suppress(llm.UnknownModelError):
            model = llm.get_model(alias)
            try:
                return model, model.get_key() or ""
            except llm.NeedsKeyException:
                raise Unreachable(f"{name} needs a key. Give one to {SETUP}.") from None
    raise Unreachable(f"There is no model called {name}. {_how_to_get(name)}")


def _how_to_get(name: str) -> str:
    plugin = next((p for start, p in PLUGINS.items() if name.lower().startswith(start)), "")
    if not (plugin := plugin or ("llm-ollama" if ":" in name else "")):
        return f"Choose one with {SETUP}."
    if not find_spec(plugin.replace("-", "_")):
        if plugin in ("llm-groq", "llm-mistral"):
            return f"Run `llm install {plugin} && llm keys set {plugin.removeprefix('llm-')}`."
        return f"It needs {plugin}, which {SETUP} can install."
    if plugin == "llm-ollama":
        return (
            f"Check that Ollama is running, and run `ollama pull {name.removeprefix('ollama/')}`."
        )
    return f"{SETUP} lists those that there are, and takes a key."  # some list none without one
