"""Reading lore from Markdown notes, lorebooks and character cards."""

import base64
import json
import re
import struct
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from shenk import Illegal, clean, decode, listing, plural

LARGEST_FILE = 20_000_000  # a card is mostly picture
MOST_TEXT = 2_000_000
PNG = b"\x89PNG\r\n\x1a\n"
SELECTIVE_LOGIC = {"0": "any", "1": "not all", "2": "none", "3": "all"}
_CHARACTER = re.compile(r"(?i)\{\{char\}\}|<bot>|<char>")
TEXT_FIELDS = ("content", "text", "entry")
"""The field that holds an entry's text in SillyTavern and cards, in NovelAI, and in Agnai."""
DECORATORS = ("activate", "dont_activate", "additional_keys", "exclude_keys")
_DECORATOR = re.compile(r"(?m)^@@(@?)(\w{1,40}) *(.*)\n?")
CARD_FIELDS = ("description", "personality", "scenario")


class LoreEntry(msgspec.Struct, omit_defaults=True):
    """Lore triggered by any of `keys`, plus `needs` of `also`. A higher `order` goes first."""

    title: str
    text: str
    keys: list[str] = []
    also: list[str] = []
    needs: str = "any"
    constant: bool = False
    order: float = 100
    chance: float = 100  # per cent, each time that it is triggered
    keeps_case: bool = False
    within_words: bool = False  # a key may be part of a longer word


