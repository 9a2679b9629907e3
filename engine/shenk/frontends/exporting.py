"""`/export`."""

import os
import re
from functools import partial
from itertools import chain, count
from pathlib import Path

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.paths import typed_path

HOW = "Give a format, a file, or both, and add mechanics or secrets for those: /export html"
_EXTRA = (
    r"(?i:(?:(?:with|and) )?(?P<no>without (?:the |any )?|no |--no-)?(?:--)?"
    r"(?P<what>mechanics|secrets))"
)
_LAST_EXTRA = re.compile(rf"(?:^| ){_EXTRA}$")
_EARLIER_EXTRA = re.compile(rf"(?:^|(?<= ))(?=--|with|no ){_EXTRA} ")


def export(campaign: Campaign, text: str) -> list[Event]:
    from shenk.journal import exports  # which most evenings can do without

    format, given, asked = _understood(text)
    path = campaign.history.log.path
    name, out = path.stem if path else campaign.game.name, Path(given)
    format = format or exports.format_for(out)
    history, plugins, pending = campaign.history, campaign.plugins, campaign.unanswered
    with campaign.as_it_stands():
        made: str | bytes
        if any(kind.name == format for kind in campaign.game.files):
            secrets = asked.get("secrets", False)
            made = exports.game_file(history, plugins, format, "", secrets=secrets)
            name, format = f"{name}-{format}", "md"
        elif format == "recap":
            format = exports.format_for(out)
            made = exports.exported(name, history, plugins, format, pending, recap=True, **asked)
            name += "-recap"
        else:
            made = exports.exported(name, history, plugins, format, pending, **asked)
    if not given or os.path.isdir(out):  # noqa: PTH112
        out /= name + exports.suffix_for(format)
    elif not out.suffix and not out.is_char_device():
        out = out.with_name(out.name + exports.suffix_for(format))
    # A slip of the keys in play must not cost anyone their notes.
    numbered = map(partial(_numbered, out), count(2))
    out = next(one for one in chain([out], numbered) if not os.path.lexists(one))
    exports.write(out, made)
    return [Event("notice", f"Written to {out.absolute()}")]


def _numbered(path: Path, number: int) -> Path:
    return path.with_name(re.sub(r"(?=(\.lonelog)?\.\w+$)|$", f"-{number}", path.name, count=1))


def _understood(text: str) -> tuple[str, str, dict[str, bool]]:
    """The format, the file and the extras. Secrets are given only to one who plainly asks."""
    from shenk.journal.exports import SUFFIXES

    asked = {}
    while extra := _LAST_EXTRA.search(text) or _EARLIER_EXTRA.search(text):
        asked[extra["what"].lower()] = not extra["no"]
        text = f"{text[: extra.start()]} {text[extra.end() :]}".strip()
    first, _, rest = text.removeprefix("--format ").partition(" ")
    is_path = bool(re.search(r"\.\w+[\"']?$", text))
    is_format = first.lower() in (
        *SUFFIXES,
        "markdown",
        "recap",
        "character",
        "case",
        "setting",
    ) or (first.isalnum() and not is_path)
    given = typed_path((rest if is_format else text).strip().removeprefix("-o "))
    unclear = asked.get("secrets") and given and not (is_path or os.path.isdir(given))  # noqa: PTH112
    if given.startswith("-") or unclear or (not is_path and "secret" in given.lower()):
        raise Illegal(HOW)
    return first.lower() if is_format else "", given, asked
