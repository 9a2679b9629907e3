"""Reading and writing game files, such as a case: Markdown headings with fields under them.

Any mistake in a file is raised as `Illegal`, naming the file and the line.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from shenk.core.decoding import decode, read_start
from shenk.core.errors import Illegal
from shenk.core.state import World
from shenk.core.text import clean, fold, listing, quote

LARGEST_FILE = 500_000  # bytes
_FIELD = re.compile(r"[*_]{0,2}([\w -]{1,30}?)[*_]{0,2} *[:\N{FULLWIDTH COLON}][*_]{0,2}(.*)")
_COMMENT_OR_FENCE = re.compile(r"(?ms)^ *<!--.{0,5000}?-->|^ *```[^\n]*$")


class Field(NamedTuple):
    """A piece of text from a game file, with its file and line for error messages."""

    text: str
    name: str
    file: Path
    line: int

    def error(self, cause: str) -> Illegal:
        """Build an `Illegal` error that names this field's file and line."""
        return Illegal(f"{self.file.name}, line {self.line}: {cause}")

    def with_text(self, text: str) -> "Field":
        """Return a copy with other text, such as one part of this field's."""
        return self._replace(text=text.strip())

    def words(self, longest: int = 500) -> str:
        """Return the text, or raise `Illegal` if it has over `longest` characters."""
        if len(self.text) > longest:
            raise self.error(f"{self.name} has {len(self.text):,} characters, of {longest:,}.")
        return self.text

    def items(self) -> list["Field"]:
        """Split the field at commas and semicolons."""
        return [self.with_text(part) for part in re.split("[,;]", self.text) if part.strip()]

    def number(self, least: int, most: int) -> int:
        """Parse a whole number from `least` to `most`, or raise `Illegal`."""
        is_integer = re.fullmatch(r"[+-]?\d{1,10}", self.text)
        if not (is_integer and least <= int(self.text) <= most):
            allowed = f"a whole number from {least:,} to {most:,}"
            raise self.error(f"{self.name} is {allowed}, and not {quote(self.text)}.")
        return int(self.text)

    def one_of(self, options: Collection[str]) -> str:
        """Return the option that the text names, ignoring case and hyphens, or raise `Illegal`."""
        for option in options:
            if _fold_name(option) == _fold_name(self.text):
                return option
        raise self.error(f"{self.name} is {listing(options, 'or')}, and not {quote(self.text)}.")


@dataclass
class Card:
    """A heading in a game file, and the text under it. `section` is its parent heading's title."""

    title: Field
    section: str = ""
    lines: list[Field] = field(default_factory=list)  # of paragraphs and lists
    rows: list[dict[str, Field]] = field(default_factory=list)  # of lists and pipe tables

    def fields(self, names: Iterable[str], repeated: Collection[str] = ()) -> "Fields":
        """Parse the card's `name: text` lines. Any other line continues the field above it.

        Text before the first field is given under the name "".
        """
        known = {_fold_name(name): name for name in (*names, *repeated)}
        found = [self.title._replace(text="", name="")]
        for line in self.lines:
            labelled = _FIELD.fullmatch(line.text.strip())
            label = _fold_name(labelled[1]) if labelled else ""
            if labelled and label in known:
                if known[label] not in repeated and any(one.name == known[label] for one in found):
                    raise line.error(f"{known[label]} is given twice.")
                found.append(line._replace(text=labelled[2].strip(), name=known[label]))
            elif label and label.count(" ") < 2 and not line.text[0].isspace():
                near = get_close_matches(label, known, n=1)
                hint = f"Did you mean {known[near[0]]}?" if near else f"It has {listing(known)}."
                raise line.error(
                    f"{quote(self.title.text)} has no field {quote(label)}. {hint} "
                    "If this line carries on the one above, indent it."
                )
            else:
                found[-1] = found[-1].with_text(f"{found[-1].text} {line.text.strip()}")
        return Fields(self.title, [one for one in found if one.text])


