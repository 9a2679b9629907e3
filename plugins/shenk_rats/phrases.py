"""What little can be told from prose with no model: who is killed or saved, and what is kept."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from shenk import Named, fold

N = TypeVar("N", bound=Named)

_ENDS = (
    r"\b(kill|murder|destroy|demolish|abolish|poison|drown|strangle|shoot|burn)(s|d|ed)?"
    r"( down)? (the |my )?{}",
    r"{} (dies|died|drowns|drowned|burns down|burned down|burnt down|never existed)\b",
    r"{} (is|are|was|were|has been) (long |now |shot )?"
    r"(dead|gone|killed|murdered|destroyed|demolished|abolished|never (born|built|founded))\b",
)
_SAVES = (r"\b(save|revive)s? {}", r"{} (lives|survives|survived|is alive|never died)\b")
_DENIED = r"(?<!never )(?<!not )(?<!n't )(?<!nobody )(?<!fails to )(?<!failed to )"
_TRAITS = {"love": "love", "profession": "profession", "job": "profession"}
_DULL = {
    *("about", "after", "alway", "been", "every", "from", "have", "into", "never", "nobod"),
    *("that", "their", "them", "there", "they", "this", "were", "what", "when", "which", "with"),
    *("worke", "your"),
}


def keywords(text: str) -> set[str]:
    """The words worth matching on, cut to their stems."""
    return {word[:5] for word in re.findall(r"\w{4,}", fold(text))} - _DULL


def ended(text: str, candidates: Iterable[N]) -> N | None:
    """Whom or what the text kills or destroys."""
    return _first(text, candidates, _ENDS)


def saved(text: str, candidates: Iterable[N]) -> N | None:
    """Whom or what it brings back."""
    return _first(text, candidates, _SAVES)


def is_suicide(text: str) -> bool:
    return bool(re.search(rf"^suicide\W*$|{_DENIED}\b(kill myself|commit suicide)", fold(text)))


def kept(text: str) -> list[str]:
    """The descriptors that the text asks to nail down, if that is all it does."""
    padding = {"i", "my", "and", "keep", "nail", "down", "protect", "safe", "stays"}
    words = [word for word in re.findall(r"\w+", fold(text)) if word not in padding]
    traits = [next((t for name, t in _TRAITS.items() if name.startswith(w)), "") for w in words]
    return list(dict.fromkeys(traits)) if all(traits) else []


def _first(text: str, candidates: Iterable[N], patterns: Sequence[str]) -> N | None:
    said = fold(text)
    for named in candidates:
        if names := [name for name in map(fold, (named.name, *named.aliases)) if name in said]:
            name = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w|'s| \w+'s)"
            if any(re.search(_DENIED + pattern.format(name), said) for pattern in patterns):
                return named
    return None