def read(path: Path) -> tuple[list[LoreEntry], list[str]]:
    """A file's entries, and remarks on whatever could not be kept."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Illegal(f"{path.name} is over the limit of {LARGEST_FILE // 1_000_000} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise Illegal(f"Cannot read {path}: {error.strerror}.") from None
    text = _decode(_card_in(data, path) if data.startswith(PNG) else data, path).strip()
    remarks: list[str] = []
    if path.suffix.lower() == ".json" or re.match(r'\{\s*"|\[\s*\{', text):
        entries = _lorebook_entries(_json(text, path), path, remarks)
    else:
        entries = _markdown_entries(without_comments(clean(text)), path.stem)
    _check_size(sum(len(entry.text) for entry in entries), path)
    return entries, remarks


def without_comments(text: str) -> str:
    """Strip Obsidian, HTML and SillyTavern comments. An unclosed one runs to the end."""
    return re.sub(
        r"(?si)%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)|\{\{(?://|comment:|hidden_key:).*?(?:\}\}|\Z)",
        "",
        text,
    )


def _check_size(characters: int, path: Path) -> None:
    if characters > MOST_TEXT:
        raise Illegal(f"{path.name} is over the limit of {MOST_TEXT:,} characters of lore.")


def _decode(data: bytes, path: Path) -> str:
    if (text := decode(data)) is None:
        raise Illegal(f"{path.name} is no text, lorebook or PNG card. Save it as UTF-8 text.")
    return text


def _card_in(png: bytes, path: Path) -> bytes:
    found, at = {}, len(PNG)
    while at + 8 <= len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"tEXt":
            keyword, _, text = png[at + 8 : at + 8 + size].partition(b"\0")
            found[keyword.lower()] = text
        at += size + 12
    try:
        return base64.b64decode(found.get(b"ccv3") or found[b"chara"])
    except (KeyError, ValueError):
        raise Illegal(f"{path.name} is a picture with no character card in it.") from None


def _json(text: str, path: Path) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Illegal(f"{path.name}, line {error.lineno}, is not JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise Illegal(f"{path.name} is nested too deeply, or holds too long a number.") from None


def _lorebook_entries(data: Any, path: Path, remarks: list[str]) -> list[LoreEntry]:
    top = _as_dict(data)
    card = _as_dict(top.get("data")) or top
    book = card if "entries" in card else _as_dict(card.get("character_book"))
    name = _as_text(card.get("name")) if book is not card else ""
    described = "\n".join(filter(None, (_as_text(card.get(field)) for field in CARD_FIELDS)))
    if "entries" not in book and not (name and described):
        raise Illegal(f"{path.name} has neither a lorebook's entries nor a card's description.")
    listed = book.get("entries")
    rows = list(map(_as_dict, listed if isinstance(listed, list) else _as_dict(listed).values()))
    if rows and not any(field in row for row in rows for field in TEXT_FIELDS):
        raise Illegal(
            f"{path.name} is a book of a kind that is not known. SillyTavern's, NovelAI's and "
            "Agnai's can be read, and so can character cards."
        )
    rows = [_as_dict(row.get("extensions")) | row for row in rows]
    used = [row for row in rows if _is_enabled(row)]
    nickname = _as_text(card.get("nickname")) if name else ""
    keys = [*_aliases(name), *filter(None, [nickname])]
    entries = [LoreEntry(name, described, keys)] if name and described else []
    entries += [entry for entry in map(_entry, used) if entry.text]
    who = nickname or name or "the narrator"
    _check_size(len(who) * sum(len(_CHARACTER.findall(entry.text)) for entry in entries), path)
    for entry in entries:
        entry.text = _CHARACTER.sub(lambda _: who, entry.text)
    patterns = sum(key.startswith("/") for entry in entries for key in entry.keys + entry.also)
    counts = {
        "Left out, being switched off": len(rows) - len(used),
        "Left out, being empty": sum(not _entry(row).text for row in used),
    }
    remarks += [f"{why}: {plural(n, 'entry', 'entries')}." for why, n in counts.items() if n]
    unused = {name for row in used for name in _decorators(row)} - set(DECORATORS)
    if unused:
        remarks.append(f"These decorators have no effect: {listing(sorted(unused))}.")
    if patterns:
        remarks.append(f"Regular expressions are not run: {plural(patterns, 'key')}.")
    return entries


def _first(row: dict[str, Any], *names: str) -> Any:
    """The first of these fields that is set, since each lorebook format has its own names."""
    return next((row[name] for name in names if row.get(name) not in (None, "")), None)


def _as_number(value: Any, otherwise: float) -> float:
    return float(value) if re.fullmatch(r"-?\d{1,9}(\.\d+)?", str(value)) else otherwise


def _decorators(row: dict[str, Any]) -> dict[str, str]:
    """The lines such as `@@activate` in a V3 entry. One with three signs is only a fallback."""
    found = _DECORATOR.findall(_as_text(_first(row, *TEXT_FIELDS)))
    return {name: value for fallback, name, value in found if not fallback}


def _is_enabled(row: dict[str, Any]) -> bool:
    decorators = _decorators(row)
    is_barred = "dont_activate" in decorators and "activate" not in decorators
    return _is_true(row.get("enabled", True)) and not (_is_true(row.get("disable")) or is_barred)


def _entry(row: dict[str, Any]) -> LoreEntry:
    keys, decorators = _as_keys(_first(row, "key", "keys", "keywords")), _decorators(row)
    secondary = _as_keys(_first(row, "keysecondary", "secondary_keys"))
    also = secondary if _is_true(row.get("selective")) else []
    needs = SELECTIVE_LOGIC.get(str(row.get("selectiveLogic")).removesuffix(".0"), "any")
    for decorator, logic in (("additional_keys", "any"), ("exclude_keys", "none")):
        if decorator in decorators and not also:
            also, needs = _as_keys(decorators[decorator]), logic
    has_chance = _is_true(row.get("useProbability", True))
    return LoreEntry(
        title=(_as_text(_first(row, "comment", "name", "displayName")) or "".join(keys[:1]))[:80],
        text=_DECORATOR.sub("", _as_text(_first(row, *TEXT_FIELDS))).strip(),
        keys=keys,
        also=also,
        needs=needs,
        constant=_is_true(_first(row, "constant", "forceActivation")) or "activate" in decorators,
        order=_as_number(_first(row, "order", "insertion_order", "priority"), 100),
        chance=_as_number(row.get("probability"), 100) if has_chance else 100,
        keeps_case=_is_true(_first(row, "caseSensitive", "case_sensitive")),
        within_words=_first(row, "matchWholeWords", "match_whole_words") is False,
    )


def _markdown_entries(text: str, name: str) -> list[LoreEntry]:
    """Make an entry per heading, keyed by it, its parent headings and any `Keys: a, b` line.

    The note's `name` is a key of every entry, unless the note has a top-level heading.
    """
    front = re.match(r"(?s)---\n(.*?)\n---(\n|\Z)", text)
    text = re.sub(r"(?m)^(\S.*)\n(?:={3,}|-{3,}) *$", r"# \1", text[front.end() if front else 0 :])
    opening, *sections = re.split(r"(?m)^ {0,9}(#{1,6})[ \xa0](.+)$", text)
    entries = [
        LoreEntry("", part.strip()) for part in re.split(r"\n[^\S\n]*\n", opening) if part.strip()
    ]
    listed = re.search(r"(?m)^alias(?:es)?:(.*(?:\n *- .*)*)", front[1]) if front else None
    names = [one.strip(" []-'\"") for one in re.split("[,\n]", listed[1] if listed else "")]
    if aliases := list(filter(None, names)):
        entries = [LoreEntry(name, one.text, [name, *aliases]) for one in entries]
    # Keys, by the level of their heading.
    parent_keys = {0: aliases if "#" in sections[::3] else [name, *aliases]}
    for marks, heading, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        title = heading.strip(" \xa0#*_:")[:80]
        listed = re.search(r"(?im)^[^\w\n]{0,9}(?:keys|aliases)\W{0,9}:\W{0,9}?(\w.*)$", body)
        keys = _as_keys(listed[1]) if listed else []
        parent_keys = {level: names for level, names in parent_keys.items() if level < len(marks)}
        if body := (body.replace(listed[0], "") if listed else body).strip():
            always, inherited = "always" in map(str.lower, keys), chain(*parent_keys.values())
            entries.append(
                LoreEntry(title, body, [*_aliases(title), *keys, *inherited], constant=always)
            )
        parent_keys[len(marks)] = [*_aliases(title)[:1], *keys]
    return entries


def _aliases(name: str) -> list[str]:
    bare = re.sub(r"(?i)^(the|an?) ", "", name)
    return list(dict.fromkeys([bare, *(w for w in bare.split() if len(w) > 2 and w[0].isupper())]))


def _as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_text(value: Any) -> str:
    return clean(str(value)).strip() if isinstance(value, str | int | float) else ""


def _as_keys(value: Any) -> list[str]:
    keys = value if isinstance(value, list) else _as_text(value).split(",")
    return list(filter(None, map(_as_text, keys)))


def _is_true(value: Any) -> bool:
    return str(value).lower() in ("true", "1", "yes")
