"""What a campaign survives, counted: `python benchmarks/surviving.py`. The tests run it too."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path
from random import Random

import campaigns
from shenk.saves.history import History
from shenk.saves.log import FileLog, read

GAMES = ("rats", "haunters")


def kills(game, path, count, seed=1):
    """Kill the real program outright, again and again, while it is answered at full speed."""
    random, counts, kept = Random(seed), Counter(), []
    campaigns.save(campaigns.begun(game), path)
    for _ in range(count):
        launching = random.random() < 0.1
        delay = random.uniform(0, 0.25 if launching else 0.08)
        acknowledged = _until_killed(path, delay, launching)
        history = History(read(path))
        found = [line.key for line in history.since(0) if line.by == "human"]
        expected = kept + acknowledged
        counts.update(kills=1, acknowledged=len(acknowledged), torn=int(history.log.torn))
        counts["lost"] += sum(key != saved for key, saved in zip_longest(expected, found) if key)
        counts["saved but not yet acknowledged"] += max(0, len(found) - len(expected))
        kept = found
    return counts


def _until_killed(path, delay, launching):
    """The key of each answer that the program replied to."""
    command = [sys.executable, "-m", "shenk", "play", path, "--json"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    killer, acknowledged, sent = threading.Timer(delay, process.kill), [], None
    if launching:
        killer.start()
    with (
        process,
        suppress(BrokenPipeError),
        open(process.stdout.fileno(), "rb", closefd=False) as out,
    ):
        for line in out:
            message = json.loads(line) if line.endswith(b"\n") else {"type": "cut short"}
            assert message["type"] not in ("error", "end"), message
            if message["type"] == "decision":
                if not (sent or launching):
                    killer.start()
                acknowledged += [sent] * bool(sent)
                text = "yes" if (sent := message["key"]) in campaigns.GOING_ON else ""
                process.stdin.write(
                    json.dumps({"id": message["id"], "text": text}).encode() + b"\n"
                )
    assert process.returncode, "it was to be killed, and it left by itself"
    return acknowledged


def cuts(game, path):
    """Cut the last line at every byte. Each time, play on and compare with the uncut campaign."""
    campaign = campaigns.begun(game)
    campaign.note("Крыса, ネズミ and 🐀, so that some cuts fall within a character.")
    for _ in range(4):
        campaigns.answer(campaign)
    campaigns.save(campaign, path)
    whole, counts = path.read_bytes(), Counter()
    noted = whole.index(b"\n", whole.index("🐀".encode())) + 1
    for data in (whole[:noted], whole):
        start = data.rindex(b"\n", 0, -1) + 1
        expected = [_played_on(path, data[:end]) for end in (start, len(data))]
        for cut in range(start + 1, len(data)):
            counts["cuts"] += 1
            counts["differed"] += _played_on(path, data[:cut]) != expected[cut == len(data) - 1]
    return counts


def _played_on(path, data):
    path.write_bytes(data)
    with closing(FileLog(path)) as log:
        campaigns.resumed(log).note("And on.")
    return path.read_bytes()


def all_kills(folder, count=200):
    def of(game):
        return kills(game, folder / f"killed-{game}.jsonl", count // len(GAMES))

    total = Counter()
    with ThreadPoolExecutor() as pool:
        for counts in pool.map(of, GAMES):
            total.update(counts)
    return total


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHENK_HOME"] = home
        print(dict(all_kills(Path(home))))
        for game in GAMES:
            print(game, dict(cuts(game, Path(home, f"cut-{game}.jsonl"))))
