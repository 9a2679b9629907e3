"""Random legal play of any game, and the promises that it must keep."""

from collections.abc import Callable
from dataclasses import dataclass

from shenk import Illegal
from shenk.campaign.log import Log


@dataclass
class RandomPlayer:
    """`phrase` makes up prose for a game, and `step` one of its moves."""

    phrase: Callable
    step: Callable

    def answer(self, play, random):
        for _ in range(5):
            try:
                return play.decision.accept(self._guess(play.decision, play, random))
            except Illegal:
                continue
        return play.decision.suggestion

    def _guess(self, decision, play, random):
        """An answer of the right shape, from what the decision says is legal."""
        legal = decision.describe()
        if random.random() < 0.3:
            return decision.suggestion
        if legal["verbs"] and random.random() < 0.15:
            return {"verb": random.choice(list(legal["verbs"]))}
        values = [option["value"] for option in legal.get("options", ())]
        match legal["kind"]:
            case "turn":
                return self.step(play, random, legal["moves"])
            case "choice":
                return random.choice(values)
            case "picks":
                return random.sample(values, random.randint(0, min(len(values), legal["max"])))
            case "number":
                return random.randint(legal["min"], min(legal["max"], legal["min"] + 4))
            case "spread":
                pools = legal["pools"].items()
                return {pool: random.randint(0, min(most, 3)) for pool, most in pools}
            case "lines":
                return [self.phrase(play, random) for _ in range(random.randint(0, legal["max"]))]
            case "form":
                return {field.key: self._guess(field, play, random) for field in decision.fields}
        return self.phrase(play, random)


def assert_reopens(start, answer, random, path, count, watch=lambda play: None):
    """A campaign that is reopened after every answer goes as one that is not."""
    steady, reopened = start(), start(path=path)
    for _ in range(count):
        if not steady.decision:
            break
        watch(steady)
        assert reopened.decision.describe() == steady.decision.describe()
        given = answer(steady, random)
        steady.campaign.answer(given)
        reopened.campaign.answer(given)
        reopened.log.close()
        reopened = start(path=path)
    reopened.log.close()
    assert reopened.state == steady.state
    assert [e.shown for e in reopened.log.entries] == [e.shown for e in steady.log.entries]
    return steady


def assert_undoes(start, answer, random):
    """Undoing to the start passes back through every state, and redoing restores the last."""
    play, seen = start(), []

    def standing(play):
        return play.state, play.decision and play.decision.describe()

    while play.decision and len(seen) < 80:
        seen.append(standing(play))
        play.campaign.answer(answer(play, random))
    end = standing(play)
    for earlier in reversed(seen):
        play.say("/undo")
        assert standing(play) == earlier
    play.say(*["/redo"] * len(seen))
    assert standing(play) == end
    assert standing(start(log=Log(play.log.header, play.log.entries))) == end
