"""The available plugins: installed, kept in the config folder, or given by path."""

import os
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, wraps
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import pluggy

from shenk.core.errors import Fault, Illegal, ShenkError, faults
from shenk.core.game import Game
from shenk.core.text import listing, quote
from shenk.gm.seats import GameMaster, Seating
from shenk.plugins import hookspecs, loading, validation
from shenk.plugins.loading import Plugin, plain_name
from shenk.saves.format import HUMAN
from shenk.saves.locations import config_folder

T = TypeVar("T")
Loaded = dict[str, Plugin | ShenkError]


def kept_folder() -> Path:
    return config_folder().absolute() / "plugins"


class Plugins:
    """The loaded plugins, in `found`. Any that fails to load goes in `broken` instead."""

    on_command_line: ClassVar[Sequence[str]] = ()
    """The plugins named by `--with`, which every instance loads."""

    def __init__(self, *extra: object) -> None:
        self.found: dict[str, Plugin] = {}
        self.broken: dict[str, ShenkError] = {}
        self.files = {plain_name(one.stem): one for one in sorted(kept_folder().glob("[!.]*.py"))}
        kept = {name: _load_kept(path, _file_stamp(path)) for name, path in self.files.items()}
        for name, loaded in (_installed() | kept).items():
            if isinstance(loaded, Plugin):
                self.found[name] = loaded
            else:
                self.broken[name] = loaded
        self.given = [self.take(one) for one in self.on_command_line]
        for module in extra:
            self.take(module)

    def take(self, given: object) -> Plugin:
        """Get a plugin by name, load one from a file, or wrap an object that has hooks."""
        if not isinstance(given, str | Path):
            name = getattr(given, "__name__", type(given).__name__).rpartition(".")[2]
            return self._add(Plugin(plain_name(name), given))
        if isinstance(given, Path) or given.lower().endswith(".py"):
            return self._add(loading.from_file(Path(os.path.expanduser(given))))  # noqa: PTH111
        if (name := plain_name(given)) in self.broken:
            raise self.broken[name]
        if name not in self.found:
            rules = [one.name for one in self.found.values() if one.is_rule]
            near = [f"{given}.py"] if os.path.lexists(f"{given}.py") else []
            near = near or get_close_matches(name[:80], rules, n=1, cutoff=0.5)
            hint = f"Did you mean {near[0]}?" if near else "`shenk plugin list` shows them."
            raise Illegal(f"There is no house rule called {quote(given)}. {hint}")
        return self.found[name]

    def run_skipping_broken(self, step: Callable[[], T], *, rules_only: bool = True) -> T:
        """Run a start-up step, moving each plugin that faults to `broken` and trying again."""
        while True:
            try:
                with faults():
                    return step()
            except Fault as fault:
                if (rules_only and not fault.is_rule) or not self.found.pop(fault.plugin, None):
                    raise
                self.broken[fault.plugin] = fault
                self._clear_caches()

    def restore(self, found: dict[str, Plugin]) -> None:
        self.found = found
        self._clear_caches()

    @cached_property
    def hook(self) -> pluggy.HookRelay:
        """The hooks of all plugins, for things that need no turning on, such as games and GMs."""
        return manager(self.found.values()).hook

    def games(self) -> dict[str, Game]:
        return dict(self._games)

    def game(self, name: str) -> Game:
        games = self.games()
        if name.lower() not in games:
            raise ShenkError(f"There is no game called {quote(name)}. Installed: {listing(games)}.")
        return games[name.lower()]

    def maker(self, game: str) -> Plugin | None:
        """The plugin that supplies a game."""
        if game not in self._games:
            return None
        return next((one for one in reversed(self.found.values()) if one.game == game), None)

    def gm(self, seating: Seating) -> GameMaster | None:
        """The GM that was asked for, or None for a human one."""
        if seating.gm == HUMAN:
            return None
        with faults():
            gm: GameMaster | None = self.hook.shenk_gm(seating=seating)
        if gm is None:
            raise ShenkError(
                f"There is no GM called {quote(seating.gm)}. Try tables, model or human. "
                "One from a plugin's file needs --with FILE.py."
            )
        return gm

    @cached_property
    def _games(self) -> dict[str, Game]:
        games = self.run_skipping_broken(lambda: self.hook.shenk_game(), rules_only=False)
        return {game.name: game for game in reversed(games)}

    def _add(self, plugin: Plugin) -> Plugin:
        """Register a plugin. It may replace a house rule or a file, but no other plugin."""
        other = self.found.get(plugin.name)
        if other and other.origin and not (other.is_rule or isinstance(other.origin, Path)):
            if other.module is plugin.module:
                return other
            raise Illegal(f"An installed plugin is called {plugin.name}. Give yours another name.")
        self.found[plugin.name] = plugin
        if isinstance(plugin.origin, Path):
            self.files[plugin.name] = plugin.origin
        self.broken.pop(plugin.name, None)
        self._clear_caches()
        if "shenk_game" in plugin.hooks and self.games() and plugin.name in self.broken:
            raise self.broken[plugin.name]
        return plugin

    def _clear_caches(self) -> None:
        for cached in ("hook", "_games"):
            vars(self).pop(cached, None)


def manager(plugins: Iterable[Plugin]) -> pluggy.PluginManager:
    """A registry of these plugins, in which whatever a hook returns is checked."""
    registry = pluggy.PluginManager("shenk")
    registry.add_hookspecs(hookspecs)
    for plugin in plugins:
        registry.register(plugin.module, plugin.name)
        for hook in plugin.hooks:
            for one in getattr(registry.hook, hook).get_hookimpls():
                if one.plugin is plugin.module and not (one.wrapper or one.hookwrapper):
                    one.function = _validated(plugin, hook, one.function)
    return registry


def _validated(plugin: Plugin, hook: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: object) -> object:
        result = function(*arguments)
        try:
            validation.check(hook, result)
        except TypeError as error:
            raise plugin.fault(function, f"{hook} returned {error}") from None
        if isinstance(result, Game) and hook == "shenk_game":
            plugin.game = result.name
        return result

    return call


@cache
def _installed() -> Loaded:
    points = entry_points(group="shenk")
    return {plain_name(point.name): _try_loading(loading.from_package, point) for point in points}


@cache
def _load_kept(path: Path, stamp: object) -> Plugin | ShenkError:
    """Load a kept file. `stamp` is part of the cache key, so a changed file is loaded again."""
    return _try_loading(loading.from_file, path)


def _file_stamp(path: Path) -> object:
    return (path.stat().st_mtime_ns, path.stat().st_ino) if path.exists() else None


def _try_loading(load: Callable[[Any], Plugin], origin: object) -> Plugin | ShenkError:
    try:
        return load(origin)
    except ShenkError as error:
        return error
