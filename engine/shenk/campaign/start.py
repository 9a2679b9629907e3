"""Starting a campaign: the first lines of its log."""

from shenk.core.decisions import typed
from shenk.core.game import BEGIN, Game
from shenk.core.premise import check
from shenk.core.state import World, diff
from shenk.core.style import Premise
from shenk.core.table import Due, Flow
from shenk.plugins import options
from shenk.plugins.options import Amendment, amended
from shenk.saves.format import FORMAT, Entry, Header
from shenk.saves.log import Log


def new_log(
    game: Game, seed: int, wanted: Amendment | None = None, *, quick: bool = True, premise: str = ""
) -> Log:
    world, wanted = World({}), wanted or Amendment()
    world.one(Flow).due.append(Due(BEGIN, "quick" if quick else ""))
    if premise := typed(premise):
        check(premise)
        world.one(Premise).text = premise
    patch, told = wanted.patch(game, [], {})
    first = Entry(1, 0, patch=[*options.defaults_patch(game.options), *patch, *diff(world)])
    first.shown = [amended(told)] if wanted.on else []
    return Log(Header(FORMAT, game.name, seed, {game.name: game.version}), [first])
