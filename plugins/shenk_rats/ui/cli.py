"""`shenk odds rats`."""

import json

import click

from shenk import PLAYER, Illegal, World
from shenk_rats.rules.dice import MOST_DICE, bid_odds

DICE = click.IntRange(0, MOST_DICE)


@click.command("rats")
@click.option("--dice", type=DICE, required=True, help="Your Ability and Profession dice.")
@click.option(
    "--profession", type=DICE, default=0, help="How many of those are Profession, for a house rule."
)
@click.option("--love", type=DICE, default=0, help="Your Love dice, on top of those.")
@click.option("--gm", type=DICE, required=True, help="The GM's dice.")
@click.option("--json", "as_json", is_flag=True, help="Print exact fractions as JSON.")
def odds(world: World, dice: int, profession: int, love: int, gm: int, as_json: bool) -> None:
    """One round of a contest in Rats in the Walls."""
    if profession > dice:
        raise Illegal("--profession counts some of --dice, so it cannot be more.")
    chances = bid_odds(
        world, PLAYER, gm, ability=dice - profession, profession=profession, love=love
    )
    exact = {name: str(chance) for name, chance in chances._asdict().items()}
    click.echo(json.dumps(exact) if as_json else f"{chances}\nexactly {', '.join(exact.values())}")
