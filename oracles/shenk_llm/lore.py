"""A player's own setting notes: keeping them in the campaign, and calling them up."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

from shenk import Event, Illegal, Record, World, fold, identify, plural, sentences
from shenk_llm.knowledge import Item, Knowledge
from shenk_llm.lorebooks import Entry, read
from shenk_llm.prompting import tokens
from shenk_llm.recall import Cue

SCANNED = 2  # how many lines of the story are searched for keys
PIECE_TOKENS = 120


class Lore(Record):
    """One file's entries. The id is its name; where it was is not kept."""

    collection = "_lore"
    entries: list[Entry] = []


def constant(known: Knowledge) -> list[str]:
    """What goes in every prompt, the most wanted last."""
    entries = [entry for entry in _entries(known.world) if entry.constant]
    return [piece for entry in reversed(entries) for piece in _pieces(known, entry)]


def called_up(known: Knowledge, task: str, cue: Cue) -> list[str]:
    """The entries whose keys have come up, then any without keys that share the player's words."""
    if not (entries := [entry for entry in _entries(known.world) if not entry.constant]):
        return []
    lately = [line for line in map(known.line, known.past[-20:]) if line][-SCANNED:]
    said, text = fold(known.said), fold(" ".join([*lately, known.said, task]))
    keyed = [entry for entry in entries if _triggered(entry, text)]
    keyed.sort(key=lambda entry: not _triggered(entry, said))
    loose = (Item(piece) for entry in entries if not entry.keys for piece in _pieces(known, entry))
    pieces = [piece for entry in keyed for piece in _pieces(known, entry)]
    return [*pieces, *(item.text for item in cue.ranked(loose)[:2])]


def command(world: World, text: str) -> list[Event]:
    books = {book.id: book for book in world.all(Lore)}
    if not text:
        rows = [[book.id, _size(book.entries)] for book in books.values()]
        how = (
            "/lore FILE adds Markdown notes, a SillyTavern lorebook or a character card. "
            "/lore show NAME lists its entries, and /lore drop NAME takes it away."
        )
        return [Event("view", "Lore" if rows else "There is no lore.", rows), Event("aside", how)]
    verb, _, name = text.partition(" ")
    if verb.lower() in ("show", "drop") and books and not _path(text):
        book = books[identify(name or "?", {id: id for id in books})]
        if verb.lower() == "show":
            return [Event("view", book.id, [[e.title, _when(e)] for e in book.entries])]
        world.remove(book)
        return [Event("aside", f"{book.id} is no longer part of the lore.")]
    if not (path := _path(text)):
        raise Illegal(f"There is no file at {text[:200]}.")
    entries, remarks = read(path)
    if not entries:
        raise Illegal(f"{path.name} holds no lore. {' '.join(remarks)}".strip())
    book = world.add(Lore(id=path.name, entries=entries))
    done = f"{book.id} is {'read again' if book.id in books else 'added'}: {_size(entries)}."
    remarks.append("/context shows what each prompt takes from it, and what it has no room for.")
    return [Event("view", done), Event("aside", " ".join(remarks))]


def _entries(world: World) -> list[Entry]:
    entries = (entry for book in world.all(Lore) for entry in book.entries)
    return sorted(entries, key=lambda entry: -entry.order)


def _pieces(known: Knowledge, entry: Entry) -> list[str]:
    """An entry in parts, so that one too long for the budget is not left out whole."""
    player = known.characters[0].short if known.characters else "the player"
    text = known.kept(re.sub(r"(?i)\{\{user\}\}|<user>", lambda _: player, entry.text))
    pieces = [""]
    for sentence in sentences(text):
        if pieces[-1] and tokens(pieces[-1] + sentence) > PIECE_TOKENS:
            pieces.append("")
        pieces[-1] += sentence
    lead = f"{entry.title}: " * bool(entry.title)
    return [lead + " ".join(piece.split()) for piece in pieces if piece]


def _triggered(entry: Entry, text: str) -> bool:
    def found(key: str) -> bool:
        key = fold(key)
        whole = rf"(?<![a-z0-9]){re.escape(key)}(e?s)?(?![a-z0-9])"
        return key in text and bool(re.search(whole, text))

    if not any(map(found, entry.keys)):
        return False
    also = list(map(found, entry.also))
    needs = {"any": any(also), "not all": not all(also), "none": not any(also), "all": all(also)}
    return not also or needs[entry.needs]


def _path(text: str) -> Path | None:
    """The file, as typed or as a terminal quotes one that is dropped on it."""
    forms = [text, text.strip("\"'")]
    with suppress(ValueError):
        forms.append(" ".join(shlex.split(text)))
    for form in forms:
        with suppress(OSError, RuntimeError):
            if (path := Path(form).expanduser()).is_file():
                return path
    return None


def _size(entries: list[Entry]) -> str:
    size = sum(tokens(entry.text) for entry in entries)
    return f"{plural(len(entries), 'entry', 'entries')}, about {size:,} tokens"


def _when(entry: Entry) -> str:
    if entry.constant or not entry.keys:
        return "always" if entry.constant else "when its words come up"
    return (
        "at "
        + ", ".join(entry.keys)
        + f" (with {entry.needs} of {', '.join(entry.also)})" * bool(entry.also)
    )
