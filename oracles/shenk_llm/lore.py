"""A player's setting notes: the `/lore` command, and choosing the entries for a prompt."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from random import Random

import msgspec

from shenk import (
    Event,
    Illegal,
    Notation,
    Record,
    World,
    fold,
    identify,
    name_to_keep,
    plural,
    sentences,
    typed_path,
    whole_name,
)
from shenk_llm.knowledge import Item, Knowledge
from shenk_llm.lorebooks import LoreEntry, read, without_comments
from shenk_llm.prompting import clip, tokens
from shenk_llm.recall import Query

SCANNED_LINES = 2  # how many lines of the story are searched for keys
PIECE_TOKENS = 120
_SECRET = re.compile(r"(?im)^ {0,3}>[ >]*\[!secret\].*(?:\n.*\S.*)*")
"""An Obsidian callout, which runs to the next blank line."""


class Lore(Record):
    """One file's entries. The id is the file's name, and `source` is a hash of its path."""

    collection = "_lore"
    entries: list[LoreEntry] = []
    source: str = ""


class DroppedLore(Lore):
    collection = "_dropped_lore"


def constant(known: Knowledge) -> list[str]:
    """The lore that goes in every prompt, the most important last."""
    entries = [entry for entry in _entries(known.world) if entry.constant and entry.chance >= 100]
    return [piece for entry in reversed(entries) for piece in _pieces(known, entry)]


def relevant(known: Knowledge, task: str, query: Query) -> list[str]:
    """The entries whose keys have come up, then any without keys that share the player's words."""
    every = _entries(known.world)
    entries = [
        one for one in every if not (one.constant and one.chance >= 100) and _comes_up(known, one)
    ]
    if not entries:
        return []
    said, text = known.said, _text_to_scan(known, task)
    keyed = [entry for entry in entries if entry.constant or _triggered(entry, text)]
    keyed.sort(key=lambda entry: not _triggered(entry, said))
    keyless = (
        Item(piece)
        for entry in entries
        if not (entry.keys or entry.constant)
        for piece in _pieces(known, entry)
    )
    pieces = [piece for entry in keyed for piece in _pieces(known, entry)]
    return [*pieces, *(item.text for item in query.ranked(keyless)[:2])]


def secrets(known: Knowledge, task: str, room: float) -> list[str]:
    """The secret callouts of the entries that are in play, for the author's prompt only."""
    entries = [entry for entry in _entries(known.world) if _SECRET.search(entry.text)]
    text = _text_to_scan(known, task) if entries else ""
    found = [
        f"{entry.title}: {words}".removeprefix(": ")
        for entry in entries
        if entry.constant or not entry.keys or _triggered(entry, text)
        if _is_allowed(known, entry) and _comes_up(known, entry)
        for callout in _SECRET.findall(without_comments(entry.text))
        if (
            words := known.allowed(
                " ".join(re.sub(r"(?im)^[ >]*(\[!secret\]\S*)?", "", callout).split())
            )
        )
    ]
    return clip("\n".join(found), room).splitlines()


def command(world: World, text: str) -> list[Event]:
    books = {book.id: book for book in world.all(Lore)}
    if not text:
        rows = [[book.id, _describe_size(book.entries)] for book in books.values()]
        how = (
            "/lore FILE adds Markdown notes, a lorebook or a character card. "
            "/lore show NAME lists its entries, and /lore drop NAME takes it away."
        )
        return [Event("view", "Lore" if rows else "There is no lore.", rows), Event("aside", how)]
    verb, _, name = text.partition(" ")
    if os.path.isfile(path := Path(typed_path(text))):  # noqa: PTH113 (it never raises)
        return _add(world, path, books)
    if verb.lower() == "show" and books:
        book = books[identify(name or "?", {id: id for id in books})]
        return [Event("view", book.id, [[e.title, _describe_trigger(e)] for e in book.entries])]
    if verb.lower() == "drop":
        world.remove(book := books[whole_name(name, books)])
        world.add(DroppedLore(**msgspec.structs.asdict(book)))
        return [
            Event("aside", f"{book.id} is no longer part of the lore. To undo: /lore {book.id}")
        ]
    if text not in books and (dropped := world.find(DroppedLore, text)):
        world.add(Lore(**msgspec.structs.asdict(dropped)))
        return [Event("aside", f"{text} is part of the lore again.")]
    raise Illegal(f"There is no file at {text[:200]}.")


