"""What to ask of each provider's model, in the terms of its plugin for llm."""

import copy
import re
from collections.abc import Set
from functools import partial
from typing import TYPE_CHECKING, Any

from shenk import Seating
from shenk_llm.client import openai_api
from shenk_llm.prompting import Prompt

if TYPE_CHECKING:
    from shenk_llm.client.models import Model

Json = dict[str, Any]

MOST_TOKENS = 16_000  # room for a whole case, from a model that thinks first
OLLAMA_REPLY = 5288  # tokens, which with the default budget make a context of 12,288
CACHE_MARK = {"cache_control": {"type": "ephemeral"}}
_OPENROUTER_MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}  # in its Responses API


def arguments(
    model: "Model", seating: Seating, prompt: Prompt, schema: Json | None, without: Set[str]
) -> tuple[Json, set[str]]:
    """The arguments for `model.prompt`, and the names of the optional parts among them."""
    import llm

    system: str | None = prompt.system
    turns = [*prompt.examples, prompt.task]
    if not getattr(model, "allows_system_prompt", True):
        system, turns[0] = None, f"{system}\n\n{turns[0]}"
    messages = [(llm.user, llm.assistant)[at % 2](turn) for at, turn in enumerate(turns)]
    known = model.Options.model_fields
    optional = {"limit": _limit_option(model, seating), "effort": _effort_option(model)}
    wanted = {
        "schema": schema and model.supports_schema,
        "stream": model.can_stream,
        "cache": prompt.shared and "claude" in model.model_id,
        **optional,
    }
    parts = {part for part, is_wanted in wanted.items() if is_wanted and part not in without}
    # Ollama cuts a prompt to its own small context, and Gemini's plugin would wait for ever.
    usual = {"num_ctx": seating.budget + OLLAMA_REPLY, "timeout": seating.timeout + 1}
    options: Json = {name: value for name, value in usual.items() if name in known}
    for part in parts & optional.keys():
        options |= optional[part]
    if "cache" in parts and "cache" in known:
        options["cache"] = True  # without which the plugin does not report what was cached
    if schema and "gemini" in model.model_id and not openai_api.is_used_by(model):
        schema = _for_gemini(schema)
    return {
        # Given both ways, because some of llm's plugins read only one and some only the other.
        "system": system,
        "messages": [llm.system(system), *messages] if system else messages,
        "schema": schema if "schema" in parts else None,
        "stream": "stream" in parts,
        # OpenAI refuses a summary to most accounts. Elsewhere thoughts show that it is alive.
        "hide_reasoning": openai_api.is_used_by(model),
        "options": options,
    }, parts


def prepared(
    model: "Model", seating: Seating, prompt: Prompt, state: openai_api.CallState, parts: Set[str]
) -> "Model":
    """A copy of the model for one call, which does what its plugin has no option for."""
    own: Any = copy.copy(model)
    mark = partial(_mark_for_cache, prompt if "cache" in parts else None)
    if openai_api.is_used_by(model):
        own.get_client = partial(openai_api.client, model, seating.timeout, state, mark)
    elif "cache" in parts and "cache" in model.Options.model_fields:
        build: Any = own.build_messages

        def build_messages(*given: Any) -> list[Json]:
            messages: list[Json] = build(*given)
            mark(messages, "text")
            return messages

        own.build_messages = build_messages
    return own  # type: ignore[no-any-return]


def _limit_option(model: "Model", seating: Seating) -> Json:
    """The option that limits a reply's tokens. A local server gets none, to save its context."""
    names = [
        one for one in ("max_tokens", "max_output_tokens") if one in model.Options.model_fields
    ]
    most = min(MOST_TOKENS, getattr(model, "default_max_tokens", None) or MOST_TOKENS)
    return {} if seating.base_url else dict.fromkeys(names[:1], most)


def _effort_option(model: "Model") -> Json:
    """The option that asks a reasoning model to think briefly, since the player is waiting."""
    known = model.Options.model_fields
    if "thinking_effort" in known:  # which would turn thinking on, in a Claude that has it off
        return {"thinking_effort": "low"} if getattr(model, "thinks_by_default", False) else {}
    if "reasoning_effort" in known:  # OpenRouter's plugin lists it for every model
        return {"reasoning_effort": "low"} if getattr(model, "_reasoning", True) else {}
    briefly = {"thinking_level": "low", "thinking_budget": 512, "think": False}
    return next(({name: value} for name, value in briefly.items() if name in known), {})


def _mark_for_cache(prompt: Prompt | None, messages: list[Json], kind: str) -> None:
    """Have Claude cache the start that the next prompt will share.

    It finds an earlier prompt only where a block ends, so each line is a block of its own.
    """
    if not prompt:
        return
    lines = re.split(r"(?<=\S)(?=\n)", prompt.task[: prompt.shared])
    blocks = [{"type": kind, "text": text} for text in (*lines, prompt.task[prompt.shared :])]
    mark: Json = CACHE_MARK if kind == "text" else _OPENROUTER_MARK
    blocks[-2] |= mark
    messages[-1]["content"] = blocks


def _for_gemini(schema: Json) -> Json:
    """It refuses `additionalProperties` and an empty option, and sorts fields unless told."""
    own = {key: value for key, value in schema.items() if key != "additionalProperties"}
    if "" in own.get("enum", ()):
        del own["enum"]
    if "properties" in own:
        own["properties"] = {name: _for_gemini(one) for name, one in own["properties"].items()}
        own["propertyOrdering"] = list(own["properties"])
    if "items" in own:
        own["items"] = _for_gemini(own["items"])
    if "anyOf" in own:
        own["anyOf"] = list(map(_for_gemini, own["anyOf"]))
    return own
