"""One table of slash commands drives dispatch, help and completion in every front end."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from shenk.campaign import branches, editing
from shenk.campaign.loop import Campaign
from shenk.core import corrections, rulings
from shenk.core.decisions import typed
from shenk.core.errors import Fault, Illegal, ShenkError, faults
from shenk.core.events import Event
from shenk.core.game import Command, View
from shenk.core.moves import Move
from shenk.core.naming import DETAIL
from shenk.core.text import fold, identify
from shenk.frontends import (
    branching,
    exporting,
    helping,
    model_commands,
    oracles,
    refereeing,
    rules,
)
from shenk.journal.recap import recap
from shenk.plugins import validation
from shenk.plugins.options import Amendment

BARE = ("help", "quit", "undo", "redo")
"""Commands that need no slash, because a lost player will try them without one."""


class Quit(Exception):
    """The player is leaving."""


class Slash(NamedTuple):
    help: str
    run: Callable[[Campaign, str], Sequence[Event] | None]


_ORACLES = {
    "oracle": Slash("A complication, a person and more. ? asks yes or no", oracles.oracle),
    "roll": Slash("Roll any dice: /roll 2d6+1", oracles.roll),
    "table": Slash("Roll on a table, by name", oracles.table),
    "take": Slash("Tell one of the last complications, and apply its effect", oracles.take),
    "odds": Slash("The chances of this game's dice", oracles.odds),
}
_JOURNAL = {
    "history": Slash("List the scenes, or read one again by its number", branching.history),
    "search": Slash("Find a passage by its words", branching.search),
    "rewind": Slash("Go back to the opening of a scene. Nothing is lost", branching.rewind),
    "branch": Slash("List the branches, start one by name, or go to one", branching.branch),
    "switch": Slash("Go to another branch", branching.switch),
    "compare": Slash("What differs between two branches", branching.compare),
    "reroll": Slash(
        "Roll the last dice again. The journal says so",
        lambda campaign, _: branches.reroll(campaign),
    ),
    "export": Slash("Write the story out: md, html, lonelog, json or a recap", exporting.export),
}


def commands(campaign: Campaign) -> dict[str, Slash]:
    """The game's moves and views, what every game has, the journal, the oracles and the GM."""
    playing = _playing(campaign)
    others = _JOURNAL | _ORACLES | _handling(campaign)
    return playing | {name: command for name, command in others.items() if name not in playing}


def _playing(campaign: Campaign) -> dict[str, Slash]:
    game = campaign.game
    return {
        **_moves(move for move in game.moves if move.help and not move.for_gm),
        **{view.name: Slash(view.help, partial(_view, view)) for view in game.views},
        "why": Slash("The arithmetic and rules behind the last result", _why),
        "recap": Slash("What has happened, what is open, and this scene again", _recap),
        "note": Slash("Write in the journal", _note),
        "undo": Slash("Take back your last answer", lambda campaign, _: campaign.undo()),
        "redo": Slash("Take back an undo", lambda campaign, _: branches.redo(campaign)),
        "cancel": Slash("Back out, before dice are rolled", lambda campaign, _: campaign.cancel()),
        "help": Slash("What can be used now. /help all lists every command", _help),
        "quit": Slash("Leave. Every answer is already saved", _quit),
    }


def _moves(moves: Iterable[Move]) -> dict[str, Slash]:
    return {move.name: Slash(move.help, partial(_move, move)) for move in moves}


def _handling(campaign: Campaign) -> dict[str, Slash]:
    def slashed(commands: Iterable[Command]) -> dict[str, Slash]:
        return {one.name: Slash(one.help, partial(_command, one)) for one in commands}

    with faults():
        added = campaign.house.hook.shenk_slash_commands(gm=campaign.seats.gm, game=campaign.game)
    return {
        "rules": Slash("Turn house rules on and off, and set options", rules.rules),
        "gm": Slash("Narrate, as the GM, at any prompt", refereeing.narrate),
        **_moves(move for move in campaign.game.moves if move.for_gm),
        "screen": Slash("Everything that the GM knows", refereeing.screen),
        **slashed(rulings.commands()),
        "x": Slash("The X-card: strike what the GM just said, and go another way", editing.x_card),
        "edit": Slash("Rewrite the GM's last passage, or part: old => new", editing.edit),
        "veto": Slash("Reject the GM's last passage", editing.veto),
        **slashed(corrections.commands(campaign.game)),
        "model": Slash("Choose a model as GM, or set its limits", model_commands.model),
        "ask": Slash("Talk to the model, out of character", editing.ask),
        "retell": Slash("The last passage in other words; add a direction", editing.retell),
        "usage": Slash("The model's calls and tokens", model_commands.usage),
        **slashed(chain(*added)),
    }


