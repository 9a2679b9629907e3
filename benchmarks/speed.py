"""Speed, as ratios within one run: `python benchmarks/speed.py`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from shenk import Seating
from shenk.campaign.log import FileLog
from shenk.campaign.loop import Campaign
from shenk.campaign.plugins import Plugins
from shenk.campaign.seats import Seats
from shenk.campaign.start import new_log


def timed(action, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return median(times)


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return timed(lambda: subprocess.run(command, input=b"", capture_output=True, check=True), 9)


def answer(campaign):
    """Take the suggestion, but follow each Rat with another."""
    decision = campaign.decision
    campaign.answer("yes" if decision.key == "new-rat" else decision.suggestion)


def measure(path, answers):
    """Seconds to launch into a campaign of this many answers, to answer, and to undo."""
    plugins = Plugins()
    log = FileLog(path, new_log(plugins.game("rats"), 1))
    campaign = Campaign(log, plugins, Seats(plugins.gm(Seating())))
    campaign.resume()
    for _ in range(answers):
        answer(campaign)
    each, undo = timed(lambda: answer(campaign), 50), timed(campaign.undo, 50)
    log.close()
    return python("-m", "shenk", "play", path, "--plain"), each, undo


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHENK_HOME"] = folder
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
        short, long = (measure(Path(folder, f"{n}.jsonl"), n) for n in (100, 1000))
        baseline = python("-c", "import prompt_toolkit")
    print(f"plain launch / importing prompt_toolkit: {short[0] / baseline:.1f}")
    for name, early, late in zip(("launch", "answer", "undo"), short, long, strict=True):
        print(f"{name} at 1,000 answers / at 100: {late / early:.1f}")


if __name__ == "__main__":
    main()
