"""A GM played by any model that `llm` can reach. The rest of it is imported on first use."""

from contextlib import suppress

from shenk import Command, GameMaster, Seating, hookimpl


@hookimpl
def shenk_gm(seating: Seating) -> GameMaster | None:
    if seating.gm != "model":
        return None
    from shenk_llm.gm import ModelGM

    return ModelGM(seating)


@hookimpl
def shenk_setup(seating: Seating) -> Seating | None:
    from click import Abort

    from shenk_llm.setup import choose

    with suppress(Abort):
        return choose(seating)
    return None


@hookimpl
def shenk_slash_commands(gm: GameMaster | None) -> list[Command]:
    from shenk_llm.commands import commands

    return commands(gm)
