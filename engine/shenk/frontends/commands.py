"""One table of slash commands drives dispatch, help and completion in every front end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from shenk.campaign.loop import Campaign
from shenk.core.decisions import typed
from shenk.core.errors import Illegal, faults
from shenk.core.events import Event
from shenk.core.game import View
from shenk.core.moves import Move
from shenk.core.text import identify
from shenk.journal.recap import recap

BARE = ("help", "quit", "undo", "redo")
"""Commands that need no slash, because a lost player will try them without one."""


class Quit(Exception):
    """The player is leaving."""


@dataclass(frozen=True)
class Command:
    help: str
    run: Callable[[Campaign, str], Sequence[Event] | None]


def commands(campaign: Campaign) -> dict[str, Command]:
    """The game's moves and views, then what every game has."""
    game = campaign.game
    return {
        **{move.name: Command(move.help, partial(_move, move)) for move in game.moves if move.help},
        **{view.name: Command(view.help, partial(_view, view)) for view in game.views},
        "why": Command("The arithmetic and rules behind the last result", _why),
        "recap": Command("The sheet and this scene, again", _recap),
        "note": Command("Write in the journal", _note),
        "undo": Command("Take back your last answer", lambda campaign, _: campaign.undo()),
        "redo": Command("Take back an undo", lambda campaign, _: campaign.redo()),
        "cancel": Command(
            "Back out, before dice are rolled", lambda campaign, _: campaign.cancel()
        ),
        "help": Command("This list", _help),
        "quit": Command("Leave. Every answer is already saved", _quit),
    }


def is_command(text: str) -> bool:
    return text.lstrip().startswith("/") or text.strip().lower() in BARE


def run_command(campaign: Campaign, text: str) -> None:
    name, *rest = typed(text).removeprefix("/").split(maxsplit=1) or ["help"]
    table = commands(campaign)
    try:
        name = identify(f"/{name}", {name: f"/{name}" for name in table})
    except Illegal as error:
        raise Illegal(f"{error} /help lists the commands.") from None
    for event in table[name].run(campaign, "".join(rest)) or ():
        campaign.audience.show(event)


def _move(move: Move, campaign: Campaign, text: str) -> None:
    if campaign.decision and campaign.decision.kind != "turn":
        raise Illegal(f"/{move.name} must wait until this question is answered, or /cancel.")
    campaign.answer({"move": move.name, "text": text})


def _view(view: View, campaign: Campaign, text: str) -> Sequence[Event]:
    with faults():
        return view.show(campaign.world, text)


def _why(campaign: Campaign, text: str) -> list[Event]:
    """The latest result, with the rolls and results that led straight up to it."""
    explained: list[Event] = []
    for event in campaign.shown_backwards():
        if event.why:
            explained.insert(0, event)
        elif explained and event.kind in ("heading", "stakes"):
            break
    if not explained:
        raise Illegal("Nothing has been decided yet.")
    reasons = dict.fromkeys(reason for event in explained for reason in event.why)
    shown = [Event(event.kind, event.text, event.rows) for event in explained]
    return [*shown, Event("view", "Why", [["·", reason] for reason in reasons])]


def _recap(campaign: Campaign, text: str) -> list[Event]:
    return recap(campaign.game, campaign.history) + campaign.unanswered


def _note(campaign: Campaign, text: str) -> None:
    if not text:
        raise Illegal("Write the note after the command: /note the clerk knows more")
    campaign.note(text)


def _help(campaign: Campaign, text: str) -> list[Event]:
    rows = [[f"/{name}", command.help] for name, command in commands(campaign).items()]
    events = [Event("view", "Type what you do or choose. Enter alone takes the suggestion.", rows)]
    if decision := campaign.decision:
        events.append(Event("aside", f"For this question: {decision.allowed()}"))
    return events


def _quit(campaign: Campaign, text: str) -> None:
    raise Quit
