"""A campaign written out, in one of shenk's formats or in a plugin's."""

import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import msgspec

from shenk.core.chronicle import Chronicle
from shenk.core.decisions import GM
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.text import quote
from shenk.journal.lonelog import lonelog
from shenk.journal.markdown import markdown
from shenk.journal.page import page
from shenk.journal.previously import Previously
from shenk.journal.readable import ReadableStory
from shenk.journal.recap import summary
from shenk.plugins.house_rules import house_of
from shenk.plugins.registry import Plugins
from shenk.saves import log
from shenk.saves.history import History
from shenk.saves.reader import reporting

SUFFIXES = {"lonelog": ".lonelog.md", "html": ".html", "json": ".json", "md": ".md"}
_FORMATS = {
    **{suffix: one for one, suffix in SUFFIXES.items()},
    ".htm": "html",
    **{f".{one}": one for one in ("pdf", "docx", "epub")},  # a plugin's, if any
}


def format_for(path: Path) -> str:
    name = path.name.lower()
    return next((one for suffix, one in _FORMATS.items() if name.endswith(suffix)), "md")


def suffix_for(format: str) -> str:
    return SUFFIXES.get(format, f".{format}")


def exported(
    name: str,
    history: History,
    plugins: Plugins,
    format: str,
    pending: Sequence[Event] = (),
    *,
    mechanics: bool = False,
    secrets: bool = False,
    recap: bool = False,
) -> str | bytes:
    """Export a campaign. Only its file is needed, so this works if its game or rules are gone."""
    house = plugins.run_skipping_broken(lambda: house_of(history, plugins))
    if recap and (secrets or format not in ("md", "markdown", "html")):
        raise ShenkError("A recap is md or html, and has no secrets.")
    if format not in ("md", "markdown", "json") and not recap:  # a plugin's writer comes first
        with faults():
            world, events = house.world(history.state), history.shown(pending)
            chronicle = Chronicle(name=name, game=house.game, world=world, events=events)
            made: str | bytes | None = plugins.hook.shenk_export(format=format, chronicle=chronicle)
        if made is not None:
            return made
    writers: dict[str, Callable[[ReadableStory], str]] = {
        **dict.fromkeys(("md", "markdown"), partial(markdown, mechanics=mechanics)),
        "html": partial(page, mechanics=mechanics),
        "lonelog": lonelog,
        "json": partial(_json, history, pending),
    }
    if not (writer := writers.get(format)):
        raise ShenkError(
            f"There is no format called {quote(format)}. Try md, html, lonelog or json."
        )
    kind = Previously if recap else ReadableStory
    return plugins.run_skipping_broken(
        lambda: writer(kind(name, house_of(history, plugins), history, pending, secrets=secrets))
    )


def game_file(history: History, plugins: Plugins, kind: str, name: str, *, secrets: bool) -> str:
    """A character, a case or the like, as a file that another campaign can be given."""
    house = plugins.run_skipping_broken(lambda: house_of(history, plugins))
    if not (save := house.game.file_kind(kind).save):
        raise ShenkError(f"{house.game.title} cannot save a {kind}.")
    with faults():
        return save(house.world(history.state), name, secrets).rstrip() + "\n"


def write(path: Path, made: str | bytes, *, force: bool = False) -> None:
    """Write a file atomically, so that a full disk spoils no earlier export and leaves no stub."""
    data = made if isinstance(made, bytes) else made.encode("utf-8", "replace")
    with reporting("write", path):
        if path.is_file() and log.looks_like_one(path):
            raise ShenkError(f"{path} is a campaign, and is not to be written over.")
        if path.is_file() and not force:
            raise ShenkError(f"{path} is there already. Choose another name, or give --force.")
        is_device = path.exists() and not path.is_file()
        if is_device or not os.access((real := Path(os.path.realpath(path))).parent, os.W_OK):
            path.write_bytes(data)
            return
        unfinished = real.with_name(f".export-{os.getpid()}")
        try:
            unfinished.write_bytes(data)
            if real.exists():
                unfinished.chmod(real.stat().st_mode)
            unfinished.replace(real)
        finally:
            unfinished.unlink(missing_ok=True)


def _json(history: History, pending: Sequence[Event], story: ReadableStory) -> str:
    """The JSON export. `answers` omits the GM's, which are among the events, as edited."""
    answers = (one for one in map(history.line, history.branch) if one.key and one.seat != GM)
    whole = {
        **summary(history),
        "name": story.name,
        "events": list(map(story.safety.screened, history.shown(pending))),
        "answers": [{"key": e.key, "value": e.value, "seat": e.seat, "by": e.by} for e in answers],
        "gauges": {
            who: [{"scene": one.scene, **one.gauges} for one in readings]
            for who, readings in story.readings.items()
        },
        "web": [knot._asdict() for knot in story.knots],
    }
    if story.secrets:
        whole |= {"state": history.state, "header": history.log.header}
        whole["lines"] = list(history.log.entries)
    return json.dumps(msgspec.to_builtins(whole)) + "\n"