class Fields:
    """A card's fields by name. An empty one counts as missing."""

    def __init__(self, title: Field, found: Sequence[Field]) -> None:
        self.title, self._found = title, found

    def __contains__(self, name: str) -> bool:
        return bool(self.all(name))

    def __getitem__(self, name: str) -> Field:
        if name not in self:
            raise self.title.error(f"{quote(self.title.text)} needs a line “{name}: …”.")
        return self.all(name)[0]

    def get(self, name: str, otherwise: object = "") -> Field:
        """Return the first field with this name, or else one whose text is `otherwise`."""
        missing = self.title._replace(text=str(otherwise), name=name)
        return next(iter(self.all(name)), missing)

    def all(self, name: str) -> list[Field]:
        """Return every field with this name."""
        return [one for one in self._found if one.name == name]


@dataclass(frozen=True)
class FileKind:
    """A kind of file that a game can be given, as `--set NAME=FILE`. It is data, and is never run.

    `load` checks the cards, copies them into the world, and says in a few words what they were.
    `save` gives such a file's text from a campaign, for a name or for none, and is told whether it
    may give secrets away. With a `starter`, there are the commands `shenk NAME new`, `check` and
    `list`. A `built_in` file is named by its stem.
    """

    name: str
    help: str
    load: Callable[[World, Sequence[Card]], str]
    save: Callable[[World, str, bool], str] | None = None
    starter: Path | None = None
    built_in: Sequence[Path] = ()

    def path(self, given: str) -> Path:
        """Return the built-in file with this name, or else `given` as a path."""
        named = (one for one in self.built_in if _fold_name(one.stem) == _fold_name(given))
        return next(named, Path(given))


def read(path: Path) -> list[Card]:
    """Parse a Markdown file into cards, one for each heading. Raise `Illegal` if it has none."""
    from markdown_it import MarkdownIt  # slow to import

    parser = MarkdownIt("zero").enable(["heading", "list", "table", "blockquote", "hr"])
    tokens = parser.parse(_read_text(path))
    cards: list[Card] = []
    titles: dict[str, str] = {}  # by level, as h1 to h6
    heads: list[str] = []
    for at, token in enumerate(tokens):
        if token.type == "thead_open":
            heads = []
        elif token.type == "tr_open" and heads and cards:
            cards[-1].rows.append({})
        if token.type != "inline" or not token.map:
            continue
        opener, piece = tokens[at - 1], Field(token.content, "text", path, token.map[0] + 1)
        if opener.type == "heading_open":
            title = piece._replace(text=piece.text.strip("*_: "), name="the heading")
            titles = {level: text for level, text in titles.items() if level < opener.tag}
            cards.append(Card(title, titles[max(titles)] if titles else ""))
            titles[opener.tag] = title.text
        elif not cards:
            continue
        elif opener.type == "th_open":
            heads.append(_fold_name(piece.text.strip("*_? ")))
        elif opener.type == "td_open":
            row = cards[-1].rows[-1]
            if len(set(heads)) < len(heads):
                raise piece.error("two columns of this table have one name.")
            row[heads[len(row)]] = piece._replace(name=heads[len(row)])
        else:
            lines = enumerate(piece.text.split("\n"), piece.line)
            cards[-1].lines += (piece._replace(text=text, line=line) for line, text in lines)
            if tokens[at - 2].type == "list_item_open":
                cards[-1].rows.append({"": piece.with_text(" ".join(piece.text.split()))})
    if not cards:
        raise Illegal(f"{path.name} has no heading, such as “# The title”, so nothing can be read.")
    return cards


def write_card(heading: str, fields: Mapping[str, object]) -> str:
    """Format a card as Markdown. `heading` includes its `#`s, and each list item gets a line."""
    pairs = (
        (name, one)
        for name, value in fields.items()
        for one in (value if isinstance(value, list) else [value])
        if one != ""
    )
    lines = (" ".join(f"{name}: {one}".split()) for name, one in pairs)
    return "\n".join([" ".join(heading.split()), "", *lines]).strip() + "\n\n"


def _read_text(path: Path) -> str:
    data = read_start(path, LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise Illegal(f"{path.name} is over the limit of {LARGEST_FILE // 1000} kB.")
    if data.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf")) or (text := decode(data)) is None:
        raise Illegal(f"{path.name} is not plain text. Save it as text or Markdown, in UTF-8.")
    text = clean(re.sub(r"\r+\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " "))
    text = _COMMENT_OR_FENCE.sub(lambda found: "\n" * found[0].count("\n"), text)
    return re.sub(r"(?m)^(#+)(?=[^\s#])", r"\1 ", dedent(text))


def _fold_name(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", fold(name))).strip()
