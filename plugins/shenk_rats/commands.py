"""`shenk odds rats`."""

import json

import click

from shenk import Pool
from shenk_rats.dice import D12, LOVE_DIE, MOST_DICE, contest_odds

DICE = click.IntRange(0, MOST_DICE)


@click.command("rats")
@click.option("--dice", type=DICE, required=True, help="Your Ability and Profession dice.")
@click.option("--love", type=DICE, default=0, help="Your Love dice, on top of those.")
@click.option("--gm", type=DICE, required=True, help="The GM's dice.")
@click.option("--json", "as_json", is_flag=True, help="Print exact fractions as JSON.")
def odds(dice: int, love: int, gm: int, as_json: bool) -> None:
    """One round of a contest in Rats in the Walls."""
    chances = contest_odds([Pool(dice, D12), Pool(love, LOVE_DIE)], [Pool(gm, D12)])
    exact = {name: str(chance) for name, chance in chances._asdict().items()}
    click.echo(json.dumps(exact) if as_json else f"{chances}\nexactly {', '.join(exact.values())}")
