"""The questions of `shenk model`. Nothing is looked for or installed until the player agrees."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import click

from shenk import Choice, Illegal, Seating, ShenkError, clean
from shenk_llm.client import models
from shenk_llm.setup import installing, keys, servers

MOST_LISTED = 12
CHAT_APP = """\
shenk can run inside Claude Desktop, Claude Code or Codex, with no key. The app is the GM, and
shenk rolls the dice and keeps the sheet. Run `shenk mcp` to see how to connect it."""


class Provider(NamedTuple):
    title: str
    plugin: str
    variable: str  # the environment variable that may hold its key
    keys_page: str
    suggested: Sequence[str]


PROVIDERS = {
    "openai": Provider(
        "OpenAI", "", "OPENAI_API_KEY", "platform.openai.com/api-keys",
        ("gpt-5-mini", "gpt-5.4", "gpt-5.5"),
    ),
    "anthropic": Provider(
        "Anthropic", "llm-anthropic", "ANTHROPIC_API_KEY", "platform.claude.com/settings/keys",
        ("claude-sonnet-5", "claude-haiku-4.5", "claude-opus-5"),
    ),
    "gemini": Provider(
        "Google Gemini", "llm-gemini", "LLM_GEMINI_KEY", "aistudio.google.com/apikey",
        ("gemini-flash-latest", "gemini-3.1-pro-preview"),
    ),
    "openrouter": Provider(
        "OpenRouter", "llm-openrouter", "OPENROUTER_KEY", "openrouter.ai/keys",
        ("openrouter/anthropic/claude-sonnet-5", "openrouter/openai/gpt-5-mini"),
    ),
}  # fmt: skip


def choose(seating: Seating) -> Seating:
    """Ask which model is to be the GM. Raises `click.Abort` if the player gives up."""
    ready = [name for name, one in PROVIDERS.items() if keys.has(name, one.variable)]
    options = {
        name: f"{one.title} ({'your key was found' if name in ready else 'needs an API key'})"
        for name, one in PROVIDERS.items()
    }
    options |= {
        "local": "A model on this machine: look for Ollama, llama.cpp, LM Studio and vLLM",
        "server": "Another server, by its address",
        "chat": "The chat app that I already pay for",
    }
    click.echo("\nYour story will be sent to the model that you choose. Ctrl-C goes back.")
    url: str | None = None
    match _pick("Which AI is to be your GM?", options, next(iter(ready), "openai")):
        case "chat":
            click.echo(CHAT_APP)
            raise click.Abort
        case "local":
            name, url = _choose_local()
        case "server":
            name, url = _choose_server()
        case provider:
            name = _choose_hosted(provider)
    chosen = replace(seating, gm="model", model=name, base_url=url, from_command_line=False)
    return replace(chosen, narrator=None, narrator_url=None)


def _choose_hosted(name: str) -> str:
    import llm

    provider = PROVIDERS[name]
    if provider.plugin:
        _install(provider.plugin)
    click.echo(f"You can make a key at https://{provider.keys_page}, and pay for what you use.")
    _ask_for_key(name, "keep the one that was found" if keys.has(name, provider.variable) else "")
    known = {alias: one for alias, one in llm.get_model_aliases().items() if one.needs_key == name}
    listed = [one for one in provider.suggested if one in known]
    return _choose_model(listed or list(dict.fromkeys(one.model_id for one in known.values())))


def _choose_local() -> tuple[str, str | None]:
    if not (found := servers.local()):
        ports = ", ".join(map(str, servers.ports()))
        raise ShenkError(
            f"No model was found on this machine, at the ports {ports}. Start one, as with "
            "`ollama pull llama3.2` or `llama-server -m MODEL.gguf -c 12288`."
        )
    url = _pick("Which server?", {url: f"{url} ({names[0]})" for url, names in found.items()})
    name = _choose_model(found[url])
    if not servers.is_ollama(url):
        return name, url
    _install("llm-ollama")  # the plugin can set the size of the context
    return f"ollama/{name}", None


def _choose_server() -> tuple[str, str]:
    url = click.prompt("Its address, such as http://127.0.0.1:8080/v1").strip().rstrip("/")
    if not (host := models.host(Seating(base_url=url))):
        raise ShenkError("An address starts with http:// or https://, and usually ends in /v1.")
    _ask_for_key(host, "keep the one that was found" if keys.has(host) else "give none")
    return _choose_model(servers.models_at(url, keys.get(host))), url


def _ask_for_key(name: str, otherwise: str) -> None:
    """Ask for a key and store it. `otherwise` says what Enter does, if the key is optional."""
    question = "Paste the key. It will not be shown"
    question += f". Or press Enter to {otherwise}" if otherwise else ""
    default = "" if otherwise else None
    if key := click.prompt(question, default, hide_input=True, show_default=False).strip():
        keys.store(name, key)
        click.echo(f"Stored a key of {len(key)} characters.")


def _install(plugin: str) -> None:
    if not installing.has(plugin):
        click.confirm(f"That needs the plugin {plugin}. Install it now?", default=True, abort=True)
        click.echo("Installing…")
        installing.install(plugin)


def _choose_model(names: Sequence[str]) -> str:
    options = {name: name for name in names[:MOST_LISTED]} | {"": "Another, by its name"}
    return (
        _pick("Which model? If in doubt, take the first.", options)
        or str(click.prompt("The model's name")).strip()
    )


def _pick(question: str, options: Mapping[str, str], default: str | None = None) -> str:
    choice = Choice("setup", question, default or next(iter(options)), options)
    if choice.forced():
        return choice.suggestion
    click.echo(clean("\n".join(["", question, *(f"  {n}  {label}" for n, label in choice.menu())])))
    number = str(list(options).index(choice.suggestion) + 1)
    while True:
        try:
            return choice.read(click.prompt("Your choice", number))
        except Illegal as error:
            click.echo(clean(str(error)))
