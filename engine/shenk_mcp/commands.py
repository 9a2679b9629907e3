"""The slash commands that an app may give. None reads a file, changes a rule or rolls again."""

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.text import fold, listing
from shenk.frontends.commands import commands, run_command

READ_ONLY = ("why", "recap", "history", "search")
CHANGING = (
    *("undo", "redo", "cancel", "note", "x", "lines", "veils", "oracle", "table"),
    *("premise", "ruling", "remember", "fact", "forget", "tone", "language", "length"),
)


def run(campaign: Campaign, line: str, *, read_only: bool) -> None:
    game = campaign.game
    names = [*(view.name for view in game.views), *READ_ONLY]
    if not read_only:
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
