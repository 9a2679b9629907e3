"""`shenk model` and `shenk model check`."""

import json
import sys
import time

import click

from shenk.cli.playing import model_options, seating_for
from shenk.cli.shared import gather, json_option, screen
from shenk.core.errors import ShenkError
from shenk.core.events import Event
from shenk.frontends.model_setup import guide
from shenk.gm.consulting import EventListener
from shenk.gm.model_settings import described
from shenk.saves.format import MODEL

SLOW = 30  # seconds, for the two calls
VERDICTS = {
    (True, True): "can author and narrate.",
    (False, True): "can only narrate. To play with it as it is, type /model author off.",
    (True, False): "can author, but not narrate. /model narrator NAME gives that to another.",
    (False, False): "can neither author nor narrate.",
}


@click.group(invoke_without_command=True)
@click.pass_context
def model(ctx: click.Context) -> None:
    """Set up an AI game master, step by step."""
    if ctx.invoked_subcommand is None:
        if not guide(gather()[0], seating_for(None, None, None, None), shown := screen()):
            ctx.exit(1)
        shown.show(Event("aside", "To play with it, run: shenk"))


@model.command()
@model_options
@json_option
def check(model: str | None, base_url: str | None, timeout: float | None, as_json: bool) -> None:
    """Say whether a model can author, only narrate, or neither. By default it tries yours."""
    from shenk.campaign import model_trial

    seating = seating_for(MODEL, model, base_url, timeout)
    if seating.model is None:
        raise ShenkError("No model has been chosen. Run `shenk model`, or name one with -m.")
    listener, can, advice = EventListener() if as_json else screen(), {}, []
    began, plugins = time.monotonic(), gather()[0]
    for job in (model_trial.narrate, model_trial.author):
        try:
            job(model_trial.seated(plugins, seating), listener)
            can[job.__name__] = True
        except ShenkError as error:
            can[job.__name__] = False
            advice += [] if str(error) in advice else [str(error)]
    if (seconds := time.monotonic() - began) > SLOW and any(can.values()):
        advice.append(f"It took {seconds:.0f} seconds. /model budget 4000 would make it quicker.")
    verdict = f"{described(seating)} {VERDICTS[can['author'], can['narrate']]}"
    if as_json:
        click.echo(
            json.dumps({"model": seating.model, **can, "verdict": verdict, "advice": advice})
        )
    listener.show(Event("view", verdict, [["·", line] for line in advice]))
    sys.exit(0 if any(can.values()) else 1)