def told(error: ShenkError) -> str:
    """What to tell a player, who can go on."""
    if not isinstance(error, Fault):
        return str(error)
    ways = f" Mend it and give /rules on {error.plugin}, or go on with /rules off {error.plugin}"
    return f"{error} Nothing was saved.{ways * error.is_rule}"


def is_command(text: str) -> bool:
    return _narrowed(text).startswith(("/", "?")) or text.strip().lower() in BARE


def _narrowed(text: str) -> str:
    """A Chinese or Japanese keyboard gives a full-width slash or question mark."""
    text = text.lstrip()
    return unicodedata.normalize("NFKC", text[:1]) + text[1:]


def run_command(campaign: Campaign, text: str) -> None:
    events: Sequence[Event]
    if (line := _narrowed(typed(text)).removeprefix("/")).startswith("?"):
        events = oracles.ask(campaign, line[1:].strip())
    else:
        name, *words = line.split(maxsplit=1) or ["help"]
        events = _run(campaign, name, "".join(words)) or []
    for event in events:
        campaign.listener.show(campaign.safety.screened(event))


def _run(campaign: Campaign, name: str, words: str) -> Sequence[Event] | None:
    playing = _playing(campaign)
    try:
        table = playing if name in playing else commands(campaign)  # which loads the model's code
    except Fault:
        if name != "rules":  # the way to be rid of the fault
            raise
        return rules.rules(campaign, words)
    try:
        name = identify(f"/{name}", {name: f"/{name}" for name in table})
    except Illegal as error:
        raise Illegal(f"{error} /help lists the commands.") from None
    try:
        return table[name].run(campaign, words)
    except Illegal:
        if name == "roll" and oracles.DICE.match(words):  # which a game's own /roll has no use for
            return oracles.roll(campaign, words)
        raise


def _command(command: Command, campaign: Campaign, text: str) -> None:
    before = campaign.safety
    campaign.command(command, text)
    editing.leave_what_is_barred(campaign, before)


def _move(move: Move, campaign: Campaign, text: str) -> None:
    while campaign.decision and campaign.decision.key == DETAIL:  # which may be left open
        campaign.answer(campaign.decision.suggestion)
    if campaign.decision and campaign.decision.kind != "turn":
        raise Illegal(f"/{move.name} must wait until this question is answered, or /cancel.")
    if move.name == "join" and text and any(one.name == "character" for one in campaign.game.files):
        campaign.amend(Amendment(settings={"character": text}))  # since no move may read a file
        text = ""
    campaign.answer({"move": move.name, "text": text})


def _view(view: View, campaign: Campaign, text: str) -> Sequence[Event]:
    with faults():
        return validation.events(view.show, view.show(campaign.world, text))


def _why(campaign: Campaign, text: str) -> list[Event]:
    """The latest result, with the rolls and results that led straight up to it."""
    explained: list[Event] = []
    scenes = 0  # a rule that acts unseen as a scene opens should not hide the last one's result
    cited = False  # a house rule is cited just after whatever it has said
    for event in campaign.shown_backwards():
        cited = event.kind == "why" or (cited and event.kind == "result")
        scenes += bool(explained) and event.kind == "heading"
        if event.why or cited:
            explained.insert(0, event)
        elif event.kind in ("heading", "stakes") and (scenes > 1 or any(map(str, explained))):
            break
    if not explained:
        raise Illegal("Nothing has been decided yet.")
    reasons = dict.fromkeys(reason for event in explained for reason in event.why)
    shown = [Event(event.kind, event.text, event.rows) for event in explained if str(event)]
    return [*shown, Event("view", "Why", [["·", reason] for reason in reasons])]


def _recap(campaign: Campaign, text: str) -> list[Event]:
    with campaign.as_it_stands():
        return recap(campaign.house, campaign.history, campaign.unanswered)


def _note(campaign: Campaign, text: str) -> None:
    if not text:
        raise Illegal("Write the note after the command: /note the clerk knows more")
    campaign.note(text)


def _help(campaign: Campaign, text: str) -> list[Event]:
    helps = {name: command.help for name, command in commands(campaign).items()}
    if not text:
        return helping.brief(campaign, helps)
    if fold(text) == "all":
        return helping.full(helps, len(_playing(campaign)))
    name = identify(f"/{text.removeprefix('/')}", {name: f"/{name}" for name in helps})
    return [Event("view", rows=[[f"/{name}", helps[name]]])]


def _quit(campaign: Campaign, text: str) -> None:
    raise Quit
