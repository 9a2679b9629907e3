"""One plugin: loading it from a file or a package, and checking what it declares."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import cached_property
from hashlib import blake2b
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from shenk.core.decoding import decode, read_start
from shenk.core.errors import AUTHORS, Fault, PluginName, ShenkError, described
from shenk.core.events import Rule
from shenk.core.state import Record
from shenk.core.text import clean, listing
from shenk.plugins import hookspecs
from shenk.plugins.hookspecs import RULE_HOOKS

LinePrefix = str | tuple[str, ...]
LARGEST_FILE = 1_000_000
SPECS = {name: spec for name, spec in vars(hookspecs).items() if name.startswith("shenk_")}


def plain_name(text: str) -> str:
    """`Doom_Clock` and `doom-clock` are one plugin."""
    return "-".join(text.lower().replace("_", " ").split())


class Plugin:
    """A module, or any object, with hooks. A house rule may also have `GAMES` and `Options`."""

    def __init__(self, name: str, module: object, origin: Path | EntryPoint | None = None) -> None:
        self.name, self.module, self.origin = name, module, origin
        self.author = PluginName(name)  # until its hooks tell whether it is a rule
        self.hooks = dict(self._find_hooks())
        self.changes_play = any(hook in RULE_HOOKS for hook in self.hooks)
        self.is_rule = self.changes_play and "shenk_game" not in self.hooks
        self.author = PluginName(name, self.is_rule)
        if isinstance(module, ModuleType):
            AUTHORS[module.__name__] = self.author
        elif isinstance(origin, EntryPoint):
            AUTHORS[origin.module] = self.author
        self.game = ""  # the game that it supplies, set when `shenk_game` is called
        self.games = self._declared_games() if self.is_rule else []
        self.options = self._declared_options() if self.is_rule else None
        self.records = self._declared_records() if self.is_rule else []

    @property
    def about(self) -> str:
        """The first paragraph of its docstring."""
        return " ".join(clean(self.module.__doc__ or "").strip().split("\n\n")[0].split())

    @cached_property
    def rule(self) -> Rule:
        return Rule(self.name, "house rule", self.about or "Its file does not say what it does.")

    @property
    def source(self) -> str:
        if isinstance(point := self.origin, EntryPoint) and point.dist:
            return f"{point.value}, in the package {point.dist.name} {point.dist.version}"
        return self.file

    @cached_property
    def file(self) -> str:
        kind = self.module if isinstance(self.module, ModuleType) else type(self.module)
        return str(
            getattr(kind, "__file__", None) or getattr(inspect.getmodule(kind), "__file__", "")
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash of its file, to detect changes. Encoding and line endings do not affect it."""
        with suppress(ShenkError):
            lines = read_text(Path(self.file)).strip().splitlines()
            return blake2b("\n".join(lines).encode(), digest_size=6).hexdigest()
        return ""

    def suits(self, game: str) -> bool:
        return not self.games or game in self.games

    def fault(self, where: Callable[..., Any] | LinePrefix, what: str) -> Fault:
        """A fault in one of its functions, or at the first line that starts with some text."""
        if code := getattr(inspect.unwrap(where) if callable(where) else None, "__code__", None):
            line = _line_of(code.co_filename, "def ", code.co_firstlineno)  # skips decorators
            return self.author.fault(code.co_filename, line, what)
        line = 1 if callable(where) else _line_of(self.file, where)
        return self.author.fault(self.file, line, what)

    def _find_hooks(self) -> Iterator[tuple[str, Callable[..., Any]]]:
        for name in dir(self.module):
            function = getattr(self.module, name, None)
            if not inspect.isroutine(function):
                continue
            if (marks := getattr(function, "shenk_impl", None)) is None:
                is_file = isinstance(self.origin, Path)
                if name in RULE_HOOKS or (name.startswith("shenk_") and is_file):
                    raise self.fault(function, f"{name} needs @hookimpl on the line above it")
                continue
            hook = marks.get("specname") or name
            if hook in SPECS:
                self._check_hook(
                    hook, function, wraps=marks.get("wrapper") or marks.get("hookwrapper")
                )
                yield hook, function
            elif not marks.get("optionalhook"):
                near = get_close_matches(hook, SPECS, n=1, cutoff=0.7)
                guess = f"Did you mean {near[0]}?" if near else f"They are {listing(SPECS)}"
                raise self.fault(function, f"{hook} is not a hook. {guess}")

    def _check_hook(self, hook: str, function: Callable[..., Any], *, wraps: bool) -> None:
        offered = list(inspect.signature(SPECS[hook]).parameters)
        for name, one in inspect.signature(function).parameters.items():
            needed = one.default is one.empty and one.kind <= one.POSITIONAL_OR_KEYWORD
            if needed and name not in offered:
                has = f"It may take {listing(offered)}" if offered else "It takes none"
                raise self.fault(function, f"{hook} has no argument called {name}. {has}")
        if wraps and hook in RULE_HOOKS:
            raise self.fault(function, f"{hook} cannot be a wrapper")

    def _declared_games(self) -> list[str]:
        games = getattr(self.module, "GAMES", [])
        games = [games] if isinstance(games, str) else games
        if not (isinstance(games, list | tuple | set) and all(isinstance(g, str) for g in games)):
            raise self.fault("GAMES", 'GAMES must be a list of names, such as ["rats"]')
        return sorted(map(str.lower, games))

    def _declared_records(self) -> list[type[Record]]:
        """The `Record` types that it defines. Each but a base class needs a collection."""
        own = [
            kind
            for kind in vars(self.module).values()
            if isinstance(kind, type) and issubclass(kind, Record) and self._defines(kind)
        ]
        for kind in own:
            self._check_typed(kind)
            if not (isinstance(getattr(kind, "collection", None), str) or kind.__subclasses__()):
                example = f'collection = "{kind.__name__.lower()}"'
                raise self.fault(
                    f"class {kind.__name__}", f"{kind.__name__} needs a line {example}"
                )
        return [kind for kind in own if isinstance(vars(kind).get("collection"), str)]

    def _check_typed(self, kind: type[Record]) -> None:
        """Refuse an attribute with no annotation: it is not a field, and would never be saved."""
        meant = {"collection", *vars(kind).get("__annotations__", ())}
        for name, value in vars(kind).items():
            plain = isinstance(value, int | float | str | list | dict | set | None)
            if plain and name.islower() and not name.startswith("_") and name not in meant:
                example = f"{name}: {'str | None' if value is None else type(value).__name__} = …"
                raise self.fault((f"{name} =", f"{name}="), f"{name} needs a type: {example}")

    def _defines(self, kind: object) -> bool:
        """Whether the plugin defines this class itself, rather than importing it from a game."""
        own = getattr(self.module, "__name__", None) or type(self.module).__module__
        return getattr(kind, "__module__", own).split(".")[0] == own.split(".")[0]

    def _declared_options(self) -> type[Record] | None:
        kind = getattr(self.module, "Options", None)
        if kind is None or not self._defines(kind):
            return None
        if not (isinstance(kind, type) and issubclass(kind, Record)):
            raise self.fault("class Options", "Options must be a subclass of Record")
        name = getattr(kind, "collection", None)
        if not isinstance(name, str) or name == "options":
            example = f'collection = "{self.name}"'
            raise self.fault("class Options", f"Options needs a name of its own: {example}")
        try:
            msgspec.convert(msgspec.to_builtins(kind()), kind)
        except (TypeError, ValueError, NameError) as error:
            what = f"each option needs a default that suits its type. {error}"
            raise self.fault("class Options", what) from None
        return kind


