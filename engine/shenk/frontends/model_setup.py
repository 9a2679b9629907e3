"""Setting up a model: a plugin helps the player to choose one, which is tried and then kept."""

from contextlib import suppress

import click

from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.text import sentences
from shenk.gm import model_settings
from shenk.gm.consulting import EventListener
from shenk.gm.seats import Seating
from shenk.plugins.registry import Plugins

CHECK = "If it is a small model, `shenk model check` says whether it can author a story too."


def guide(plugins: Plugins, seating: Seating, listener: EventListener) -> Seating | None:
    """The seating of a model that has answered, unless the player gives up."""
    if not (chosen := _working(plugins, seating, listener)):
        listener.show(Event("notice", "No model was chosen."))
        return None
    model_settings.choose(**model_settings.models_of(chosen))
    listener.show(Event("notice", f"It works. Your model is {model_settings.described(chosen)}."))
    if chosen.base_url or f"{chosen.model}".startswith("ollama/"):
        listener.show(Event("aside", CHECK))
    return chosen


def _working(plugins: Plugins, seating: Seating, listener: EventListener) -> Seating | None:
    from shenk.campaign import model_trial

    with suppress(click.Abort, KeyboardInterrupt):
        while True:
            try:
                with faults():
                    chosen: Seating | None = plugins.hook.shenk_setup(seating=seating)
                if chosen:
                    model_trial.narrate(model_trial.seated(plugins, chosen), listener)
                return chosen
            except ShenkError as error:
                causes = (one for one in sentences(str(error)) if "`shenk model`" not in one)
                listener.show(Event("error", "".join(causes)))
                click.confirm("Try again?", default=True, abort=True)
    return None
