"""Finding the model that was asked for, and its key."""

import copy
import os
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from shenk import Seating, ShenkError

if TYPE_CHECKING:
    import llm

    Model = llm.Model | llm.KeyModel

KEY_VARIABLE = "SHENK_API_KEY"
PLUGINS = {
    "claude": "llm-anthropic",
    "anthropic/": "llm-anthropic",
    "gemini": "llm-gemini",
    "openrouter/": "llm-openrouter",
    "groq": "llm-groq",
    "mistral-": "llm-mistral",
    "mistral/": "llm-mistral",
}


class Unreachable(ShenkError):
    """The model gave no reply, as opposed to a poor one."""


def name_in(seating: Seating) -> str:
    """The model's name, once it is clear that the seating makes sense."""
    # An empty name would get llm's default, which is a hosted model.
    if not (seating.model and seating.model.strip()):
        raise ShenkError("Name the model with -m MODEL. `llm models` lists those you have.")
    if seating.base_url is not None and not host(seating):
        raise ShenkError("The server needs an address like http://127.0.0.1:8080/v1 (--base-url).")
    return seating.model


def host(seating: Seating) -> str:
    """The server's host and port, which is also the name that its key is stored under."""
    try:
        parts = urlsplit(seating.base_url or "")
    except ValueError:
        return ""
    sound = parts.scheme in ("http", "https") and parts.hostname
    return parts.netloc.rpartition("@")[2].lower() if sound else ""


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
        model = chat(name, key or "none", name, seating.base_url, supports_schema=True)
        return _impatient(model, seating), key
    try:
        model = llm.get_model(name)
        return _impatient(model, seating), model.get_key() or ""
    except llm.UnknownModelError:
        raise Unreachable(f"llm knows no model called {name}. {_how_to_get(name)}") from None
    except llm.NeedsKeyException:
        raise Unreachable(f"{name} needs a key. Run: llm keys set {model.needs_key}") from None


def _how_to_get(name: str) -> str:
    plugin = next((p for start, p in PLUGINS.items() if name.lower().startswith(start)), "")
    if not (plugin := plugin or "llm-ollama" * (":" in name)):
        return "`llm models` lists those you have, and /model NAME URL reaches a server."
    # Some plugins list no models until they have a key.
    key = f" && llm keys set {plugin.removeprefix('llm-')}" * (plugin != "llm-ollama")
    return f"Run: llm install {plugin}{key} (then start shenk again; `llm models` lists them)."


def _impatient(model: "Model", seating: Seating) -> "Model":
    """Left alone, the OpenAI client retries in silence and waits for ten minutes at a time."""
    if not (make := getattr(model, "get_client", None)):
        return model

    def get_client(*arguments: Any, **options: Any) -> Any:
        client = make(*arguments, **options)
        if not hasattr(client, "with_options"):
            return client
        client = client.with_options(max_retries=0, timeout=seating.timeout + 1)
        if getattr(model, "api_base", None):  # what the environment gives is meant for OpenAI
            client.organization = client.project = client.admin_api_key = None
            client._custom_headers = dict(getattr(model, "headers", None) or {})
        return client

    impatient: Any = copy.copy(model)
    impatient.get_client = get_client
    return impatient  # type: ignore[no-any-return]
