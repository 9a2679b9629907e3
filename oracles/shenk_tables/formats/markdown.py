"""Markdown: pipe tables, lists and cards, each named by the heading or the label over it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from shenk_tables.formats import grids, numbering, plain
from shenk_tables.formats.cells import dice_in, tidy
from shenk_tables.formats.layouts import Line
from shenk_tables.formats.numbering import WrittenRow
from shenk_tables.random_tables import RandomTable, Report
from shenk_tables.references import index, key

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_UNDERLINE = re.compile(r"(?=.*\|)(?=.*-)[-–—=|:+ ]{3,}")
_ITEM = re.compile(r"[-*+] +\S|\d[\d–-]{0,8}[.)] +\S")
_FIELD = re.compile(r"([\w -]{1,30}):(?: (.*))?")
_ANCHOR = re.compile(r"\[([^\[\]]{1,200})\]\(#([^()\s]{1,300})\)")
_ROLLER = re.compile(
    r"`dice(?:-mod|[-+])?: ?(?:(\d\d?)d?)?\[\[([^\[\]]{1,200})\]\](?:\\?\|([^`]{1,80}))?`"
)
"""Obsidian's dice roller, with how many times, the table, and one of its columns."""
_ROLL = re.compile(r"(?i)\broll")
_INLINE_DICE = re.compile(r"`dice(?:-mod|[-+])?: ?(\d*d\d[^`|\\]{0,20})(?:\\?\|[^`]{0,30})?`(?!$)")
_INDENTED = re.compile(r"(?: {2,}|\t)\s*[^\s|]")
_PIPE = re.compile(r"(?<!\\)\|(?![^\[\]|]{0,100}\]\])")  # not the one in [[table|label]]
_FRONT_MATTER_OR_COMMENT = re.compile(
    r"(?s)\A\s*---[ \t]*\n.{0,5000}?\n---[ \t]*(?=\n)|<!--.{0,5000}?-->|%%.{0,5000}?%%"
)


@dataclass
class Section:
    level: int
    title: str
    line: int
    lines: list[Line] = field(default_factory=list)
    verbatim: list[str] = field(default_factory=list)

    @property
    def start(self) -> int:
        """The first line under the heading."""
        return self.line + bool(self.level)

    @property
    def is_card(self) -> bool:
        written = [text for _, text in self.lines if text]
        listing = any(
            _ITEM.match(text) or "|" in text[:1] or _UNDERLINE.fullmatch(text) for text in written
        )
        fields = [bool(_FIELD.fullmatch(text)) for text in written]
        # A line that starts in lower case is more likely a field that has wrapped than prose.
        prose = sum(not (_FIELD.fullmatch(text) or text[0].islower()) for text in written)
        return (
            self.level == 3 and not listing and all(fields[:1]) and 3 * prose < max(1, len(fields))
        )


def is_markdown(text: str) -> bool:
    """Whether text looks like Markdown. `###` alone is not enough, as plain text uses it too."""
    lines = [line.strip().lstrip("> ") for line in text.split("\n")]
    headings = [len(found[1]) for line in lines if (found := _HEADING.fullmatch(line))]
    listed = len(headings) > 1 and any(map(_ITEM.match, lines)) and lines[0].startswith("#")
    piped = any(map(_UNDERLINE.fullmatch, lines)) or any(re.fullmatch(r"\|.*\|", x) for x in lines)
    several = listed or sum(bool(re.match(r"[-*+] ", line)) for line in lines) > 1
    return (
        piped
        or several
        or min(headings, default=3) < 3
        or "---" in [line for line in lines if line][:1]
    )


