"""What calls to a model cost shenk itself: `python benchmarks/calling.py`. It needs Linux.

The real program plays by `--json` against a loopback server that answers at once. Its own time
before a call runs from the player's line, or from the end of the last reply, to the request.
"""

import json
import os
import subprocess
import tempfile
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from statistics import median

from speed import SHENK, launch

CALLS = 400
LINES = ["I look around.", "I ask who else has been here.", "I wait for the rain to stop."]
ROOFS = count(1)


def plainest(schema):
    """An answer in which the line is story, and nothing is rolled."""
    if "enum" in schema:
        return next(
            (one for one in schema["enum"] if one in ("", "none", "no roll")), schema["enum"][0]
        )
    if "properties" in schema:
        return {name: plainest(part) for name, part in schema["properties"].items()}
    return {"array": [], "integer": schema.get("minimum", 0), "boolean": False}.get(
        schema["type"], ""
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.waits.append(time.perf_counter() - self.server.since)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        shape = request.get("response_format", {}).get("json_schema")
        text = " ".join(f"Rain number{next(ROOFS)} falls on slate{next(ROOFS)}." for _ in range(6))
        text = json.dumps(plainest(shape["schema"])) if shape else text
        choice = {"delta": {"content": text}, "finish_reason": "stop"}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode())
        self.server.since = time.perf_counter()

    def log_message(self, *arguments): ...


def megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def play(game, server):
    """The seconds before each call, and the memory after each line."""
    path = Path(os.environ["SHENK_HOME"], f"{game}.jsonl")
    subprocess.run(
        [SHENK, "new", game, path, "--quick"], input=b"/model cap 0\n", capture_output=True
    )
    url, memory = f"http://127.0.0.1:{server.server_port}/v1", {}
    command = [SHENK, "play", path, "--json", "-m", "any", "--base-url", url]
    server.waits, server.since = [], time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        for message in map(json.loads, program.stdout):
            if message["type"] == "decision":
                memory[len(server.waits)] = megabytes(program.pid)
                if len(server.waits) >= CALLS:
                    break
                text = LINES[len(memory) % 3] if message["key"] == "turn" else ""
                server.since = time.perf_counter()
                program.stdin.write(
                    json.dumps({"id": message["id"], "text": text}).encode() + b"\n"
                )
                program.stdin.flush()
    return server.waits, memory


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        os.environ |= {"SHENK_HOME": home, "LLM_USER_PATH": home, "NO_PROXY": "127.0.0.1"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for game in ("rats", "haunters"):
            start = partial(launch, SHENK, "new", game, "--quick", "--gm", "tables")
            launches = [start() for _ in range(7)]
            waits, memory = play(game, server)
            took = median([*launches, *(start() for _ in range(7))])
            early, late = (memory[min(n for n in memory if n >= at)] for at in (20, CALLS))
            first, rest = waits[0], sorted(waits[1:])
            print(
                f"{game}: memory at call {CALLS} / at 20: {late / early:.2f} ({late:.0f} MB). "
                f"Before a call / launch ({took:.2f} s): median {median(rest) / took:.3f}, "
                f"19 in 20 within {rest[len(rest) * 19 // 20] / took:.3f}, first {first / took:.1f}"
            )
        server.shutdown()


if __name__ == "__main__":
    main()
