"""How much the prose screen catches: `python benchmarks/screening.py`.

The passages are model-labelled. The screen is tuned on `tuning.jsonl`, and never on the other.
"""

import json
from pathlib import Path

from shenk import Safety
from shenk_llm.honesty import HonestyCheck
from shenk_llm.replies import speeches

STATISTICS = ["Hate", "Love", "Ability", "Profession", "Wrath", "Urge", "XP", "Goal", "Threat"]


def passages(name):
    lines = (Path(__file__).with_name("passages") / f"{name}.jsonl").read_text("utf-8")
    return [json.loads(line) for line in lines.splitlines()]


def verdict(passage):
    """The first fault that the screen finds, and the sentence that it is in."""
    screen = HonestyCheck(
        safety=Safety(lines=passage["lines"]),
        names=passage["character"],
        said=passage["said"],
        draft=passage["draft"],
        outcome=passage["outcome"],
        averted=passage["averted"],
        statistics=STATISTICS,
    )
    found = ((screen.fault(s, first=not n), s) for n, s in enumerate(speeches(passage["text"])))
    return next((pair for pair in found if pair[0]), None)


def stopped(some):
    return sum(bool(verdict(passage)) for passage in some), len(some)


def main():
    for name in ("tuning", "held-out"):
        every = passages(name)
        faulty = [passage for passage in every if passage["fault"]]
        sound = [passage for passage in every if not passage["fault"]]
        groups = {"caught": faulty, "false alarms": sound}
        for label, some in list(groups.items()):
            for field in ("source", "fault"):
                for value in sorted({passage[field] for passage in some} - {""}):
                    groups[f"{label}, {value}"] = [p for p in some if p[field] == value]
        for label, some in sorted(groups.items()):
            count, of = stopped(some)
            print(f"{name}: {label}: {count} of {of} ({count / of:.0%})")


if __name__ == "__main__":
    main()
