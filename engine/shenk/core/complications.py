"""Complications: their kinds, what each does in a game's terms, and the last ones offered."""

from typing import NamedTuple

from msgspec import Struct

from shenk.core.state import Record

KINDS = {
    "time": "time runs short",
    "foe": "the opposition grows",
    "seen": "they are noticed",
    "harm": "somebody is hurt",
    "loss": "something is lost",
    "price": "there is a price, or a hard choice",
    "find": "a discovery changes things",
}


class Effect(NamedTuple):
    """What a complication does in a game's rules. `sets` is the `/set` argument that applies it."""

    text: str = ""
    sets: str = ""


class Complication(Struct):
    text: str
    kind: str = ""
    effect: str = ""
    sets: str = ""
    then: str = ""  # what it turns into, if it is left alone


class Offer(Record):
    """The complications last offered, stored alongside the rows that oracles have drawn."""

    collection = "_consulted"
    situation: str = ""
    complications: list[Complication] = []
    taken: int = 0
