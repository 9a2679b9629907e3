"""Random legal play that leans towards a game's own interesting moves."""

from shenk.testing import assert_conforms
from shenk.testing.guessing import Guesser


class RandomPlayer(Guesser):
    """`phrase` makes up prose for a game, and `step` one of its moves."""

    def __init__(self, play, random, phrase, step):
        super().__init__(random, lambda: phrase(play.world, random))
        self._step = lambda turn: step(play, random, turn.moves)
        self.go = lambda: play.campaign.answer(self.answer(play.decision))


def assert_table_conforms(game, seed, table, invariant, words, steps):
    """`table` has the game's options, and perhaps `gm` and `quick`."""
    options = dict(table)
    how = {name: options.pop(name) for name in ("gm", "quick") if name in options}
    assert_conforms(
        game, seeds=[seed], steps=steps, invariant=invariant, words=words, options=options, **how
    )
