"""Each scene has weather. In a storm your 7s fail in Rats, and you roll 1 less in Haunters."""

from dataclasses import replace
from pathlib import Path

from shenk import Event, Record, View, hookimpl
from shenk_haunters import Haunter
from shenk_rats import Rat


class Weather(Record):
    collection = "weather"
    text: str = "No weather yet."
    storm: bool = False


@hookimpl
def shenk_scene(table):
    weather, row = table.one(Weather), table.draw("weather")
    weather.text, weather.storm = row["text"], row["kind"] == "storm"
    table.say("aside", weather.text)


@hookimpl
def shenk_pool(world, pool):
    if not world.one(Weather).storm:
        return None
    # Love dice never fail.
    if pool.name in ("ability", "profession", "free") and not world.get(Rat, pool.who).rival:
        return replace(pool, die=pool.die.meaning(7, succeed=0, fail=1))
    if pool.name == "trait" and world.find(Haunter, pool.who):  # allies roll too
        return pool.plus(points=-1)
    return None


@hookimpl
def shenk_sheet(world):
    return [["Weather", world.one(Weather).text]]


def show(world, text):
    return [Event("view", world.one(Weather).text)]


@hookimpl
def shenk_amend(game):
    return game.plus(
        views=[View("weather", show, "This scene's weather")],
        tables=[Path(__file__).with_suffix(".md")],
        guidance="The sheet gives this scene's weather. Let it colour the prose; never change it.",
    )