def read(text: str, report: Report, first: int = 1) -> list[RandomTable]:
    """Read the tables in Markdown text whose first line is numbered `first`."""
    sections, tables = _sections(text, first), []
    parent, cards = sections[0], list[Section]()
    prose_sections: list[Section] = []
    for section, after in zip(sections, [*sections[1:], None], strict=True):
        has_children = after and after.level > section.level
        if section.is_card and not has_children and 0 < parent.level < 3:
            cards.append(section)
        else:
            parent = section if section.level < 3 else parent
            found = list(_section_tables(section, report))
            for table in found:  # even a heading such as "Name" names the table
                table.name = table.name or dice_in(section.title)[1]
            tables += found
            if not found:
                prose_sections.append(section)
        if cards and not (after and after.is_card):
            tables += numbering.tables(
                [parent.title], [_card(one, report) for one in cards], report
            )
            cards = []
    # If the file has other tables, bare lines are comments unless they are plainly a table.
    no_tables = not tables
    for section in prose_sections:
        written = [line for line in section.lines if line[1]]
        pasted = "\n".join(section.verbatim)  # possibly from a spreadsheet
        if written[1:] and (cut := grids.delimited(pasted, [section.title], report, section.start)):
            tables += cut
        elif written and (
            no_tables
            or _is_bare_list(section)
            or dice_in(section.title)[0]
            or plain.is_numbered(written)
        ):
            tables += plain.read(section.lines, [section.title], report)
    tables = sorted((table for table in tables if table.rows), key=lambda table: table.rows[0].line)
    if "^" in text or "](#" in text:
        _resolve_links(tables, text, first)
    return tables


def _is_bare_list(section: Section) -> bool:
    """Whether a heading has only short lines under it, none of them a sentence or a field."""
    written = [text for _, text in section.lines if text]
    is_short = all(len(text) <= 40 and not re.search(r"[.!?:]($| )", text) for text in written)
    return bool(section.title and written[1:]) and is_short


def _resolve_links(tables: list[RandomTable], text: str, first: int) -> None:
    """Give each table the block id under it, and turn links to non-tables into plain text."""
    starts = [table.rows[0].line for table in tables]
    for number, line in enumerate(text.split("\n"), first):
        if (id := re.fullmatch(r"[> ]*\^([\w-]+)\s*", line)) and (
            at := bisect_right(starts, number)
        ):
            tables[at - 1].ids.append(id[1])
            tables[at - 1].name = tables[at - 1].name or id[1]
    named = index(tables)
    for row in (row for table in tables for row in table.rows):
        for column, cell in row.cells.items():
            row.cells[column] = _ANCHOR.sub(
                lambda link: link[0] if key(link[2]) in named else link[1], cell
            )


def _sections(text: str, first: int) -> list[Section]:
    """Split at headings. An indented line continues the last; an indented list is a subtable."""
    sections = [Section(0, "", first)]
    text = _FRONT_MATTER_OR_COMMENT.sub(lambda unread: "\n" * unread[0].count("\n"), text)
    indent, inner = 0, list[Section]()
    open_lists: list[tuple[int, Section]] = []  # the enclosing nested lists, with their indents
    for number, line in enumerate(text.split("\n"), first):
        text, depth = _strip_markup(line), len(line) - len(line.lstrip())
        while open_lists and text and depth < open_lists[-1][0]:
            open_lists.pop()
            indent = open_lists[-1][0] if open_lists else depth
        lines = (open_lists[-1][1] if open_lists else sections[-1]).lines
        is_paragraph = _INDENTED.match(line) and not (_ITEM.match(text) or "|" in text)
        if is_paragraph and lines[1:] and not lines[-1][1] and _ITEM.match(lines[-2][1]):
            lines.pop()  # the blank line before an item's second paragraph
        above = lines[-1][1] if lines else ""
        if not _HEADING.fullmatch(text):
            sections[-1].verbatim.append(line)
        nested = depth > indent and _INDENTED.match(line)
        if found := _HEADING.fullmatch(text):
            sections.append(Section(len(found[1]), found[2].rstrip("# "), number))
        elif (
            above
            and re.fullmatch(r"={3,}|-{3,}", text)
            and not _ITEM.match(above)
            and "|" not in above
        ):
            sections.append(Section(1 + (text[0] == "-"), lines.pop()[1], number))
        elif nested and _ITEM.match(text) and _ITEM.match(above):
            title = f"{above.split(maxsplit=1)[1].rstrip(':')[:60]}, line {lines[-1][0]}"
            lines[-1] = lines[-1][0], f"{above.rstrip(':')}: [[{key(title)}|…]]"
            inner.append(Section(6, title, number, [(number, text)]))
            open_lists.append((indent := depth, inner[-1]))
        elif above and nested and not _UNDERLINE.fullmatch(text) and "|" not in above:
            lines[-1] = lines[-1][0], f"{above} {text}"
        else:
            lines.append((number, text))
            indent = depth
    return sections + inner


