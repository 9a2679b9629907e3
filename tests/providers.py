"""A loopback mock of each provider, which refuses what that provider's documents say it does.

`Server.says` gives the words, as for any other test. This puts them into the provider's own shapes.
"""

import json
import socket
from importlib import import_module
from typing import NamedTuple

import httpx
from llm.plugins import load_plugins, pm

from kit import Play
from serving import Handler, Request, Server
from shenk import Seating

OPENROUTER = {
    "anthropic/claude-sonnet-5": ["reasoning", "structured_outputs"],
    "small/plain": [],
}
OLLAMA = {"llama3.2:3b": ["completion"], "qwen3:8b": ["completion", "thinking"]}
CACHED = 700  # tokens, where a provider caches without being asked to


class Refused(Exception):
    def __init__(self, message, status=400, **headers):
        self.message, self.status, self.headers = message, status, headers


class Said(NamedTuple):
    """`ending` is complete, cut, refused or failed."""

    text: str
    ending: str
    sent: int


def check(condition, message):
    if not condition:
        raise Refused(message)


def nodes(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for one in inner + ([schema["items"]] if "items" in schema else []):
        yield from nodes(one)


def check_strict(shape):
    for node in nodes(shape["schema"]) if shape.get("strict") else ():
        check("type" in node or "anyOf" in node, "Invalid schema: it must have a 'type' key.")
        if node.get("type") == "object":
            check(node.get("additionalProperties") is False, "Invalid schema: additionalProperties")
            check(node.get("required") == list(node["properties"]), "Invalid schema: 'required'")


def words(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


class Wire(Handler):
    def do_GET(self):
        if self.path == "/api/tags":
            self.send({"models": [{"model": name, "digest": name} for name in OLLAMA]})
        else:
            self.send({"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self.send({"capabilities": OLLAMA[body["model"]], "model_info": {}})
            return
        ends = {"responses": "openai", "completions": "chat", "messages": "anthropic"}
        kind = (ends | {"chat": "ollama"}).get(self.path.split("?")[0].split("/")[-1], "gemini")
        self.server.bodies.append(body)
        try:
            if self.server.refusals:
                raise self.server.refusals.pop(0)
            sent = self.headers.get("x-api-key") or self.headers.get("x-goog-api-key")
            sent = sent or self.headers.get("Authorization", "").removeprefix("Bearer ")
            if self.server.key and sent != self.server.key:
                raise Refused("API key not valid. Please pass a valid API key.", 401)
            getattr(self, kind)(body)
        except Refused as refusal:
            self.server.refused.append(refusal.message)
            error = {"error": {"message": refusal.message, "code": refusal.status}}
            shapes = {
                "gemini": [error],
                "ollama": {"error": refusal.message},
                "anthropic": {"type": "error", **error},
            }
            self.send(shapes.get(kind, error), refusal.status, refusal.headers)

    def hear(self, *texts, most=0):
        request, server = Request(messages=[{"content": text} for text in texts]), self.server
        sent = len(request.text) // 4
        check(
            sent + most <= server.context,
            f"This model's maximum context length is {server.context} tokens. However, you "
            f"requested {sent + most} tokens ({sent} in the messages, {most} in the completion).",
        )
        server.requests.append(request)
        ending = "complete" if request.is_author else server.ending
        text = server.reply(request)
        return Said(text if ending == "complete" else "", ending, sent)

    def chat(self, body):
        check(body["model"] != "gpt-4" or "max_tokens" not in body, "max_tokens is too large")
        check("reasoning_effort" not in body, "Unrecognized request argument: reasoning_effort")
        check_strict(body.get("response_format", {}).get("json_schema", {}))
        texts = (words(message["content"]) for message in body["messages"])
        said = self.hear(*texts, most=body.get("max_tokens", 0))
        reasons = {"complete": "stop", "cut": "length", "refused": "content_filter"}
        last = {"delta": {}, "finish_reason": reasons.get(said.ending, "error")}
        usage = {"prompt_tokens": said.sent, "completion_tokens": 20, "total_tokens": 0}
        self.stream(
            {"choices": [{"delta": {"reasoning_content": "Hmm, gloom."}}]},
            {"choices": [{"delta": {"content": said.text}}]},
            {"choices": [last]},
            {"choices": [], "usage": usage | {"prompt_tokens_details": {"cached_tokens": CACHED}}},
        )

    def openai(self, body):
        reasoning = body.get("reasoning", {})
        check("summary" not in reasoning, "Your organization must be verified for summaries.")
        if body["model"].endswith("chat-latest"):
            check(reasoning.get("effort", "medium") == "medium", "Unsupported reasoning.effort")
        check_strict(body.get("text", {}).get("format", {}))
        check("cache_control" not in json.dumps(body["input"]), "Unknown parameter")
        said = self.hear(body["instructions"], *(words(one["content"]) for one in body["input"]))
        usage = {"input_tokens": said.sent, "output_tokens": 20, "total_tokens": 0}
        usage["input_tokens_details"] = {"cached_tokens": CACHED}
        whole = {"status": "completed", "output": [], "usage": usage}
        first = {"type": "response.output_text.delta", "delta": said.text}
        if said.ending == "cut":
            whole |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        elif said.ending == "failed":
            whole |= {"status": "failed", "error": {"code": "server_error", "message": "Upstream"}}
        elif said.ending == "refused":
            first = {"type": "response.refusal.delta", "delta": "I cannot."}
        self.stream(first, {"type": f"response.{whole['status']}", "response": whole})

    def anthropic(self, body):
        config, is_older = body.get("output_config", {}), "4-5" in body["model"]
        check(not (is_older and "thinking" in body), "adaptive thinking is not supported")
        for node in nodes(config["format"]["schema"]) if "format" in config else ():
            check(not {"minimum", "maximum", "maxItems"} & node.keys(), "schema: not supported")
            check(node.get("minItems", 0) <= 1, "schema: minItems other than 0 or 1")
        blocks = [block for message in body["messages"] for block in message["content"]]
        check(all(block["text"].strip() for block in blocks), "text blocks must be non-empty")
        marks = [at for at, block in enumerate(blocks, 1) if "cache_control" in block]
        check(len(marks) <= 4, "A maximum of 4 blocks with cache_control may be provided.")
        said = self.hear(body["system"], words(blocks))
        # The cache is looked for up to 20 blocks before a mark, and a new schema is a new cache.
        shape, read, written = json.dumps([config.get("format"), body.get("tools")]), 0, 0
        for mark in marks:
            starts = [body["system"] + words(blocks[:at]) for at in range(mark + 1)][-20:]
            known = [one for one in starts if (shape, one) in self.server.cache]
            read = max(map(len, known), default=0) // 4
            written = len(starts[-1]) // 4 - read
            self.server.cache.add((shape, starts[-1]))
        usage = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        usage |= {"input_tokens": said.sent - read - written, "output_tokens": 1}
        message = {"id": "m", "role": "assistant", "content": [], "usage": usage}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": said.text}
        reason = {"complete": "end_turn", "cut": "max_tokens"}.get(said.ending, "refusal")
        if "tool_choice" in body:
            block = {"type": "tool_use", "id": "t", "name": body["tools"][0]["name"], "input": {}}
            delta, reason = {"type": "input_json_delta", "partial_json": said.text}, "tool_use"
        events = [
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": reason},
                "usage": {"output_tokens": 20},
            },
            {"type": "message_stop"},
        ]
        if said.ending == "failed":
            events = [{"type": "error", "error": {"type": "api_error", "message": "Upstream"}}]
        self.stream({"type": "message_start", "message": message}, *events)

    def gemini(self, body):
        config = body.get("generationConfig", {})
        for node in nodes(config["response_schema"]) if "response_schema" in config else ():
            check("additionalProperties" not in node, "Invalid JSON payload: response_schema")
            check("" not in node.get("enum", ()), "GenerateContentRequest.response_schema: empty")
            check(node.get("properties", True), "GenerateContentRequest.response_schema: no fields")
        thinking = config.get("thinkingConfig", {})
        check(not {"thinkingBudget", "thinkingLevel"} <= thinking.keys(), "invalid argument")
        contents = (words(one["parts"]) for one in (body["systemInstruction"], *body["contents"]))
        said = self.hear(*contents)
        usage = {"promptTokenCount": said.sent, "candidatesTokenCount": 20}
        parts = [{"text": "Hmm, gloom.", "thought": True}, {"text": said.text}]
        reason = {"complete": "STOP", "cut": "MAX_TOKENS"}.get(said.ending)
        reply = {
            "candidates": [{"content": {"parts": parts}, "finishReason": reason}],
            "usageMetadata": usage | {"cachedContentTokenCount": CACHED},
            "modelVersion": "g",
        }
        others = {
            "refused": {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}},
            "failed": {"error": {"message": "Upstream"}},
        }
        self.send([others.get(said.ending, reply)])

    def ollama(self, body):
        thinks = "thinking" in OLLAMA[body["model"]]
        check(thinks or not body.get("think"), "this model does not support thinking")
        room = 4 * body["options"].get("num_ctx", 4096)  # past which a prompt is cut, in silence
        said = self.hear("\n\n".join(one["content"] for one in body["messages"])[-room:])
        last = {"message": {"role": "assistant", "content": ""}, "done": True, "eval_count": 20}
        last |= {"done_reason": "stop" if said.ending == "complete" else "length"}
        lines = [
            {"message": {"role": "assistant", "content": said.text}, "done": False},
            {"error": "Upstream"}
            if said.ending == "failed"
            else last | {"prompt_eval_count": said.sent},
        ]
        self.write("".join(f"{json.dumps(line)}\n" for line in lines), "application/x-ndjson")

    def send(self, value, status=200, headers=()):
        self.write(json.dumps(value), "application/json", status, headers)

    def stream(self, *events):
        named = (f"event: {one['type']}\n" if "type" in one else "" for one in events)
        lines = (
            f"{name}data: {json.dumps(one)}\n\n" for name, one in zip(named, events, strict=True)
        )
        self.write("".join(lines), "text/event-stream")

    def write(self, text, kind, status=200, headers=()):
        self.send_response(status)
        for header in {"Content-Type": kind, **dict(headers)}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())


class Providers(Server):
    """`refusals` are given first. `ending` is that of the narrator's replies."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = Wire
        self.bodies, self.refusals, self.refused, self.cache = [], [], [], set()
        self.context, self.ending, self.key, self.models = 1_000_000, "complete", "", ["stub"]
        root = self.url.removesuffix("/v1")
        self.addresses = {
            "OPENAI_BASE_URL": self.url,
            "ANTHROPIC_BASE_URL": root,
            "OLLAMA_HOST": root,
        }

    def seat(self, model="stub", **options):
        url = self.url if model == "stub" else None
        self.play = Play.__new__(Play)
        self.play.__init__(gm=Seating(gm="model", model=model, base_url=url, cap=0), **options)
        return self.play

    def stand_in(self, monkeypatch, folder):
        """Load the real plugins, with all their addresses leading here and nowhere else."""

        def look_up(host, port, *rest, real=socket.getaddrinfo, **options):
            assert (host, int(port)) == self.server_address
            return real(host, port, *rest, **options)

        def stream(method, url, real=httpx.stream, **options):
            return real(method, f"{self.url}/{url.rpartition('/')[2]}", **options)

        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        monkeypatch.setattr(httpx, "stream", stream)  # which Gemini's plugin calls
        for name, value in self.addresses.items():
            monkeypatch.setenv(name, value)
        folder.mkdir(exist_ok=True)
        listed = [{"id": id, "supported_parameters": some} for id, some in OPENROUTER.items()]
        (folder / "openrouter_models.json").write_text(json.dumps({"data": listed}))
        load_plugins()
        plugins = [
            import_module(f"llm_{one}") for one in ("anthropic", "gemini", "ollama", "openrouter")
        ]
        fixed = property(lambda model: self.url, lambda model, url: None)
        monkeypatch.setattr(plugins[-1].OpenRouterResponses, "api_base", fixed, raising=False)
        for plugin in plugins:
            pm.register(plugin)
        return plugins
