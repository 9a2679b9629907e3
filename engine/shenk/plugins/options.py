"""Options and house rules: what there is to set, and the patch that sets it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from shenk.core import game_files
from shenk.core.errors import Illegal, faults
from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.game_files import FileKind
from shenk.core.paths import typed_path
from shenk.core.rerolls import Luck
from shenk.core.state import Patch, Record, State, World, diff
from shenk.core.text import fold, listing, quote
from shenk.plugins.house_rules import InForce
from shenk.plugins.loading import Plugin, plain_name, read_text
from shenk.plugins.registry import Plugins

USUAL = "usual"
_SWITCHES = {"on": "true", "yes": "true", "off": "false", "no": "false"}


class Option(NamedTuple):
    """One setting: a field of the game's or a rule's options, or a dial if `record` is None."""

    key: str
    kind: Any
    value: object
    record: type[Record] | None = None

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    @property
    def help(self) -> str:
        return str(self._schema.get("description", ""))

    @property
    def allowed(self) -> str:
        match self._schema:
            case {"enum": names}:
                return listing(map(str, names), "or")
            case {"type": "boolean"}:
                return "on or off"
            case {"type": "integer" | "number" as kind} as schema:
                least, most = schema.get("minimum"), schema.get("maximum")
                span = "" if least is None else f" from {least}"
                span += "" if most is None else f" to {most}"
                return f"a whole number{span}" if kind == "integer" else f"a number{span}"
            case schema:
                return "text" if schema.get("type") == "string" else f"of type {schema.get('type')}"

    @property
    def _schema(self) -> dict[str, Any]:
        return msgspec.json.schema(self.kind)

    def read(self, given: object) -> object:
        """Parse a value that was typed or read from a TOML file."""
        word = fold(str(given))
        if not self.record and word in (USUAL, "default", "none"):
            return None
        for form in (given, _SWITCHES.get(word, word)):
            try:
                value = msgspec.to_builtins(msgspec.convert(form, self.kind, strict=False))
            except msgspec.ValidationError:
                continue
            if not isinstance(value, float) or abs(value) < float("inf"):
                return value
        raise Illegal(f"{self.key} cannot be {quote(str(given))}. It is {self.allowed}.")


def spelt(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return USUAL if value is None else str(value)


def options_of(game: Game, rules: Iterable[Plugin], state: State) -> list[Option]:
    return [
        *fields_of(game.options, state),
        *dials_of(game, state),
        *fields_of(Luck, state),
        *(one for rule in rules for one in fields_of(rule.options, state, f"{rule.name}.")),
    ]


def dials_of(game: Game, state: State) -> Iterator[Option]:
    for dial in game.dials:
        meta = msgspec.Meta(ge=dial.least, le=dial.most, description=dial.help)
        yield Option(
            dial.name, Annotated[int, meta], InForce.of(state).dials.get(dial.name, dial.usual)
        )


def fields_of(kind: type[Record] | None, state: State, prefix: str = "") -> Iterator[Option]:
    if kind:
        values = _raw_values(kind, state)
        for one in msgspec.structs.fields(kind):
            if one.name != "id":
                yield Option(prefix + one.name, one.type, values.get(one.name), kind)


@dataclass
class Amendment:
    """Rules to turn on or off, and options to set."""

    on: list[Plugin] = field(default_factory=list)
    off: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)

    @classmethod
    def read(
        cls, plugins: Plugins, rules: Iterable[object], settings: Iterable[str] = ()
    ) -> "Amendment":
        """Build from `--with` (names, Python files and TOML files) and `--set` arguments."""
        wanted = cls()
        for given in rules:
            if isinstance(given, str | Path) and str(given).lower().endswith(".toml"):
                wanted._read_toml(plugins, Path(os.path.expanduser(given)))  # noqa: PTH111
            else:
                wanted.on.append(plugins.take(given))
        for setting in settings:
            key, equals, value = setting.partition("=")
            if not equals:
                is_toml = setting.lower().endswith(".toml")
                hint = " A TOML file goes after --with." if is_toml else ""
                raise Illegal(f"--set takes KEY=VALUE, and {quote(setting)} has no =.{hint}")
            wanted.settings[key] = value.strip()
        files: dict[str, Path] = {}
        for one in wanted.on:
            if isinstance(path := one.origin, Path) and files.setdefault(one.name, path) != path:
                raise Illegal(f"{files[one.name]} and {path} have one name. Rename one of them.")
        wanted.on = list({one.name: one for one in wanted.on if one.is_rule}.values())
        return wanted

    def patch(self, game: Game, rules: Sequence[Plugin], state: State) -> tuple[Patch, list[str]]:
        """The patch for a state where `rules` are on, and a description of each change.

        Every option is written out, so that a later change of default alters no campaign.
        """
        in_force, patch, told = InForce.of(state), Patch(), []
        for rule in self.on:
            if not rule.suits(game.name):
                raise Illegal(f"{rule.name} is a rule for {listing(rule.games)}, not {game.name}.")
            if rule.name not in in_force.rules:
                in_force.rules[rule.name] = rule.fingerprint
                told.append(f"{rule.name} is on")
                if rule.options:
                    patch.append(_patch_step(rule.options, _raw_values(rule.options, state)))
        for name in self.off:
            del in_force.rules[name]
            told.append(f"{name} is off")
        options = options_of(game, {one.name: one for one in (*rules, *self.on)}.values(), state)
        records: dict[type[Record], dict[str, Any]] = {}
        settings, world = dict(self.settings), World(state)
        for kind in game.files:
            for key in [key for key in settings if plain_name(key) == kind.name]:
                is_option = any(one.key == kind.name for one in options)
                if not (is_option and kind.path(str(settings[key])) in kind.built_in):
                    if state and kind.name in game.settled:
                        raise Illegal(f"{key} is set when a campaign starts, and cannot change.")
                    told.append(f"{kind.name} is {load_file(world, kind, str(settings.pop(key)))}")
        patch += diff(world)
        for key, given in settings.items():
            option = find(key, options, game)
            if (value := option.read(given)) == option.value:
                continue
            if state and option.key in game.settled:
                raise Illegal(f"{option.key} is set when a campaign starts, and cannot change.")
            told.append(f"{option.key} is {spelt(value)}")
            if option.record:
                records.setdefault(option.record, {})[option.name] = value
            elif isinstance(value, int):
                in_force.dials[option.key] = value
            else:
                in_force.dials.pop(option.key, None)
        for record, fields in records.items():
            _validate(record, _raw_values(record, state) | fields)
            patch.append(_patch_step(record, fields))
        if in_force != InForce.of(state):
            patch.append(_patch_step(InForce, msgspec.to_builtins(in_force)))
        return patch, told

    def _read_toml(self, plugins: Plugins, path: Path) -> None:
        import tomllib  # slow to import, and seldom needed

        try:
            fields = tomllib.loads(read_text(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise Illegal(f"{path} cannot be read as TOML: {error}.") from None
        names = fields.pop("with", [])
        for name in map(str, names if isinstance(names, list) else [names]):
            if name.lower().endswith(".py"):  # a file of numbers must be safe to take from anybody
                raise Illegal(
                    f"{path} may name rules, but not files. Give {quote(name)} with --with."
                )
            self.on.append(plugins.take(name))
        for key, value in fields.items():
            if isinstance(value, dict):
                self.settings |= {f"{key}.{name}": one for name, one in value.items()}
            else:
                self.settings[key] = value


def load_file(world: World, kind: FileKind, given: str) -> str:
    """Load a file, or a built-in one by its name, into the world. Returns its description."""
    path = kind.path(typed_path(given))
    if kind.built_in and not os.path.lexists(path):
        hint = f"It is a file, or {listing((one.stem for one in kind.built_in), 'or')}."
        hint = f"Did you mean {path}.md?" if os.path.lexists(f"{path}.md") else hint
        raise Illegal(f"There is no {kind.name} {quote(given)}. {hint}")
    with faults():
        return kind.load(world, game_files.read(path))


def amended(told: list[str]) -> Event:
    """What the journal says of a change to the rules."""
    return Event("house", f"House rules: {listing(told)}.")


def revisions(rules: Sequence[Plugin], state: State) -> tuple[Patch, list[str]]:
    """A patch that updates the fingerprints of changed rules, and a notice for each."""
    in_force, told = InForce.of(state), []
    for rule in rules:
        if in_force.rules[rule.name] != rule.fingerprint:
            in_force.rules[rule.name] = rule.fingerprint
            pairs = zip(fields_of(rule.options, state), fields_of(rule.options, {}), strict=True)
            own = [f"{one.key}={spelt(one.value)}" for one, usual in pairs if one != usual]
            told.append(
                f"The house rule {rule.name} has changed. It applies as it now is, from here on."
                + (f" This campaign keeps {listing(own)}; /rules sets that." if own else "")
            )
    return [_patch_step(InForce, {"rules": in_force.rules})] if told else [], told


def find(key: str, options: Sequence[Option], game: Game) -> Option:
    """Find an option by its whole key, or by its name alone if that is unambiguous."""
    wanted = plain_name(key).removeprefix(f"{game.name}.").removeprefix("options.")
    found = [one for one in options if plain_name(one.key) == wanted]
    found = found or [one for one in options if plain_name(one.name) == wanted]
    if len(found) > 1:
        raise Illegal(f"{quote(key)} could mean {listing((one.key for one in found), 'or')}.")
    if not found:
        keys = list(dict.fromkeys([*(one.key for one in options), *(k.name for k in game.files)]))
        near = get_close_matches(key[:80], keys, n=1, cutoff=0.8)
        hint = f"Did you mean {near[0]}?" if near else f"It has {listing(keys) or 'none'}."
        if "." in wanted and not near:
            hint = f"A house rule has options only while it is on. {hint}"
        raise Illegal(f"{game.title} has no option {quote(key)}. {hint}")
    return found[0]


def defaults_patch(kind: type[Record]) -> Patch:
    return [_patch_step(kind, _raw_values(kind, {}))]


def _validate(kind: type[Record], fields: dict[str, Any]) -> None:
    """Validate a whole record, since its options may constrain each other."""
    try:
        msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise Illegal(f"Those options will not do: {error}.") from None


def _raw_values(kind: type[Record], state: State) -> dict[str, Any]:
    """Saved values over the defaults. Not validated, so that an invalid one can be corrected."""
    defaults = {
        one.name: one.default if one.default_factory is msgspec.NODEFAULT else one.default_factory()
        for one in msgspec.structs.fields(kind)
        if not one.required
    }
    saved = state.get(kind.collection, {}).get(kind.collection, {})
    return {**msgspec.to_builtins(defaults), "id": kind.collection, **saved}


def _patch_step(kind: type[Record], fields: dict[str, Any]) -> tuple[str, str, dict[str, Any]]:
    return kind.collection, kind.collection, fields
