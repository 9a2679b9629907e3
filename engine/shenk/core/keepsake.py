"""What a game gives an export, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from shenk.core.events import Event
from shenk.core.state import World


class Knot(NamedTuple):
    """One node of the web that an export draws, coloured by its `group` if it has one.

    `ties` describes its links, by the other knot's id. One end is enough.
    """

    id: str
    name: str
    group: str
    ties: Mapping[str, str]


class Keepsake(NamedTuple):
    """What an export shows besides the story, the sheet and the cast. None of it may be secret.

    `chapter` titles a new scene's chapter, and "" continues the last. `gauges` are the numbers to
    plot, by character. `appendix` has further pages, by title.
    """

    chapter: Callable[[World], str] = lambda world: ""
    gauges: Callable[[World], Mapping[str, Mapping[str, int]]] = lambda world: {}
    web: Callable[[World], Sequence[Knot]] = lambda world: ()
    web_title: str = "The web"
    appendix: Callable[[World], Mapping[str, Sequence[Event]]] = lambda world: {}
