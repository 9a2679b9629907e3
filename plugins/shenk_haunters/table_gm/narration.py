"""A passage, with a line from the tables for each of its cues."""

from shenk import Decision, ShenkError, Table
from shenk_haunters.rules.telling import Cue, joined
from shenk_haunters.state import Scene
from shenk_haunters.table_gm.draw import line


def passage(table: Table, question: Decision[str]) -> str:
    return joined(
        _cue_text(table, part) if isinstance(part, Cue) else part for part in question.context
    )


def _cue_text(table: Table, cue: Cue) -> str:
    if cue.name == "reply":
        return _reply(table, cue)
    if cue.name == "complication":
        return _complication(table, cue)
    return cue.name and line(table, cue.name, cue.haunter, **cue.slots)


def _reply(table: Table, cue: Cue) -> str:
    scene = table.one(Scene)
    when = "look" if scene.open else "downtime" if scene.kind == "downtime" else "after"
    return line(table, f"reply/{when}", cue.haunter)


def _complication(table: Table, cue: Cue) -> str:
    key = cue.slots["tag"].lower().replace(" ", "-")
    try:
        return line(table, f"complication/{key}", cue.haunter, **cue.slots)
    except ShenkError:  # it is the player's own
        return line(table, "complication/own", cue.haunter, **cue.slots)
