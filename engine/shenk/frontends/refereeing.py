"""`/gm` and `/screen`, for a person who is the GM."""

from shenk.campaign.loop import Campaign
from shenk.core import rulings
from shenk.core.errors import Illegal, faults
from shenk.core.events import Event

WELCOME = (
    "You are the GM. /gm narrates, /set changes a number, /meet brings somebody in, "
    "/oracle complication gives ideas, and /screen shows what only you know."
)


def narrate(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        raise Illegal("Write what happens after the command: /gm The lights go out.")
    history = campaign.history
    # Passages are edited by their number, and this one would be saved ahead of that one.
    if any(one.rewords and one.rewords[0] >= history.passages for one in history.open_move()):
        raise Illegal("A passage has just been edited, so answer this question first.")
    campaign.write(shown=(told := [Event("narration", text)]))
    return told


def screen(campaign: Campaign, text: str) -> list[Event]:
    prompt = "This gives away all that the GM is keeping from you. Show it?"
    if campaign.seats.gm and text.lower() != "yes" and not campaign.confirm(prompt, False):
        return [Event("aside", "Nothing is shown. /screen yes shows it without asking.")]
    with faults():
        hidden = rulings.secrets(campaign.game, campaign.world)
    return [*(hidden or [Event("view", "Nothing is hidden.")]), *rulings.rulings(campaign.world)]
