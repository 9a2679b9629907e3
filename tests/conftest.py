import gc
import os
import threading
from contextlib import contextmanager

import pytest
from hypothesis import settings

# llm reads this as it is imported. Some of its plugins go to the network as soon as they load.
os.environ["LLM_LOAD_PLUGINS"] = ""

from kit import slow
from serving import Server

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# Play makes many small records and hardly a cycle, so the collector's usual pace is wasted.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real data folder, a key, a local model, or a proxy."""
    monkeypatch.setenv("SHENK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LLM_USER_PATH", str(tmp_path / "llm"))
    monkeypatch.setenv("SHENK_LOCAL_PORTS", "")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in [one for one in os.environ if one.endswith("_KEY")]:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture(params=[20, slow(80)], ids="{} steps".format)
def steps(request):
    """How far `assert_conforms` plays. It reopens at every step, so twice as far costs far more."""
    return request.param


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.release.set()
        server.shutdown()


@pytest.fixture
def server():
    with serving(Server()) as server:
        yield server


@pytest.fixture
def providers(tmp_path, monkeypatch):
    from providers import Providers, pm

    with serving(Providers()) as server:
        plugins = server.stand_in(monkeypatch, tmp_path / "llm")
        yield server
        for plugin in plugins:
            pm.unregister(plugin)
