"""A GM played by any model that `llm` can reach."""

from shenk import GameMaster, Seating, hookimpl


@hookimpl
def shenk_gm(seating: Seating) -> GameMaster | None:
    if seating.gm != "model":
        return None
    from shenk_llm.gm import ModelGM  # only those who choose a model pay for importing it

    return ModelGM(seating)
