"""Finding plugins. Each campaign has its own registry."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

import pluggy

from shenk.campaign import hookspecs
from shenk.campaign.seats import HUMAN, GameMaster, Seating
from shenk.core.errors import ShenkError
from shenk.core.game import Game
from shenk.core.table import Row, Table
from shenk.core.text import listing, quote


@cache
def _installed() -> list[EntryPoint]:
    return list(entry_points(group="shenk"))


class Plugins:
    """The installed plugins, and any `extra` ones."""

    def __init__(self, *extra: object) -> None:
        manager = pluggy.PluginManager("shenk")
        manager.add_hookspecs(hookspecs)
        for point in _installed():
            try:
                manager.register(point.load(), point.name)
                manager.check_pending()
            except Exception as error:
                raise ShenkError(f"The plugin {point.value} failed to load: {error}") from error
        for plugin in extra:
            manager.register(plugin)
        manager.check_pending()
        self.hook = manager.hook

    def games(self) -> dict[str, Game]:
        return {game.name: game for game in reversed(self.hook.shenk_game())}

    def game(self, name: str) -> Game:
        games = self.games()
        if name.lower() not in games:
            raise ShenkError(f"There is no game called {quote(name)}. Installed: {listing(games)}.")
        return games[name.lower()]

    def draw(
        self, game: Game, table: Table, name: str, slots: Mapping[str, str], scope: str
    ) -> Row:
        row: Row | None = self.hook.shenk_draw(
            game=game, table=table, name=name, slots=slots, scope=scope
        )
        if row is None:
            raise ShenkError(f"There is no table called {name[:200]}. /tables adds your own.")
        return row

    def gm(self, seating: Seating) -> GameMaster | None:
        """The GM that was asked for, or None for a human one."""
        if seating.gm == HUMAN:
            return None
        gm: GameMaster | None = self.hook.shenk_gm(seating=seating)
        if gm is None:
            raise ShenkError(
                f"There is no GM called {quote(seating.gm)}. Try tables, model or human."
            )
        return gm
