"""`/help`: one screen of what can be used now, or every command."""

from collections.abc import Mapping
from contextlib import suppress

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal, faults
from shenk.core.events import Event
from shenk.core.moves import Move

LEAD = "Say what you do, in your own words. That is enough. Enter takes the suggestion."
USUAL = ("why", "recap", "undo", "oracle", "quit")
MOST_VIEWS = 4
MOST_NAMES = 30


def brief(campaign: Campaign, helps: Mapping[str, str]) -> list[Event]:
    game, decision = campaign.game, campaign.decision
    names = [*(view.name for view in game.views[:MOST_VIEWS]), *USUAL]
    rows = [[f"/{name}", helps[name]] for name in names]
    if decision and decision.kind == "turn":
        moves = (move for move in game.moves if move.help and not move.for_gm)
        rows.insert(0, ["Moves", " ".join(f"/{m.name}" for m in moves if _is_legal(campaign, m))])
    elif decision:
        rows.insert(0, ["Now", f"{decision.allowed()} /cancel backs out."])
    if not campaign.seats.gm:
        rows.append(["As GM", "/gm /set /meet /absent /screen /secret /ruling /take"])
    more = "/help NAME explains one command, and /help all lists every one."
    return [Event("view", LEAD, [row for row in rows if row[1]]), Event("aside", more)]


def full(helps: Mapping[str, str], own: int) -> list[Event]:
    """The first `own` commands are for playing."""
    rows = [[f"/{name}", help] for name, help in helps.items()]
    return [
        Event("view", "Playing", rows[:own]),
        Event("view", "The journal, the oracles, house rules, the GM and the record", rows[own:]),
    ]


def _is_legal(campaign: Campaign, move: Move) -> bool:
    """Whether it could be made alone, with some words, or with somebody's name."""
    if not move.check:
        return True
    with faults():
        names = [one.name for one in campaign.game.everyone(campaign.world)][:MOST_NAMES]
        for text in ("", "something", *names):
            with suppress(Illegal):
                move.check(campaign.world, text)
                return True
    return False
