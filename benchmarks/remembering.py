"""What a model is sent over a long campaign: `python benchmarks/remembering.py`.

The model is a stand-in, reached through llm, that hands back each draft. A player's line is any
answer of theirs, and a turn is an answer to "what do you do?".
"""

import json
import os
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import count, pairwise, product
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import msgspec
from llm.plugins import pm

import llm
from shenk import Fact, Illegal, Passage, Present, Seating, Spotlight, facts
from shenk.campaign.loop import Campaign
from shenk.campaign.start import new_log
from shenk.frontends.commands import run_command
from shenk.gm.seats import Seats
from shenk.plugins.registry import Plugins
from shenk_llm.prompting import tokens
from shenk_llm.schemas import reply_schema

GIVEN = ["Ansel", "Berit", "Corvin", "Dagny", "Emeric"]
PLACES = ["Skerry Light", "Tallow Yard", "Umber Wharf", "Vetch Lane", "Wicken Fen"]
THINGS = ["lantern", "accordion", "thimble", "barometer", "key"]
FAMILIES = ["Quill", "Ravensby", "Sorrel", "Thackray", "Ullathorne", "Vane", "Wetherall", "Yeo"]
TRAITS = ["cannot swim", "owes the grocer", "keeps bees", "was once a priest", "hides a limp"]
PLANTED = {
    **{
        f"I ask after {given} {family}.": f"{given} {family} {TRAITS[n % 7 % 5]}."
        for n, (given, family) in enumerate(product(GIVEN, FAMILIES))
    },
    **{f"What do I know of {place}?": f"{place} floods at every spring tide." for place in PLACES},
    **{f"I think about the {thing}.": f"The brass {thing} came from a wreck." for thing in THINGS},
}
"""What the player says later, and the fact that it should call up."""
MYSTERY = json.loads(Path(__file__).with_name("lines").joinpath("mystery.json").read_text("utf-8"))
ROOFS = count(1)
PROSE = ["I look around.", "I ask who else has been here.", "I push past and grab what I came for."]


class Sent(NamedTuple):
    text: str
    present: int
    untrue: list[str]  # erased facts, where the prompt gives them as true


class Echo(llm.Model):
    """It can neither stream nor take a schema."""

    model_id = "echo"

    def __init__(self, hear):
        self.hear = hear

    def execute(self, prompt, stream, response, conversation):
        text = "\n\n".join(part.text for message in prompt.messages for part in message.parts)
        yield self.hear(text)

    @llm.hookimpl
    def register_models(self, register):
        register(self)


def drafted(decision):
    """The reply of a model that has the same ideas as the tables."""
    if isinstance(decision, Passage):
        return decision.suggestion or f"Rain falls on roof number {next(ROOFS)}."
    if decision.key in ("mystery", "case"):  # the tables' have too few clues for an author's
        return json.dumps({"answer": MYSTERY["case"]})
    if decision.key == "stakes":
        decision.suggestion["details"].attempt = "It starts badly."
    shape = reply_schema(decision)["properties"]["answer"]
    answer = asked_for(shape, msgspec.to_builtins(decision.suggestion))
    return json.dumps({"plan": "", "answer": answer, "record": []})


def asked_for(schema, value):
    """A value without the fields that only the tables fill in."""
    if isinstance(value, dict):
        return {key: asked_for(part, value[key]) for key, part in schema["properties"].items()}
    if isinstance(value, list | tuple):
        return [asked_for(schema["items"], item) for item in value]
    return value


@contextmanager
def echoing(hear):
    pm.register(model := Echo(hear))
    try:
        yield
    finally:
        pm.unregister(model)


