"""Asking OpenAI-compatible servers which models they have."""

import json
import os
import re
from http.client import HTTPException
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

OLLAMA = 11434
USUAL_PORTS = f"{OLLAMA} 8080 1234 8000"  # Ollama, llama.cpp, LM Studio and vLLM
TIMEOUT = 3  # seconds
LONGEST_REPLY = 5_000_000  # bytes


def ports() -> list[int]:
    return list(map(int, re.findall(r"\d{1,5}", os.environ.get("SHENK_LOCAL_PORTS", USUAL_PORTS))))


def local() -> dict[str, list[str]]:
    """The models on this machine, by their server's address."""
    urls = (f"http://127.0.0.1:{port}/v1" for port in ports())
    return {url: names for url in urls if (names := models_at(url))}


def is_ollama(url: str) -> bool:
    """Whether it is the server that Ollama's plugin would reach."""
    given = re.search(r":(\d+)/?$", os.environ.get("OLLAMA_HOST", ""))
    return urlsplit(url).port == (int(given[1]) if given else OLLAMA)


def models_at(url: str, key: str = "") -> list[str]:
    """The names of a server's models, apart from embedding ones, or [] if it does not answer."""
    request = Request(f"{url}/models")
    if key:
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    proxies = ProxyHandler({} if urlsplit(url).hostname in ("127.0.0.1", "localhost") else None)
    try:
        with build_opener(proxies).open(request, timeout=TIMEOUT) as reply:
            names = [str(one["id"]) for one in json.loads(reply.read(LONGEST_REPLY))["data"]]
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        return []
    return [name for name in names if "embed" not in name]
