"""An OpenAI-compatible server on loopback, for the real llm library to talk to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from kit import Play
from remembering import drafted
from shenk import Seating


class Plain(NamedTuple):
    """A reply that is no stream."""

    status: int
    body: str = ""
    headers: dict = {}


def event(content=None, finish=None, **delta):
    choice = {"index": 0, "delta": {"content": content, **delta}, "finish_reason": finish}
    return json.dumps({"choices": [choice]}).encode()


def refusal(status, message, **headers):
    body = json.dumps({"error": {"message": message}})
    return Plain(status, body, {"Content-Type": "application/json", **headers})


class Request(dict):
    @property
    def text(self):
        return "\n\n".join(message["content"] for message in self["messages"])

    @property
    def fields(self):
        return (
            self.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("required")
        )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        request.headers = self.headers
        self.server.requests.append(request)
        reply = self.server.reply(request)
        streamed = Plain(200, "", {"Content-Type": "text/event-stream"})
        status, body, headers = reply if isinstance(reply, Plain) else streamed
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if isinstance(reply, Plain):
            self.wfile.write(body.encode())
            return
        for chunk in [reply] if isinstance(reply, str) else reply:
            self.wfile.write(
                b"data: " + (event(chunk) if isinstance(chunk, str) else chunk) + b"\n\n"
            )
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *arguments): ...


class Server(ThreadingHTTPServer):
    """`reply` gives a request's chunks. At first, prose is "Rain falls." and choices drafts."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.release, self.hung_up = [], threading.Event(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.says()

    def handle_error(self, request, address):
        self.hung_up.set()

    def says(self, *passages, **choices):
        """These passages in turn, and these answers wherever they are asked for."""
        waiting = list(passages)

        def reply(request):
            if not request.fields:
                return waiting.pop(0) if waiting else "Rain falls."
            given = {key: value for key, value in choices.items() if key in request.fields}
            return json.dumps(json.loads(drafted(request.text)) | given)

        self.reply = reply

    def seat(self, timeout=30, budget=6000, cap=0, **options):
        limits = {"timeout": timeout, "budget": budget, "cap": cap}
        return Play(gm=Seating(gm="model", model="stub", base_url=self.url, **limits), **options)

    @property
    def sent(self):
        return self.requests[-1].text
