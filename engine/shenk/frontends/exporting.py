"""`/export`."""

import os
import re
from functools import partial
from itertools import chain, count
from pathlib import Path

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event

HOW = "Give a format, a file, or both, and add mechanics or secrets for those: /export html"


def export(campaign: Campaign, text: str) -> list[Event]:
    from shenk.journal import exports  # which most evenings can do without

    words = [word for word in text.split(" ") if word not in ("--format", "-o", "with", "and")]
    asked = {one: _take(words, one) for one in ("mechanics", "secrets")}
    first = "".join(words[:1]).lower()
    is_path = "".join(words).lower().endswith((".md", ".html", ".json"))  # with spaces, it may be
    is_format = first in (*exports.SUFFIXES, "markdown") or (first.isalnum() and not is_path)
    format = words.pop(0).lower() if is_format else ""
    given = " ".join(words).strip("\"' ")
    if given.startswith("-"):
        raise Illegal(HOW)
    path = campaign.history.log.path
    name, out = path.stem if path else campaign.game.name, Path(os.path.expanduser(given))  # noqa: PTH111
    format = format or exports.format_for(out)
    pending = campaign.unanswered
    made = exports.exported(name, campaign.history, campaign.plugins, format, pending, **asked)
    if not given or os.path.isdir(out):  # noqa: PTH112
        out /= name + exports.suffix_for(format)
    # A slip of the keys in play must not cost anyone their notes.
    numbered = map(partial(_numbered, out), count(2))
    out = next(one for one in chain([out], numbered) if not os.path.lexists(one))
    exports.write(out, made)
    return [Event("notice", f"Written to {out.absolute()}")]


def _numbered(path: Path, number: int) -> Path:
    return path.with_name(re.sub(r"(?=(\.lonelog)?\.\w+$)|$", f"-{number}", path.name, count=1))


def _take(words: list[str], flag: str) -> bool:
    found = [word for word in words if word.lower().removeprefix("--") == flag]
    words[:] = [word for word in words if word not in found]
    return bool(found)
