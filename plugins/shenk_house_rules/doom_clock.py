"""As each scene opens, a d6 of 4 or more ticks the doom clock. When it is full, doom falls."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from shenk import Die, Game, Pool, Record, Spotlight, Table, World, bar, hookimpl

D6 = Die("d6", {face: {"tick": int(face >= 4)} for face in range(1, 7)})


class Options(Record):
    collection = "doom-clock"
    segments: Annotated[int, Meta(ge=1, le=100, description="The ticks that fill the clock")] = 6
    final: Annotated[bool, Meta(description="Doom ends the campaign")] = False


class Doom(Record):
    collection = "doom"
    ticks: int = 0
    scene: int = 0  # the last that was rolled for


@hookimpl
def shenk_after(table: Table) -> None:
    doom, options, scene = table.one(Doom), table.one(Options), table.one(Spotlight).scene
    opened, doom.scene = scene > doom.scene, scene
    if opened and table.roll("doom", Pool(1, D6, "doom"), "The doom clock")["tick"]:
        doom.ticks += 1
        table.say("result", f"The doom clock ticks: {doom.ticks} of {options.segments}.")
        if doom.ticks >= options.segments:
            table.narrate("doom", table.draw("doom")["text"], "Doom falls on everybody.")
            doom.ticks = 0
            if options.final:
                table.end("doom")


@hookimpl
def shenk_sheet(world: World) -> list[list[str]]:
    ticks, segments = world.one(Doom).ticks, world.one(Options).segments
    return [["Doom", bar(ticks, segments), f"{ticks} of {segments}"]]


@hookimpl
def shenk_amend(game: Game) -> Game:
    return game.plus(tables=[Path(__file__).with_suffix(".md")])
