"""Whether a mystery is fair. A clue is given as the suspects whom it leaves."""

from collections.abc import Sequence, Set


def left(suspects: Set[str], clues: Sequence[Set[str]]) -> set[str]:
    return set(suspects).intersection(*clues)


def is_fair(suspects: Set[str], clues: Sequence[Set[str]], culprit: str) -> bool:
    """The clues leave only the culprit, even with any one missing, and no one of them does."""
    all_but_one = ([*clues[:at], *clues[at + 1 :]] for at in range(len(clues)))
    is_solved = all(left(suspects, some) == {culprit} for some in (clues, *all_but_one))
    return is_solved and all(len(left(suspects, [clue])) > 1 for clue in clues)
