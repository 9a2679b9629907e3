"""What the tests play with."""

import json
import subprocess
import sys
from copy import deepcopy

import pytest
from click.testing import CliRunner

from shenk import Fact, facts, testing
from shenk.cli import cli
from shenk.saves.log import FileLog
from shenk.simulation.runner import prepared
from shenk_rats.state import Ledger, Rat, Situation
from shenk_tables.library import library


def tables_in(*paths):
    """Each table's rows, by name."""
    shelved = library(*paths)
    names = [name for name in shelved.names if shelved.tables(name) != library().tables(name)]
    return {n: [row.cells for table in shelved.tables(n) for row in table.rows] for n in names}


SHENK = [sys.executable, "-m", "shenk"]


class Play(testing.Play):
    """The public kit's, with a file or a log to reopen. The dice are typed, unless `auto_dice`."""

    def __init__(
        self, seed=1, *, game="rats", gm="tables", auto_dice=False, quick=True, path=None, log=None,
        plugins=(), premise="", **options,
    ):  # fmt: skip
        self.path, self.log, self.streamed = path, log, []
        self.stream = self.streamed.append
        dice = () if auto_dice else "ask"
        how = {"quick": quick, "gm": gm, "dice": dice, "premise": premise}
        super().__init__(game, plugins, seed=seed, options=options, **how)

    def _start(self, log, plugins, seats):
        log = self.log or (None if self.path and self.path.exists() else log)
        self.log = FileLog(self.path, log) if self.path else log
        super()._start(self.log, plugins, seats)

    def _listener(self):
        listener = super()._listener()
        listener.stream = lambda text: self.stream(text)
        return listener

    def texts(self, kind):
        return [event.text for event in self.events if event.kind == kind]

    def rig(self, id=None, /, challenge=None, **fields):
        """Set a Rat's pools and fields. `hate` keeps that many hatreds."""
        with self.rigging() as world:
            rat = world.get(Rat, id or self.rat.id)
            if "hate" in fields:
                del rat.hatreds[fields.pop("hate") :]
            for name, value in fields.items():
                if name in rat.pools:
                    rat.pools[name] = value
                else:
                    setattr(rat, name, value)
            if challenge is not None:
                world.one(Ledger).challenge = challenge
        return self

    @property
    def campaign(self):
        return self._campaign

    @property
    def state(self):
        return json.dumps(self.campaign.history.state)

    @property
    def rats(self):
        return self.world.all(Rat)

    @property
    def rat(self):
        return self.rats[0]

    @property
    def scene(self):
        return self.world.one(Situation)

    @property
    def challenge(self):
        return self.world.one(Ledger).challenge

    def fact(self, subject, aspect) -> Fact:
        return next(fact for fact in facts(self.world, subject) if fact.aspect == aspect)


def at_bid(difficulty="serious", *, applies=(), hatreds=2, rat=None, challenge=None, **options):
    """A Rat about to bid. The GM bids 2 if it is easy, and 3 if it is serious."""
    play = Play(**options).rig(challenge=challenge, **rat or {})
    with play.rigging() as world:
        scene = world.one(Situation)
        scene.hatreds = play.rat.hatreds[:hatreds]
        scene.obstacle.difficulty, scene.obstacle.skill = difficulty, "talk"
        scene.love_at_stake = "love" in applies
        world.get(Rat, play.rat.id).skills = ["talk" if "profession" in applies else "hands"]
    play.say("")
    return play


def ready(rat=None, **options):
    """A Rat past the First Time, with Wrath to spare, at a turn."""
    play = Play(**options)
    play.until("turn")
    return play.rig(**{"changed": True, "wrath": 20, **(rat or {})})


def fits(seen, odds):
    """Whether counts could have come from these odds: each is within 4.5 standard deviations."""
    total = sum(seen.values())
    return seen.keys() <= odds.keys() and all(
        abs(seen[key] - total * p) <= 4.5 * (total * p * (1 - p)) ** 0.5 + 1
        for key, p in odds.items()
    )


def dice(count, face):
    return " ".join([str(face)] * count)


def slow(*values, **options):
    """A case of a parametrised test that only `pytest -m slow` runs."""
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def sampled(cases, *, default):
    """All these cases, of which those not in `default` are slow."""
    return [case if case in default else slow(case) for case in cases]


def shenk(*arguments, input=""):
    """A command, run in this process. What would be a traceback is raised."""
    arguments = [*map(str, arguments)]
    prepared.cache_clear()  # it knows a rule by its file's name, which tests reuse
    # Plugins add their commands to the group, so each run has a copy of its own.
    result = CliRunner().invoke(
        deepcopy(cli), arguments, input, catch_exceptions=False, prog_name="shenk"
    )
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def shenk_process(*arguments, input="", **options):
    """The real program, for what needs a process: pipes, locks, limits, workers, packages."""
    return subprocess.run(
        [*SHENK, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        **options,
    )


class Script:
    """A `--json` session with the real program."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*SHENK, *map(str, arguments), "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.opening = self._listen()

    def send(self, line):
        self.process.stdin.write((line if isinstance(line, str) else json.dumps(line)) + "\n")
        self.process.stdin.flush()
        return self._listen()

    def say(self, text):
        return self.send({"id": self.last.get("id"), "text": text})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.communicate(timeout=60)

    def _listen(self):
        before = []
        while (message := json.loads(self.process.stdout.readline()))["type"] in ("event", "error"):
            before.append(message)
        self.last = message
        return before
