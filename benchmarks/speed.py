"""Speed and memory, as ratios within one run: `python benchmarks/speed.py [GAME ...]`.

Things that are compared take turns, so that a busy machine slows them alike. It needs a Unix.
"""

import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median

import click
import pexpect

import campaigns
from shenk.saves.log import FileLog

SHENK, LLM = (str(Path(sys.executable).with_name(name)) for name in ("shenk", "llm"))
A_MODEL = ("-m", "any", "--base-url", "http://127.0.0.1:9/v1")  # never called: a person is to speak


def launch(*command, memory=None):
    """Seconds in a pseudo-terminal, until shenk's prompt or the command's end."""
    start = time.perf_counter()
    child = pexpect.spawn(command[0], list(map(str, command[1:])), timeout=200, encoding="utf-8")
    child.delayafterread = None
    prompted = child.expect_exact([pexpect.EOF, "›"])
    seconds = time.perf_counter() - start
    if memory is not None and (status := Path(f"/proc/{child.pid}/status")).exists():
        memory.append(int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024)
    child.close(force=True)
    assert prompted or child.exitstatus == 0, child.before
    return seconds


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def in_turns(rounds, measures):
    times = [[measure() for measure in measures.values()] for _ in range(rounds)]
    return dict(zip(measures, zip(*times, strict=True), strict=True))


def medians(rounds, measures):
    return {name: median(times) for name, times in in_turns(rounds, measures).items()}


def launching(folder, games):
    commands = {"oracle complication": ("oracle", "complication"), "the opening menu": ()}
    for game in games:
        (path,) = campaigns.grow(game, [100], folder)
        copy = shutil.copy(path, path.with_stem(f"{game}-with-a-model"))  # which it will remember
        commands[f"new {game} --quick"] = ("new", game, "--quick")
        commands[f"play {game}"] = ("play", path)
        commands[f"play {game}, with a model"] = ("play", copy, *A_MODEL)
    measures = {name: partial(launch, SHENK, *command) for name, command in commands.items()}
    measures["toolkit"] = partial(launch, sys.executable, "-c", "import prompt_toolkit")
    measures["llm"] = partial(launch, LLM, "models", "list")
    took = medians(45, measures)
    print(f"Launch: / import prompt_toolkit ({took['toolkit']:.3f} s), / llm models list")
    for name in commands:
        print(f"  {name:32}{took[name] / took['toolkit']:6.2f}{took[name] / took['llm']:6.2f}")


def opening(game, paths, sizes):
    memory = {size: [] for size in sizes}
    measures = {
        size: partial(launch, SHENK, "play", path, memory=memory[size])
        for size, path in zip(sizes, paths, strict=True)
    }
    shutil.rmtree(Path(os.environ["SHENK_HOME"], "cache"), ignore_errors=True)
    first = medians(1, measures)
    took = medians(9, {"new": partial(launch, SHENK, "new", game, "--quick"), **measures})
    for size in sizes[1:]:
        cold, *warm = memory[size] or [0, 0]
        print(
            f"  open at {size:,} / a new one: {took[size] / took['new']:.2f} in {max(warm):.0f} MB;"
            f" with no snapshot, {first[size] / took['new']:.2f} in {cold:.0f} MB"
        )


def playing(paths, sizes):
    """On disk, with each answer synced. Each is undone and redone, so both meet every move."""
    copies = [shutil.copy(path, path.with_suffix(".copy")) for path in paths]
    played = dict(zip(sizes, (campaigns.resumed(FileLog(one)) for one in copies), strict=True))

    def turn(campaign):
        took = timed(partial(campaigns.answer, campaign)), timed(campaign.undo)
        campaign.redo()
        return took

    times = in_turns(300, {size: partial(turn, campaign) for size, campaign in played.items()})
    for at, name in enumerate(("answer", "undo")):
        early, *later = (sorted(pair[at] for pair in times[size]) for size in sizes)
        for size, late in zip(sizes[1:], later, strict=True):
            print(
                f"  {name} at {size:,} / at {sizes[0]}: median {median(late) / median(early):.2f},"
                f" mean {mean(late) / mean(early):.2f}; {median(late) * 1000:.1f} ms,"
                f" and 19 in 20 within {late[len(late) * 19 // 20] * 1000:.1f}"
            )


def growing(paths, sizes):
    """Linear growth makes each of these 1, or less while starting up still counts."""
    scale = sizes[1] / sizes[0]
    short, long = (path.stat().st_size for path in paths)
    ratios = {"file size": long / short}
    for format in ("md", "html", "lonelog", "json"):
        command = (
            SHENK,
            "export",
            "--force",
            "--format",
            format,
            "-o",
            paths[0].with_name("export"),
        )
        early, late = (launch(*command, path) for path in paths)
        ratios[format] = late / early
    told = ", ".join(f"{name} {ratio / scale:.2f}" for name, ratio in ratios.items())
    print(f"  per answer at {sizes[1]:,} / at {sizes[0]:,}: {told}; {long / sizes[1]:.0f} bytes")


@click.command()
@click.argument("games", nargs=-1)
@click.option("--most", default=100_000, help="Answers in the longest campaign, or 0 for launch.")
@click.option("--keep", type=Path, help="A folder in which the campaigns last between runs.")
def main(games, most, keep):
    games, sizes = games or ("rats", "haunters"), [100, most // 10, most]
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SHENK_HOME": home, "LLM_USER_PATH": home, "TERM": "xterm-256color"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
        (folder := keep or Path(home)).mkdir(parents=True, exist_ok=True)
        launching(folder, games)
        if not most:
            return
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            grown = list(pool.map(partial(campaigns.grow, sizes=sizes, folder=folder), games))
        for game, paths in zip(games, grown, strict=True):
            print(game)
            opening(game, paths, sizes)
            playing(paths, sizes)
            growing(paths[1:], sizes[1:])


if __name__ == "__main__":
    main()
