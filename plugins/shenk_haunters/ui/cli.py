"""`shenk odds haunters`."""

import json

import click

from shenk import PLAYER, World, percent
from shenk_haunters.rules import dice


@click.command("haunters")
@click.option("--die", required=True, metavar="d12", help="The die, from d4 to d20.")
@click.option("--steps", type=click.IntRange(-6, 6), default=0, help="Step it Up, or Down.")
@click.option("--json", "as_json", is_flag=True, help="Print exact fractions as JSON.")
def odds(world: World, die: str, steps: int, as_json: bool) -> None:
    """One roll in Haunters: 1 to 4, 5 to 9, and 10 or more."""
    sides = dice.step(dice.parse(die), steps)
    chances = dice.odds(world, sides, PLAYER)
    exact = {name: str(chance) for name, chance in chances.items()}
    words = " · ".join(f"{name} {percent(chance)}" for name, chance in chances.items())
    click.echo(
        json.dumps(exact) if as_json else f"d{sides}: {words}\nexactly {', '.join(exact.values())}"
    )