def _add(world: World, path: Path, books: Mapping[str, Lore]) -> list[Event]:
    entries, remarks = read(path)
    if not entries:
        raise Illegal(f"{path.name} holds no lore. {' '.join(remarks)}".strip())
    name, source = name_to_keep(path, {id: book.source for id, book in books.items()})
    world.add(Lore(id=name, entries=entries, source=source))
    if name != path.name:
        remarks.append(f"The other {path.name} is kept too, until /lore drop {path.name}")
    done = f"{name} is {'read again' if name in books else 'added'}: {_describe_size(entries)}."
    remarks.append("/context shows what each prompt takes from it, and what it has no room for.")
    return [Event("view", done), Event("aside", " ".join(remarks))]


def _text_to_scan(known: Knowledge, task: str) -> str:
    lately = [line for line in map(known.line, known.past[-20:]) if line][-SCANNED_LINES:]
    return " ".join([*lately, known.said, task])


def _comes_up(known: Knowledge, entry: LoreEntry) -> bool:
    """Roll an entry's chance, seeded so that it is the same at each point in the story."""
    return (
        entry.chance >= 100
        or Random(f"{len(known.past)}/{entry.text}").random() * 100 < entry.chance
    )


def _expand(text: str) -> str:
    """Expand a card's random macros, seeded by the text so that the lore never changes."""

    def value(macro: re.Match[str]) -> str:
        name, given, random = macro[1].lower(), macro[2].lstrip(": "), Random(text + macro[0])
        if name == "reverse":
            return given[::-1]
        if name == "roll":
            with suppress(Illegal):
                return str(
                    Notation(f"d{given}" if given.isdecimal() else given).throw(random).total
                )
            return macro[0]
        choices = given.split("::") if "::" in given else re.split(r"(?<!\\),", given)
        return random.choice(choices).replace(r"\,", ",").strip()

    return re.sub(r"(?i)\{\{(random|pick|roll|reverse)([: ][^{}]{0,5000})\}\}", value, text)


def _is_allowed(known: Knowledge, entry: LoreEntry) -> bool:
    """Whether an entry may be used. One whose title crosses a safety line is left out whole."""
    return not known.safety.crosses(entry.title)


def _entries(world: World) -> list[LoreEntry]:
    entries = (entry for book in world.all(Lore) for entry in book.entries)
    return sorted(entries, key=lambda entry: -entry.order)


def _pieces(known: Knowledge, entry: LoreEntry) -> list[str]:
    """Split an entry's public text into pieces, so that part of a long one can still fit."""
    public = _SECRET.sub("", without_comments(entry.text)) if _is_allowed(known, entry) else ""
    player = known.characters[0].short if known.characters else "the player"
    text = known.allowed(re.sub(r"(?i)\{\{user\}\}|<user>", lambda _: player, _expand(public)))
    pieces = [""]
    for sentence in sentences(text):
        if pieces[-1] and tokens(pieces[-1] + sentence) > PIECE_TOKENS:
            pieces.append("")
        pieces[-1] += sentence
    lead = f"{entry.title}: " if entry.title else ""
    return [lead + " ".join(piece.split()) for piece in pieces if piece.strip()]


_folded = lru_cache(maxsize=4)(fold)


def _triggered(entry: LoreEntry, text: str) -> bool:
    text = text if entry.keeps_case else _folded(text)

    def found(key: str) -> bool:
        key = key if entry.keeps_case else fold(key)
        whole = rf"(?<![A-Za-z0-9]){re.escape(key)}(e?s)?(?![A-Za-z0-9])"
        return key in text and (entry.within_words or bool(re.search(whole, text)))

    if not any(map(found, entry.keys)):
        return False
    also = list(map(found, entry.also))
    needs = {"any": any(also), "not all": not all(also), "none": not any(also), "all": all(also)}
    return not also or needs[entry.needs]


def _describe_size(entries: list[LoreEntry]) -> str:
    size = sum(tokens(entry.text) for entry in entries)
    return f"{plural(len(entries), 'entry', 'entries')}, about {size:,} tokens"


def _describe_trigger(entry: LoreEntry) -> str:
    if entry.chance < 100:
        certain = msgspec.structs.replace(entry, chance=100)
        return f"{entry.chance:g}% of the time, {_describe_trigger(certain)}"
    if entry.constant or not entry.keys:
        return "always" if entry.constant else "when its words come up"
    also = f" (with {entry.needs} of {', '.join(entry.also)})" if entry.also else ""
    return f"at {', '.join(entry.keys)}{also}"
