"""Compare what shenk reads in whole collections of tables with the files themselves.

    python benchmarks/comparing.py FOLDER... [-v]

The files are read here a second time, by `json` and by markdown-it alone. A table is dropped if
shenk neither reads nor mentions it. A row is wrong if its totals, its dice or its words differ.
"""

import html
import json
import re
import sys
from collections import Counter
from pathlib import Path

from markdown_it import MarkdownIt

from shenk import Illegal, Notation
from shenk_tables import formats


def words(text):
    text = re.sub(r"\]\([^)]*\)|<[^<>]*>|@\w+\[[^\]]*\]|\{\{[^{}]*\}\}", " ", str(text))
    return Counter(re.findall(r"[^\W_]+", html.unescape(text).casefold()))


def has(row, *texts):
    read = words(" ".join(row.cells.values()))
    return all(word in read for text in texts for word in words(text))


def json_tables(value):
    """Each as its name, its dice, and its rows' totals and texts."""
    if isinstance(value, list):
        for inner in value:
            yield from json_tables(inner)
    if not isinstance(value, dict):
        return
    for inner in value.values():
        rows = [one for one in inner if isinstance(one, dict)] if isinstance(inner, list) else []
        found = []
        for row in rows:
            ends = row.get("roll") if isinstance(row.get("roll"), dict) else row
            low, high = row.get("range") or (ends.get("min"), ends.get("max"))
            keys = ("text", "text2", "text3", "name", "summary", "description")
            texts = [] if "template" in row else [row[key] for key in keys if row.get(key)]
            if "RollTable" in str(row.get("documentUuid")):  # which is a draw, and has no words
                texts = []
            if low is not None:
                found.append((int(low), int(high), texts))
        if found:
            yield value.get("name", "?"), value.get("formula") or value.get("dice"), found
        yield from json_tables(inner)


def compare_json(text, book):
    decoder, at, left = json.JSONDecoder(strict=False), 0, list(book.tables)
    while start := re.compile(r"\S").search(text, at):
        value, at = decoder.raw_decode(text, start.start())
        for name, dice, rows in json_tables(value):

            def wrong(table, rows=rows):
                return [
                    (low, high, texts)
                    for low, high, texts in rows
                    if not any(
                        (r.low, r.high) == (low, high) and has(r, *texts) for r in table.rows
                    )
                ]

            alike = [one for one in left if len(one.rows) == len(rows)]
            table = next((one for one in alike if not wrong(one)), None)
            table = table or next((one for one in left if name in one.name), None)
            if not table:
                yield name, len(rows), None
                continue
            left.remove(table)
            is_other_die = dice and Notation(dice).totals() != Notation(table.dice).totals()
            yield name, len(rows), rows if is_other_die else wrong(table)


def markdown_tables(text):
    """Each as its rows, with their lines."""
    tables, is_cell = [], False
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append((token.map[0] + 1, cells := []))
            is_cell = True
        elif token.type == "table_close":
            is_cell = False
        elif token.type == "inline" and tables and is_cell:
            cells.append(token.content.strip("*_ "))
    return tables


def compare_markdown(text, book):
    read = {}
    for table in book.tables:
        for row in table.rows:
            read.setdefault(row.line, []).append((table, row))
    for rows in markdown_tables(text):
        (top, header), *body = [(n, cells) for n, cells in rows if any(cells)] or [(0, [])]
        lines = {n for n, _ in rows}
        if not body or any(one.line in lines for one in book.problems):
            yield f"line {top}", len(body), "named" if body else []
        elif not lines & read.keys():
            yield f"line {top}", len(body), None
        else:
            shown = " ".join(t.name + t.about for n in lines for t, _ in read.get(n, ()))
            there = [pair for n in lines for pair in read.get(n, ())]
            wrong = [
                cells for n, cells in body if not is_read(cells, header, read.get(n, there), shown)
            ]
            yield f"line {top}", len(body), wrong


def is_read(cells, header, found, titles):
    """All its words are in rows of that line. If it starts with a roll, one of them has that."""
    if cells[0] == "--":  # which marks a row that cannot come up
        return True
    kept = words(" ".join([titles, *(" ".join([*r.cells, *r.cells.values()]) for _, r in found)]))
    said = [word for cell in cells for word in words(cell) if not re.fullmatch(r"\d*d?\d+", word)]
    if any(word not in kept and word not in words(" ".join(header)) for word in said):
        return False
    span = re.fullmatch(r"(\d+)(?: ?[-–] ?(\d+))?", cells[0])
    die = re.fullmatch(r"(?i)\d?d\d+", header[0])
    if not (span and (die or header[0].lower() == "roll")) or not any(map(words, cells[1:])):
        return True
    low, high = int(span[1]) or 100, int(span[2] or span[1]) or 100
    return any(
        (row.low, row.high) == (low, high)
        and (not die or Notation(die[0]).totals() == Notation(table.dice).totals())
        for table, row in found
    )


def main(folders, verbose):
    for folder in folders:
        count = Counter()
        for path in sorted(
            p for p in Path(folder).rglob("*") if p.suffix in (".json", ".db", ".md")
        ):
            text = path.read_text("utf-8-sig")
            try:
                book = formats.read(path)
            except Illegal as refusal:
                book = formats.TableFile(path.name, [], [])
                count["files refused"] += 1
                reason = str(refusal)
            for name, rows, wrong in (compare_markdown if path.suffix == ".md" else compare_json)(
                text, book
            ):
                count.update(tables=1, rows=rows)
                if wrong == "named":
                    count["named in a report"] += 1
                elif wrong is None:
                    count["dropped"] += 1
                else:
                    count["wrong rows"] += len(wrong)
                if verbose and (wrong is None or (wrong and wrong != "named")):
                    print(path, name, str(wrong and wrong[0])[:200], "" if book.tables else reason)
        print(f"{Path(folder).name}: {dict(count)}")


if __name__ == "__main__":
    main([one for one in sys.argv[1:] if one != "-v"], "-v" in sys.argv)