def from_package(point: EntryPoint) -> Plugin:
    name = plain_name(point.name)
    with _reporting_import_errors(name, point.module):
        module = point.load()
    return Plugin(name, module, point)


def from_file(path: Path) -> Plugin:
    """Run a file as a module of its own. Nothing beside it becomes importable."""
    name, source = plain_name(path.stem), read_text(path)
    module = ModuleType(f"shenk_plugin_{name.replace('.', '-')}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module  # where dataclasses and msgspec look names up
    with _reporting_import_errors(name, module.__name__, module.__file__):
        exec(compile(source, module.__file__, "exec"), vars(module))
    plugin = Plugin(name, module, path.absolute())
    if not plugin.hooks:
        raise plugin.fault("def ", "it has no hooks, which are functions marked @hookimpl")
    return plugin


def read_text(path: Path) -> str:
    data = read_start(path, LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise ShenkError(f"{path} is over the limit of {LARGEST_FILE:,} bytes.")
    if (text := decode(data)) is None:
        raise ShenkError(f"{path} is not text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def _reporting_import_errors(name: str, module: str, file: str = "") -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        lines: list[tuple[str, int | None]] = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__", "").split(".")[0] == module.split(".")[0]
        ]
        what = described(error)
        if isinstance(error, SyntaxError) and error.filename and error.filename != "<string>":
            lines, what = [(error.filename, error.lineno)], f"{type(error).__name__}: {error.msg}"
        raise PluginName(name).fault(*(lines or [(file or module, 1)])[-1], what) from None


def _line_of(file: str, start: LinePrefix, first: int = 1) -> int:
    with suppress(ShenkError):
        lines = read_text(Path(file)).split("\n")
        found = (n for n, line in enumerate(lines, 1) if line.lstrip().startswith(start))
        return next((n for n in found if n >= first), first)
    return first
