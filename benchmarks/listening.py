"""Whether the tables take a line for the right move: `python benchmarks/listening.py SET`.

SET is `tuning` or `held-out`. A large model wrote and labelled the lines, for one scene of Rats.
"""

import sys
from collections import Counter
from pathlib import Path

from shenk import Someone, introduce, set_stage
from shenk.testing import Play
from shenk_rats import Hatred, Rat

PREMISE = (
    "I am Ximena, a nurse in Santiago, 1998. My brother Mateo was taken in August 1976. "
    "I hate Colonel Valdés and Doctor Pinto. I love my mother Rosa."
)
MOVES = {"change": "change", "shenk": "leave", "undo": "undo", "aside": "rules"}
ON_THE_MENU = ("story", "roll", "leave", "change")


def taken_for(line):
    """A person is GM, so that play stops at the tables' draft."""
    play = Play("rats", gm="human", premise=PREMISE)
    play.until("turn")
    with play.rigging() as world:
        set_stage(world, "the ward", [Someone("Colonel Valdés")], Hatred, Rat)
        introduce(world, Someone("Mateo"))
        for hatred in world.all(Hatred):  # so that any may be given up
            hatred.beaten_by = [world.all(Rat)[0].id]
    play._campaign.answer(line)  # as prose, even if it looks like a command
    draft = play.decision.suggestion
    if draft["step"].move in MOVES:
        return MOVES[draft["step"].move]
    if draft["gives_up"]:
        return "forgive"
    if draft["details"].unsure:
        return "asks"
    return "story" if draft["difficulty"] == "none" else "roll"


def main(name):
    rows = Path(__file__).with_name("lines").joinpath(f"verbs-{name}.tsv").read_text("utf-8")
    counts = Counter()
    for label, line in (row.split("\t") for row in rows.splitlines()):
        move = taken_for(line)
        is_asked = move == "asks" and label in ON_THE_MENU
        counts["right" if move == label else "asks" if is_asked else "wrong"] += 1
        if move != label and not is_asked and name == "tuning":
            print(f"{move}, and not {label}: {line}")
    print(f"{name}: {dict(counts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
