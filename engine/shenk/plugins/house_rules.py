"""The house rules in force in one campaign, and the game as they amend it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import pluggy

from shenk.core import refereeing
from shenk.core.decisions import Decision
from shenk.core.dice import Pool, Roll
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event, Rule
from shenk.core.game import ANY_GAME, Game, View
from shenk.core.house import Cite, Dial, Drafter, House, unsaid
from shenk.core.moves import Move
from shenk.core.state import Record, State, World, apply, watching
from shenk.core.table import Row, Table
from shenk.plugins.hookspecs import RULE_HOOKS
from shenk.plugins.loading import Plugin
from shenk.plugins.migrating import migrated, version
from shenk.plugins.registry import Plugins, manager
from shenk.saves.history import History

T = TypeVar("T")


class InForce(Record):
    """The rules that are on, in order and with their fingerprints, and the dials that are fixed."""

    collection = "_house"
    rules: dict[str, str] = {}
    dials: dict[str, int] = {}

    @classmethod
    def of(cls, state: State) -> "InForce":
        return World(state).find(cls, cls.collection) or cls(id=cls.collection)


class HouseRules(House):
    """Calls the hooks of a campaign's rules. A missing rule is skipped, and its state is kept."""

    def __init__(self, plugins: Plugins, game: Game, state: State) -> None:
        self.in_force = InForce.of(state)
        self._made_from = dict(plugins.found), dict(state.get(InForce.collection, {}))
        found = (plugins.found.get(name) for name in self.in_force.rules)
        self.rules = [one for one in found if one and one.is_rule and one.suits(game.name)]
        own = self.maker = plugins.maker(game.name)
        others = [one for one in plugins.found.values() if not one.changes_play or one is own]
        # pluggy calls the last that was registered first.
        self.hook = manager([*others, *reversed(self.rules)]).hook
        _check_collections(self.rules, own)
        self._plugins = {one.name: one for one in (*others, *self.rules)}
        self._calls = {name: getattr(self.hook, name).get_hookimpls()[::-1] for name in RULE_HOOKS}
        self.replacers: list[str] = []  # the rules that have replaced one of the game's moves
        amended = self._apply_amendments(game)
        self.game = amended.plus(moves=refereeing.moves(amended))

    @property
    def moves(self) -> Sequence[Move]:
        return self.game.moves

    @property
    def drafts(self) -> Mapping[str, Drafter]:
        return self.game.drafts

    def holds(self, plugins: Plugins, state: State) -> bool:
        """Whether this is still up to date with the plugins and the rules turned on in `state`."""
        return self._made_from == (plugins.found, state.get(InForce.collection, {}))

    def world(self, state: State) -> World:
        return World(state, self)

    def using(self, hook: str) -> list[str]:
        return [one.plugin_name for one in self._calls[hook]]

    def pool(self, world: World, pool: Pool, cite: Cite = unsaid) -> Pool:
        for one in self._calls["shenk_pool"] if pool.count else ():
            if (new := self._query("shenk_pool", one, world, pool=pool)) not in (None, pool):
                self._cite(cite, one, _describe_change(pool.name, pool, new))
                pool = replace(new, name=new.name or pool.name, who=new.who or pool.who)
        return pool

    def dial(self, world: World, dial: Dial, value: int, who: str, cite: Cite = unsaid) -> int:
        if (fixed := self.in_force.dials.get(dial.name, value)) != value:
            cite(Rule(dial.name, "house rule", f"{dial.help} is fixed at {fixed}."), "")
            value = fixed
        for one in self._calls["shenk_dial"]:
            new = self._query("shenk_dial", one, world, name=dial.name, value=value, who=who)
            if new is not None and (new := max(dial.least, min(dial.most, new))) != value:
                self._cite(cite, one, f"{dial.help}: {value} became {new}")
                value = new
        return value

    def roll(self, table: Table, pool: Pool, roll: Roll) -> Roll:
        for one in self._calls["shenk_roll"] if roll.faces else ():
            # A rule's own reroll stands only if the rule returns it.
            results, self._calls["shenk_result"] = self._calls["shenk_result"], []
            try:
                new = self._invoke("shenk_roll", one, table, pool=pool, roll=roll)
            finally:
                self._calls["shenk_result"] = results
            if new not in (None, roll):
                self._cite(table.cite, one, _describe_change(pool.name, roll, new))
                roll = new
        return roll

    def result(self, table: Table, pool: Pool, roll: Roll) -> None:
        for one in self._calls["shenk_result"] if roll.faces else ():
            self._invoke("shenk_result", one, table, pool=pool, roll=roll)

    def decision(self, table: Table, decision: Decision[T]) -> Decision[T]:
        for one in self._calls["shenk_decision"]:
            new = self._invoke("shenk_decision", one, table, decision=decision)
            if new not in (None, decision):
                if new.kind != decision.kind:
                    what = f"shenk_decision returned a {new.kind} in place of a {decision.kind}"
                    raise self._plugins[one.plugin_name].fault(one.function, what)
                self._cite(unsaid if new.kind == "turn" else table.cite, one, "")
                decision = new
        return decision

    def scene(self, table: Table, who: str) -> None:
        for one in self._calls["shenk_scene"]:
            self._invoke("shenk_scene", one, table, who=who)

    def after(self, table: Table, move: str) -> None:
        for one in self._calls["shenk_after"]:
            self._invoke("shenk_after", one, table, move=move)

    def expect(self, move: str) -> None:
        self.game.move(move)

    def draw(self, table: Table, name: str, slots: Mapping[str, str], scope: str) -> Row:
        row: Row | None = self.hook.shenk_draw(
            game=self.game, table=table, name=name, slots=slots, scope=scope
        )
        if row is None:
            raise ShenkError(f"There is no table called {name[:200]}. /tables adds your own.")
        return row

    def _call(self, hook: str, one: pluggy.HookImpl, **arguments: object) -> Any:
        """Call one rule's hook, disabling that hook meanwhile so that a reroll cannot recurse."""
        calls, self._calls[hook] = self._calls[hook], []
        try:
            with faults():
                return one.function(*(arguments[name] for name in one.argnames))
        finally:
            self._calls[hook] = calls

    def _query(self, hook: str, one: pluggy.HookImpl, world: World, **arguments: object) -> Any:
        """Call a hook that may only read the world, and fault it if it changes anything."""
        plugin = self._plugins[one.plugin_name]
        with _tracked(plugin, one.function, world) as changed:
            result = self._call(hook, one, world=world, **arguments)
        if changed:
            what = f"{hook} changed {changed[0]}, and it may only read, since previews call it too"
            raise plugin.fault(one.function, f"{what}. Use shenk_roll or shenk_after for that")
        return result

    def _invoke(self, hook: str, one: pluggy.HookImpl, table: Table, **arguments: object) -> Any:
        """Call a hook that may change the table, and cite its rule if it does."""
        with _citing(self._plugins[one.plugin_name], one.function, table):
            return self._call(hook, one, table=table, **arguments)

    def _cite(self, cite: Cite, one: pluggy.HookImpl, change: str) -> None:
        if (plugin := self._plugins[one.plugin_name]).is_rule:
            cite(plugin.rule, change)

    def _apply_amendments(self, game: Game) -> Game:
        for one in self._calls["shenk_amend"]:
            plugin, new = self._plugins[one.plugin_name], self._call("shenk_amend", one, game=game)
            if new is not None:
                game = self._with_cited_moves(plugin, game, new) if plugin.is_rule else new
        if not self._calls["shenk_sheet"]:
            return game
        own = next((view for view in game.views if view.name == "sheet"), _NO_SHEET)
        return game.plus(views=[replace(own, show=partial(self._sheet_with_rules, own))])

    def _with_cited_moves(self, plugin: Plugin, old: Game, new: Game) -> Game:
        """Wrap the moves that a rule adds or replaces, so that `/why` cites it as for its hooks."""
        plays = {move.name: move.play for move in old.moves}
        own = [move for move in new.moves if plays.get(move.name) is not move.play]
        if any(move.name in plays for move in own):
            self.replacers.append(plugin.name)
        moves = [replace(move, play=partial(_play_and_cite, plugin, move)) for move in own]
        return replace(new, name=old.name, options=old.options).plus(moves=moves)

    def _sheet_with_rules(self, own: View, world: World, text: str) -> list[Event]:
        added = (self._query("shenk_sheet", one, world) for one in self._calls["shenk_sheet"])
        rows = [list(map(str, row)) for some in added for row in some or () if row]
        return [*own.show(world, text), *([Event("view", "House rules", rows)] if rows else [])]


