"""The slash commands that an app may give. None reads a file, changes a rule or rolls again."""

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.text import fold, listing
from shenk.frontends.commands import commands, run_command

LOOKING = ("why", "recap", "history", "search")
CHANGING = (
    *("undo", "redo", "cancel", "note", "x", "lines", "veils", "oracle", "table"),
    *("premise", "ruling", "remember", "fact", "forget", "tone", "language", "length"),
)


def run(campaign: Campaign, line: str, *, only_looking: bool) -> None:
    game = campaign.game
    names = [*(view.name for view in game.views), *LOOKING]
    if not only_looking:
        names += [*(move.name for move in game.moves if move.help and not move.for_gm), *CHANGING]
    line = line.strip().removeprefix("/")
    name = "oracle" if line.startswith("?") else fold("".join(line.split()[:1])) or "help"
    if name == "help":
        rows = [[f"/{n}", one.help] for n, one in commands(campaign).items() if n in names]
        campaign.listener.show(Event("view", "Commands", rows))
    elif name == "join" and line.split()[1:]:
        raise Illegal("Give /join alone. Only the terminal can read a character's file.")
    elif name in names:
        run_command(campaign, f"/{line}")
    else:
        raise Illegal(f"Here there are only {listing(names)}. The terminal has the rest.")
