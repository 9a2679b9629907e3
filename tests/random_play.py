"""Random legal play that leans towards a game's own interesting moves."""

from shenk import Illegal
from shenk.testing import assert_conforms
from shenk.testing.guessing import Guesser


class RandomPlayer(Guesser):
    """`phrase` makes up prose for a game, and `step` one of its moves."""

    def __init__(self, play, random, phrase, step):
        super().__init__(random, lambda: phrase(play.world, random))
        self._step = lambda turn: step(play, random, turn.moves)
        self._play = play

    def go(self):
        """The move itself may refuse a guess, though never its own suggestion."""
        try:
            self._play.campaign.answer(self.answer(self._play.decision))
        except Illegal:
            self._play.campaign.answer(self._play.decision.suggestion)


def assert_table_conforms(game, seed, table, invariant, words, steps):
    """`table` has the game's options, and perhaps `gm` and `quick`."""
    options = dict(table)
    how = {name: options.pop(name) for name in ("gm", "quick") if name in options}
    assert_conforms(
        game, seeds=[seed], steps=steps, invariant=invariant, words=words, options=options, **how
    )