def house_of(history: History, plugins: Plugins) -> HouseRules:
    """A campaign's current rules. If its game is missing, a stand-in lets it be viewed only."""
    header = history.log.header
    if not (game := plugins.games().get(header.game)):
        absent = f"the game {header.game} is not installed"
        game = replace(ANY_GAME, name=header.game, title=header.game, status=lambda world: absent)
        return HouseRules(plugins, game, {})
    if (saved := version(history)) > game.version:
        raise ShenkError(
            f"This campaign is from version {saved} of {game.title}, and version {game.version} "
            "is installed. Upgrade to open it."
        )
    return HouseRules(plugins, game, history.state)


def house_for_reading(history: History, plugins: Plugins) -> HouseRules:
    """The rules of a campaign that is not being played. Its state is migrated in memory."""
    house = house_of(history, plugins)
    apply(history.state, migrated(history, house.game).patch)
    return house


def absences(house: HouseRules, plugins: Plugins) -> Iterator[str]:
    """A notice for each rule that is turned on, but missing or broken."""
    for name in house.in_force.rules:
        if name in plugins.broken:
            yield f"{plugins.broken[name]} Play goes on without it, and its state is kept."
        elif all(name != rule.name for rule in house.rules):
            yield (
                f"The house rule {name} is missing. Play goes on without it, and its state is "
                "kept. Give its file again with `shenk play --with FILE.py`, keep it with "
                f"`shenk plugin add FILE.py`, or be done with it: /rules off {name}"
            )


