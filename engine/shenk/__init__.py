"""shenk's public API: all that a plugin may import. docs/api.md lists it."""

from shenk.campaign.opening import games, opened
from shenk.core.amounts import Number, Spread
from shenk.core.authored import Authored, about
from shenk.core.choices import Choice, Picks
from shenk.core.chronicle import Chronicle
from shenk.core.complications import Effect
from shenk.core.contests import Odds, prevail
from shenk.core.decisions import DRAFT, GM, PLAYER, Decision, Verb
from shenk.core.decoding import decode
from shenk.core.dice import Die, Pool, Roll, chances, percent
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event, Rule
from shenk.core.game import Command, Game, View
from shenk.core.game_files import Card, Field, Fields, FileKind, write_card
from shenk.core.hearing import Heard, hear
from shenk.core.house import Dial
from shenk.core.keepsake import Keepsake, Knot
from shenk.core.moves import Move, Step, Turn
from shenk.core.naming import names_in, own_name
from shenk.core.notation import Notation
from shenk.core.notes import NOTED, Forgotten, Note, Summary, known
from shenk.core.oracles import Fitting, Oracle, Reading
from shenk.core.paths import name_to_keep, typed_path, whole_name
from shenk.core.premise import ask_premise
from shenk.core.prose import Form, Lines, Passage, Text
from shenk.core.refereeing import Score
from shenk.core.replying import (
    Question,
    arrival,
    ask_back,
    at_hand,
    opening_row,
    recalled,
    reply_to,
    rule_asked_about,
    story_row,
)
from shenk.core.rulings import Ruling, Secret
from shenk.core.safety import FADE, Safety
from shenk.core.scenes import Spotlight, is_absent, next_focus, shenk
from shenk.core.stage import (
    Someone,
    Stage,
    called,
    check_living,
    introduce,
    is_dead,
    scene_in_words,
    set_stage,
)
from shenk.core.state import Record, World
from shenk.core.steps import follow, which_step
from shenk.core.story import (
    Fact,
    Named,
    Person,
    Place,
    Thread,
    facts,
    mentioned,
    named,
    named_in,
    new_id,
)
from shenk.core.style import Premise, Style
from shenk.core.table import StockRow, Table
from shenk.core.text import (
    bar,
    capital,
    clean,
    fold,
    identify,
    keywords,
    listing,
    plural,
    restates,
    sentences,
)
from shenk.core.timeline import Present, Timeline
from shenk.core.tracks import Track
from shenk.gm.seats import Briefing, GameMaster, Seating
from shenk.plugins.hookspecs import hookimpl
from shenk.saves.locations import config_folder

__all__ = [
    "DRAFT", "FADE", "GM", "NOTED", "PLAYER", "Authored", "Briefing", "Card", "Choice", "Chronicle",
    "Command", "Decision", "Dial", "Die", "Effect", "Event", "Fact", "Field", "Fields", "FileKind",
    "Fitting", "Forgotten", "Form", "Game", "GameMaster", "Heard", "Illegal", "Keepsake", "Knot",
    "Lines", "Move", "Named", "Notation", "Note", "Number", "Odds", "Oracle", "Passage", "Person",
    "Picks", "Place", "Pool", "Premise", "Present", "Question", "Reading", "Record", "Roll", "Rule",
    "Ruling", "Safety", "Score", "Seating", "Secret", "ShenkError", "Someone", "Spotlight",
    "Spread", "Stage", "Step", "StockRow", "Style", "Summary", "Table", "Text", "Thread",
    "Timeline", "Track", "Turn", "Verb", "View", "World", "about", "arrival", "ask_back",
    "ask_premise", "at_hand", "bar", "called", "capital", "chances", "check_living", "clean",
    "config_folder", "decode", "facts", "fold", "follow", "games", "hear", "hookimpl", "identify",
    "introduce", "is_absent", "is_dead", "keywords", "known", "listing", "mentioned",
    "name_to_keep", "named", "named_in", "names_in", "new_id", "next_focus", "opened",
    "opening_row", "own_name", "percent", "plural", "prevail", "recalled", "reply_to", "restates",
    "rule_asked_about", "scene_in_words", "sentences", "set_stage", "shenk", "story_row",
    "typed_path", "which_step", "whole_name", "write_card",
]  # fmt: skip
