"""Setting up a model: a plugin helps the player to choose one, which is tried and then kept."""

from contextlib import suppress

import click

from shenk.campaign import settings
from shenk.campaign.consulting import Audience
from shenk.campaign.plugins import Plugins
from shenk.campaign.seats import Seating
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.text import sentences

CHECK = "If it is a small model, `shenk model check` says whether it can author a story too."


def guide(plugins: Plugins, seating: Seating, audience: Audience) -> Seating | None:
    """The seating of a model that has answered, unless the player gives up."""
    if not (chosen := _working(plugins, seating, audience)):
        audience.show(Event("notice", "No model was chosen."))
        return None
    settings.choose(**settings.models_of(chosen))
    audience.show(Event("notice", f"It works. Your model is {settings.described(chosen)}."))
    if chosen.base_url or f"{chosen.model}".startswith("ollama/"):
        audience.show(Event("aside", CHECK))
    return chosen


def _working(plugins: Plugins, seating: Seating, audience: Audience) -> Seating | None:
    from shenk.campaign import trial  # which most launches can do without

    with suppress(click.Abort, KeyboardInterrupt):
        while True:
            try:
                with faults():
                    chosen: Seating | None = plugins.hook.shenk_setup(seating=seating)
                if chosen:
                    trial.narrate(trial.seated(plugins, chosen), audience)
                return chosen
            except ShenkError as error:
                causes = (one for one in sentences(str(error)) if "`shenk model`" not in one)
                audience.show(Event("error", "".join(causes)))
                click.confirm("Try again?", default=True, abort=True)
    return None
