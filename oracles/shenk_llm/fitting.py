"""Parsing the numbered list in which the model fits an oracle's lines to a situation."""

import re
from collections.abc import Iterable

from shenk import Fitting, Illegal, Safety, fold

CHARACTERS_A_LINE = 700
_ITEM = re.compile(r"(?m)^[\s*#]*(\d{1,4})[.):][ *]*(\S.*)$")
_ECHO = re.compile(r"\(?It must still suit.*")


def answer(fitting: Fitting, growing: Iterable[str], safety: Safety) -> list[str]:
    """Read the fitted lines. One that is missing, barred or repeated keeps its draft."""
    lines, text = list(fitting.suggestion), ""
    for text in growing:
        if len(text) > CHARACTERS_A_LINE * (len(lines) + 1):
            text = text.rpartition("\n")[0]
            break
    items = _ITEM.findall(text) or ([("1", text)] if len(lines) == 1 else [])
    given: set[int] = set()
    for number, words in items:
        at, words = (int(number) - 1, " ".join(_ECHO.sub("", words).replace("**", "").split()))
        is_valid = 1 < len(words) <= fitting.longest and safety.fade(words) == words
        repeated = fold(words) in map(fold, lines[:at] + lines[at + 1 :])
        if 0 <= at < len(lines) and at not in given and is_valid and not repeated:
            given.add(at)
            lines[at] = words
    if not given:
        raise Illegal("The model did not answer with a list.")
    return lines
