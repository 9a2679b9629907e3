"""A campaign written out: as Markdown, as JSON, or by a plugin."""

import json
import re
from collections.abc import Iterator

import msgspec

from shenk.campaign.history import History
from shenk.campaign.house import house_of
from shenk.campaign.plugins import Plugins
from shenk.core.chronicle import Chronicle
from shenk.core.errors import ShenkError, faults
from shenk.core.events import PROSE, Event
from shenk.core.text import clean, quote
from shenk.journal.recap import summary

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$%=&^{}]|^[-+]|(?<=\d)[.)](?=\s|$)|:(?=//|\w+:)|(?<=www)\.|@")


def exported(name: str, history: History, plugins: Plugins, format: str) -> str | bytes:
    """It needs only the file, so a campaign whose game or rules are gone still exports."""
    house = plugins.sparing(lambda: house_of(history, plugins))
    events = history.shown()
    if format == "json":
        return json.dumps({**summary(history), "events": msgspec.to_builtins(events)}) + "\n"
    world = house.world(history.state)
    chronicle = Chronicle(name=name, game=house.game, world=world, events=events)
    if format in ("md", "markdown"):
        return "\n\n".join(_markdown(chronicle)) + "\n"
    with faults():
        made: str | bytes | None = plugins.hook.shenk_export(format=format, chronicle=chronicle)
    if made is None:
        raise ShenkError(f"There is no format called {quote(format)}. Try md or json.")
    return made


def _markdown(chronicle: Chronicle) -> Iterator[str]:
    """The story is plain paragraphs, and all else is quoted."""
    yield f"# {' '.join(_lines(f'{chronicle.game.title}: {chronicle.name}'))}"
    for event in chronicle.events:
        if event.kind == "heading":
            yield f"## {' '.join(_lines(event.text))}"
        elif event.kind in (*PROSE, "player"):
            yield from _lines(event.text)
        elif event.kind not in ("shenk", "rule") and str(event):
            yield "  \n".join(f"> {line}" for line in _quoted(event))


def _quoted(event: Event) -> list[str]:
    return _lines("\n".join([event.text, *(" · ".join(filter(None, row)) for row in event.rows)]))


def _lines(text: str) -> list[str]:
    """Whatever was written stays text."""
    lines = filter(None, map(str.strip, clean(text).splitlines()))
    return [_MARKUP.sub(r"\\\g<0>", line) for line in lines]
