"""Lines from a pipe, which may be of any length."""

import sys

from shenk.core.errors import Illegal

LONGEST_LINE = 2_000_000
MOST_SKIPPED = 20  # times that, before the input is taken to have no lines at all


def piped_line() -> str:
    """The next one, with its line end. Raises `EOFError` after the last."""
    if not (line := sys.stdin.readline(LONGEST_LINE + 1)):
        raise EOFError
    if len(line) <= LONGEST_LINE:
        return line
    refusal = f"That line is longer than the limit of {LONGEST_LINE:,} characters."
    for _ in range(MOST_SKIPPED):
        if not line or line.endswith("\n"):
            raise Illegal(refusal)
        line = sys.stdin.readline(LONGEST_LINE)
    sys.exit(f"Error: {refusal} Nothing is lost.")