def record_types(maker: Plugin | None) -> dict[str, type[Record]]:
    """The `Record` types of the engine and of a game's plugin, by collection."""
    packages = {"shenk", getattr(maker and maker.module, "__name__", "").split(".")[0]}
    kinds = Record.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
    own = (kind for kind in kinds if kind.__module__.split(".")[0] in packages)
    return {getattr(kind, "collection", ""): kind for kind in own}


def _check_collections(rules: Sequence[Plugin], maker: Plugin | None) -> None:
    taken = record_types(maker) if rules else {}
    for rule in rules:
        for kind in rule.records:
            if (other := taken.setdefault(kind.collection, kind)) is not kind:
                what = f'the collection "{kind.collection}" is taken by {other.__name__}'
                raise rule.fault(f"class {kind.__name__}", f"{what}. Choose another name")


def _describe_change(name: str, old: Pool | Roll, new: Pool | Roll) -> str:
    change = f"{old} became {new}" if str(new) != str(old) else "what the faces mean was changed"
    return f"{name.title() or 'Dice'}: {change}"


def _play_and_cite(plugin: Plugin, move: Move, table: Table, text: str) -> None:
    with _citing(plugin, move.play, table), faults():
        move.play(table, text)


@contextmanager
def _citing(plugin: Plugin, function: Callable[..., Any], table: Table) -> Iterator[None]:
    """Have `/why` cite a rule if it shows or changes anything inside the block."""
    said = table.said
    with _tracked(plugin, function, table) as changed:
        yield
    if plugin.is_rule and (changed or table.said != said):
        table.cite(plugin.rule)


@contextmanager
def _tracked(plugin: Plugin, function: Callable[..., Any], world: World) -> Iterator[list[str]]:
    try:
        with watching(world) as changed:
            yield changed
    except TypeError as error:  # the rule's own errors are faults by now
        raise plugin.fault(function, f"it left something that cannot be saved. {error}") from None


_NO_SHEET = View("sheet", lambda world, text: [], "The sheet")