def _strip_markup(line: str) -> str:
    """Strip bold, line breaks, images, blockquote marks and Obsidian's block ids from a line."""
    text = tidy(line)
    if re.search(r"[*_<>^&`!=]", text):
        text = _ROLLER.sub(_roller_to_links, text)
        text = re.sub(_INLINE_DICE, r"\1", text)
        text = re.sub(
            r"(?i)!\[\[[^\[\]]{1,200}\.(?:png|jpe?g|gif|webp|svg)[^\[\]]*\]\] ?", "", text
        )
        text = text.replace("![[", "[[")  # a table that is embedded
        text = re.sub(r"^(?:> ?)+\[![\w-]+\][-+]? *", "", text)  # a callout's title
        text = re.sub(
            r"(\*\*|__|==)(?=[^\s=])(.{1,200}?)\1", r"\2", re.sub(r"^(> ?)+|^\^[\w-]+$", "", text)
        )
        text = re.sub(r"(?i) ?(<br ?/?>|&nbsp;) ?", " ", text).replace("&amp;", "&")
    return text.strip()


def _roller_to_links(roller: re.Match[str]) -> str:
    target = "#".join(re.split(r"#?\^", roller[2]))
    return "; ".join(
        [f"[[{target}{f'::{roller[3].strip()}' if roller[3] else ''}]]"] * int(roller[1] or 1)
    )


def _section_tables(section: Section, report: Report) -> Iterator[RandomTable]:
    """A section's tables. A short line over one names it, if it is bold or the heading is taken."""
    bold = {_strip_markup(line) for line in section.verbatim if line.startswith("**")}
    titles, taken, items = [section.title], not section.title, list[Line]()
    for kind, group in groupby(_classify(section.lines), key=lambda pair: pair[0]):
        lines = [line for _, line in group]
        if kind == "item":
            items += lines
            continue
        last = lines[-1][1]
        is_title = kind == "prose" and len(last) < 60 and not last.endswith((".", "!", "?"))
        if items and (is_title or kind == "grid"):
            yield from plain.listed(items, titles, report)
            taken, items = True, []
        if kind == "grid":
            yield from _grids(lines, titles, report)
            taken = True
        elif (dice := dice_in(last)[0]) and "," in last and not _ROLL.search(last):
            continue  # a creature's statistics
        elif is_title and (taken or last in bold):
            titles = [last]
        elif dice and (len(last) < 25 or _ROLL.search(last)):
            titles = [titles[0], dice]
    yield from plain.listed(items, titles, report)


def _classify(lines: Sequence[Line]) -> Iterator[tuple[str, Line]]:
    """Classify each line that is not blank as `grid`, `item` or `prose`."""
    written = [line for line in lines if line[1] and not plain.DIVIDER.fullmatch(line[1])]
    kind, above = "prose", 0
    for (number, text), (_, below) in zip(written, [*written[1:], (0, "")], strict=False):
        piped = text.startswith("|") or _UNDERLINE.fullmatch(below) or _UNDERLINE.fullmatch(text)
        if "|" in text and (piped or kind == "grid"):
            kind = "grid"
        elif _ITEM.match(text) or (kind == "item" and number == above + 1 and text[:1].islower()):
            kind = "item"
        else:
            kind = "prose"
        above = number
        yield kind, (number, text)


def _grids(lines: Sequence[Line], titles: Sequence[str], report: Report) -> Iterator[RandomTable]:
    """Read consecutive pipe tables, starting a new one at each underlined header."""
    heads = [at - 1 for at, (_, text) in enumerate(lines) if at and _UNDERLINE.fullmatch(text)]
    starts = sorted({0, *heads})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        grid = [
            (
                number,
                [cell.strip().replace(r"\|", "|") for cell in _PIPE.split(text.removeprefix("|"))],
            )
            for number, text in lines[start:end]
            if not _UNDERLINE.fullmatch(text)
        ]
        if grid:
            yield from grids.read(grid, titles, report, headed=start in heads)


def _card(section: Section, report: Report) -> WrittenRow:
    cells = {"text": section.title}
    for number, text in section.lines:
        if (found := _FIELD.fullmatch(text)) and found[1] not in cells:
            cells[found[1]] = found[2] or ""
        elif text:
            report(number, "a card needs a new “field: text” here, so this line is left out.")
    return WrittenRow(section.line, cells)
