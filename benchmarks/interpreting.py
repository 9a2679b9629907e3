"""Whether a model takes a line for the right move: `python benchmarks/interpreting.py SET URL [N]`.

SET is `tuning` or `held-out`, URL is an OpenAI-compatible server's, and N takes every Nth line. The
lines are model-labelled, and are all typed in one scene, which a large model wrote.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from shenk import Seating
from shenk.testing import Play
from shenk_rats import Hatred, Rat, Situation

FOLDER = Path(__file__).with_name("lines")
CAMPAIGN = json.loads((FOLDER / "campaign.json").read_text("utf-8"))


def at_the_scene(state):
    """A person is GM, so that play stops at the GM's reading of the next line."""
    answers = {key: json.dumps(CAMPAIGN[key]) for key in ("opening", "weave", "frame")}
    answers["scene"] = CAMPAIGN["scene"]
    play = Play("rats", gm="human", premise=CAMPAIGN["premise"], answers=answers)
    with play.rigging() as world:
        rat, scene = world.all(Rat)[0], world.one(Situation)
        rat.changed, rat.wrath = state != "first", 9 if state == "rich" else 2
        if state == "beaten":
            scene.outcome, world.get(Hatred, scene.hatreds[0]).beaten_by = "won", [rat.id]
    return play


def taken_for(line, state, seating):
    play = at_the_scene(state)
    campaign = play._campaign
    campaign.answer(line)  # as prose, even if it looks like a command
    answer, trouble = campaign.consult(campaign.plugins.gm(seating), play.decision)
    if trouble:
        return "no answer"
    if (move := answer.value["step"].move) != "story":
        return move
    if answer.value["gives_up"]:
        return "eliminate"
    return "roll" if answer.value["difficulty"] != "none" or answer.value["against"] else "reply"


def main(name, url, every="1"):
    seating = Seating(gm="model", model="local", base_url=url, timeout=900, cap=0)
    cases = [json.loads(one) for one in (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()]
    cases, right = cases[:: int(every)], 0
    for case in cases:
        if (move := taken_for(case["line"], case["state"], seating)) in case["moves"]:
            right += 1
        else:
            print(f"{move}, and not {' or '.join(case['moves'])}: {case['line']}", flush=True)
    print(f"{name}: {right} of {len(cases)} right. {dict(seating.used)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SHENK_HOME=folder, LLM_USER_PATH=folder)
        main(*sys.argv[1:])