class Evening:
    """A campaign without an end, played by Enter, with own prose at a third of turns."""

    def __init__(self, game, budget, premise="", seed=1):
        plugins, seating = Plugins(), Seating(gm="model", model="echo", budget=budget, cap=0)
        log = new_log(plugins.game(game), seed, premise=premise)
        seats = Seats(plugins.gm(seating), seating=seating, skips_routine=True)
        self.campaign = Campaign(log, plugins, seats)
        self.sent, self.lines, self.turns, self.random = [], 0, 0, Random(seed)

    @property
    def scene(self):
        return self.campaign.world.one(Spotlight).scene

    def hear(self, text):
        world = self.campaign.world
        true = {fact.text for fact in facts(world)}
        given = given_as_true(text)
        untrue = [
            f.text for f in world.all(Fact) if f.until and f.text in given and f.text not in true
        ]
        self.sent.append(Sent(text, len(world.all(Present)), untrue))
        return drafted(self.campaign.decision)

    def say(self, text):
        self.lines += 1
        self.turns += self.campaign.decision.key == "turn"
        self.campaign.answer(self.campaign.decision.read(text))

    def cost(self, scenes):
        """Play on to that scene, and give the bytes of prompt that a call cost on the way."""
        sent = len(self.sent)
        self.play(scenes)
        return fmean(len(one.text.encode()) for one in self.sent[sent:])

    def play(self, scenes):
        while self.scene < scenes or self.campaign.decision.key != "turn":
            key = self.campaign.decision.key
            own = key == "turn" and self.random.random() < 1 / 3
            try:
                self.say(self.random.choice(PROSE) if own else GOING_ON.get(key, ""))
            except Illegal:
                self.say("")

    def plant(self):
        for n, fact in enumerate(PLANTED.values()):
            self.play(1 + n // 10)
            run_command(self.campaign, f"/remember {fact}")

    def recalled(self):
        """How many planted facts are given as true once the player brings up their subject."""
        found = 0
        for words, fact in PLANTED.items():
            before = len(self.sent)
            self.say(words)
            found += any(fact in given_as_true(sent.text) for sent in self.sent[before:][:1])
            self.campaign.undo()
        return found

    def reuse(self, *, changes=False):
        """The share of prompt text that starts the prompt before it. A Change rebuilds it all."""
        pairs = pairwise(self.sent)
        pairs = [(a.text, b.text) for a, b in pairs if changes or a.present == b.present]
        shared = sum(len(os.path.commonprefix(pair)) for pair in pairs)  # noqa: RUF071
        return shared / sum(len(b) for _, b in pairs)


GOING_ON = {"new-rat": "yes", "again": "yes"}


def given_as_true(prompt):
    """The prompt without the parts that are marked as erased, or as drafts of new facts."""
    marked = r"(?m)^# (Erased|Scenes from before).*\n(- .*\n)*|^Before the past.*|.*\[erased, but.*"
    return re.sub(marked + r"|.*Drafted blind.*", "", prompt)


def measure(game, budget, premise="", later=200, scenes=500):
    evening = Evening(game, budget, premise)
    with echoing(evening.hear):
        evening.campaign.resume()
        evening.plant()
        evening.play(min(later, 50))
        early = evening.cost(evening.scene + min(later, 50))
        evening.play(later)
        sent, lines, turns = list(evening.sent), evening.lines, evening.turns
        recalled = evening.recalled()
        evening.sent, evening.lines, evening.turns = sent, lines, turns
        evening.play(scenes - min(later, 50))
        late = evening.cost(evening.scene + min(later, 50))
    calls = len(evening.sent)
    return {
        "calls a line": round(calls / evening.lines, 2),
        "calls a turn": round(calls / evening.turns, 2),
        "bytes a line": round(sum(len(one.text.encode()) for one in evening.sent) / evening.lines),
        "late over early": round(late / early, 2),
        "prefix reused": round(evening.reuse(), 3),
        "counting Changes": round(evening.reuse(changes=True), 3),
        "largest prompt": max(tokens(sent.text) for sent in evening.sent),
        "planted facts recalled": recalled,
        "erased facts given as true": sum(len(sent.untrue) for sent in evening.sent),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SHENK_HOME=folder, LLM_USER_PATH=folder)
        runs = [("rats", Seating.budget, "")]
        runs += [("haunters", Seating.budget, premise) for premise in ("", MYSTERY["premise"])]
        with ProcessPoolExecutor() as pool:
            for run, figures in zip(runs, pool.map(measure, *zip(*runs, strict=True)), strict=True):
                print(*run[:2], "authored" if run[2] else "", figures, flush=True)


if __name__ == "__main__":
    main()
