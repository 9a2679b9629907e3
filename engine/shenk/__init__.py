"""shenk's public API: all that a plugin may import. docs/architecture.md is the tour."""

from shenk.campaign.hookspecs import hookimpl
from shenk.campaign.seats import Briefing, GameMaster, Seating
from shenk.core.amounts import Number, Spread
from shenk.core.choices import Choice, Picks
from shenk.core.contests import Odds, prevail
from shenk.core.decisions import GM, PLAYER, Decision, Verb
from shenk.core.dice import Die, Pool, Roll, chances, percent
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event, Rule
from shenk.core.game import Game, View
from shenk.core.moves import Move, Step, Turn
from shenk.core.prose import Form, Lines, Text
from shenk.core.scenes import Spotlight, next_focus, shenk
from shenk.core.state import Record, World
from shenk.core.story import Fact, Named, Person, Thread, facts, mentioned, named, new_id
from shenk.core.table import Table
from shenk.core.text import bar, capital, clean, fold, identify, keywords, listing, plural
from shenk.core.timeline import Present, Timeline
from shenk.core.tracks import Track

__all__ = [
    "GM", "PLAYER", "Briefing", "Choice", "Decision", "Die", "Event", "Fact", "Form",
    "Game", "GameMaster", "Illegal", "Lines", "Move", "Named", "Number", "Odds", "Person", "Picks",
    "Pool", "Present", "Record", "Roll", "Rule", "Seating", "ShenkError", "Spotlight", "Spread",
    "Step", "Table", "Text", "Thread", "Timeline", "Track", "Turn", "Verb", "View", "World",
    "bar", "capital", "chances", "clean", "facts", "fold", "hookimpl", "identify", "keywords",
    "listing", "mentioned", "named", "new_id", "next_focus", "percent", "plural", "prevail",
    "shenk",
]  # fmt: skip
