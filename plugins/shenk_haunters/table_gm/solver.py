"""Checking that a mystery is fair. Each clue is given as the suspects it does not rule out."""

from collections.abc import Sequence, Set


def left(suspects: Set[str], clues: Sequence[Set[str]]) -> set[str]:
    return set(suspects).intersection(*clues)


def is_fair(suspects: Set[str], clues: Sequence[Set[str]], culprit: str) -> bool:
    """Whether the clues single the culprit out even with one missing, but no clue does alone."""
    all_but_one = ([*clues[:at], *clues[at + 1 :]] for at in range(len(clues)))
    is_solved = all(left(suspects, some) == {culprit} for some in (clues, *all_but_one))
    return is_solved and all(len(left(suspects, [clue])) > 1 for clue in clues)
