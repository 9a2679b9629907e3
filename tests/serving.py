"""An OpenAI-compatible server on loopback, for the real llm library to talk to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from kit import Play
from remembering import drafted
from shenk import Seating

NOTE = ("kind", "name", "text")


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
    def is_author(self):
        return "Task, as author." in self.text

    @property
    def fields(self):
        """Those of the author's answer, by the schema that came with the request."""
        schema = self.get("response_format", {}).get("json_schema", {}).get("schema")
        return schema and schema["properties"]["answer"].get("required")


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
        self.play = None
        self.says()

    def handle_error(self, request, address):
        self.hung_up.set()

    def says(self, *passages, record=(), **choices):
        """These passages in turn, these fields wherever they are asked for, and one record."""
        waiting, notes = list(passages), [dict(zip(NOTE, one, strict=True)) for one in record]

        def reply(request):
            if not request.is_author:
                return waiting.pop(0) if waiting else "Rain falls."
            answer = json.loads(drafted(self.play.decision))["answer"] if self.play else {}
            if isinstance(answer, dict):
                answer |= {key: value for key, value in choices.items() if key in answer}
            given, notes[:] = list(notes), []
            return json.dumps({"plan": "", "answer": answer, "record": given})

        self.reply = reply

    def seat(self, timeout=30, budget=Seating.budget, cap=0, **options):
        """A campaign with this server as its GM, which can see the open question's draft."""
        limits = {"timeout": timeout, "budget": budget, "cap": cap}
        seating = Seating(gm="model", model="stub", base_url=self.url, **limits)
        self.play = Play.__new__(Play)
        self.play.__init__(gm=seating, **options)
        return self.play

    @property
    def sent(self):
        return self.requests[-1].text
