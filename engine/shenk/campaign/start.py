"""Starting a campaign: its options, and the first lines of its log."""

from collections.abc import Mapping

import msgspec

from shenk.campaign.log import FORMAT, Entry, Header, Log
from shenk.core.errors import ShenkError
from shenk.core.game import BEGIN, Game
from shenk.core.state import Record, World, diff
from shenk.core.table import Due, Flow
from shenk.core.text import fold, listing, quote

_SWITCHES = {"on": "true", "yes": "true", "off": "false", "no": "false"}


def new_log(game: Game, seed: int, settings: Mapping[str, str], *, quick: bool) -> Log:
    """Every option is written out, so that a later change of default alters no campaign."""
    world = World({})
    world.add(_options(game, settings))
    world.one(Flow).due.append(Due(BEGIN, "quick" if quick else ""))
    header = Header(FORMAT, game.name, seed, {game.name: game.version})
    return Log(header, [Entry(1, 0, patch=diff(world))])


def _options(game: Game, settings: Mapping[str, str]) -> Record:
    kinds = {f.name: f.type for f in msgspec.structs.fields(game.options) if f.name != "id"}
    values = {}
    for typed, text in settings.items():
        name, word = fold(typed).replace("-", "_"), fold(text)
        if name not in kinds:
            raise ShenkError(f"{game.title} has no option {quote(typed)}. It has {listing(kinds)}.")
        try:
            values[name] = msgspec.convert(_SWITCHES.get(word, word), kinds[name], strict=False)
        except msgspec.ValidationError:
            raise ShenkError(f"{name} cannot be {quote(text)}. {_allowed(kinds[name])}") from None
    return game.options(id=game.options.collection, **values)


def _allowed(kind: type) -> str:
    match msgspec.json.schema(kind):
        case {"enum": names}:
            return f"It is {listing(map(str, names), 'or')}."
        case {"minimum": least, "maximum": most}:
            return f"It is a whole number from {least} to {most}."
        case {"type": "boolean"}:
            return "It is on or off."
        case schema:
            return f"Its type is {schema.get('type')}."
