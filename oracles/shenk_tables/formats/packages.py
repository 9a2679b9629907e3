"""JSON: Datasworn packages, Foundry's RollTables, and what `shenk table show --json` prints."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from shenk import Illegal, Notation
from shenk_tables.formats import numbering
from shenk_tables.formats.cells import tidy
from shenk_tables.formats.numbering import WrittenRow
from shenk_tables.random_tables import RandomTable, Report, Row

DEEPEST = 100
_TOKENS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]\n]')
NOTHING = "Nothing"
_PATH_WORDS = ("oracles", "contents", "collections", "options", "table")
_OWN_ROWS = ("rows", "results", "options")
"""Keys whose list is the enclosing object's own table, and so takes its name and dice."""
_TEMPLATE = re.compile(r"\{\{\w+[>:](?:[\w.]+:)?([^{}]*?([^{}/.]+))\}\}")
_INLINE_ROLL = re.compile(
    r"\[\[(?:/[a-z]{1,10} )?(?P<dice>\(?\d*d\d[\dd+*/() khl-]{0,60})(?P<unit>[^\[\]#]{0,9}?)"
    r" ?(?:#[^\[\]]{0,200})?\]\](?:\{(?P<label>[^{}]{0,200})\})?"
)
_ENRICHERS = {
    r"@Damage\[\(?([^\[\]()]{1,40})\)?\[([\w, ]{1,40})\]\]": r"[[\1]] \2",
    r"@Check\[(?:type:)?([\w-]{1,30})\|dc:(\d{1,3})[^\[\]]{0,80}\]": r"\1 check, DC \2",
    r"&Reference\[(?:\w{1,20}=)?([^\[\]]{1,60})\]": r"\1",
}
"""Markup that common game systems add to Foundry's, and its plain-text replacement."""


class Object(dict[str, Any]):
    """A JSON object that knows its line."""

    line = 1

    def words(self, *keys: str) -> str:
        """The text of the first of these fields that is not empty."""
        values = (self.get(key) for key in keys)
        return next((tidy(str(v)) for v in values if isinstance(v, str | int) and v != ""), "")

    def objects(self, key: str) -> list["Object"]:
        value = self.get(key)
        return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, Object)]


def is_json(text: str) -> bool:
    return bool(re.match(r"""\s*(\[\s*)?\{\s*(["'“}]|\Z)|\s*\[\s*["\]]""", text))


def read(text: str, report: Report) -> list[RandomTable]:
    found: list[tuple[RandomTable, str]] = []
    for value in _values(text):
        if isinstance(value, list) and all(isinstance(one, str) for one in value):
            written = [WrittenRow(1, {"text": tidy(one)}) for one in value if tidy(one)]
            found += [(table, "") for table in numbering.tables([], written, report)]
        package = [value.words("_id")] if isinstance(value, Object) else []
        found += _walk(value, package, "", report)
    names = Counter(table.name for table, _ in found)
    for table, within in found:
        if within and names[table.name] > 1:
            table.name = f"{within}: {table.name}"
    return [table for table, _ in found]


def _values(text: str) -> Iterator[Any]:
    """Decode one JSON value, or one per line as in Foundry's packs, noting each object's line."""
    line, opened, closed = 1, list[int](), list[int]()
    for token in _TOKENS.findall(text):
        line += token.count("\n")
        if token in "{[":
            opened.append(line)
            if len(opened) > DEEPEST:
                raise Illegal(f"line {line}: it is nested past the limit of {DEEPEST} levels.")
        elif token in "}]" and opened:
            first_line = opened.pop()
            if token == "}":
                closed.append(first_line)
    lines = iter(closed)

    def located(pairs: list[tuple[str, Any]]) -> Object:
        found = Object(pairs)
        found.line = next(lines, 1)  # the decoder finishes objects in the order that they close
        return found

    decoder, at = json.JSONDecoder(object_pairs_hook=located, strict=False), 0
    while start := re.compile(r"\S").search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise Illegal(f"line {error.lineno}: it is not sound JSON ({error.msg}).") from None
        except ValueError:
            raise Illegal("it holds a number that is too long to read.") from None
        yield value


def _walk(
    value: Any, path: list[str], within: str, report: Report
) -> Iterator[tuple[RandomTable, str]]:
    """Each table at any depth, with the name of the collection that it is in.

    Any list whose objects have totals is one, as a truth's options or a site's dangers are.
    """
    if isinstance(value, list):
        for at, inner in enumerate(value):
            yield from _walk(inner, [*path, str(at)], within, report)
    if not isinstance(value, Object):
        return
    name = value.words("name")
    for key, inner in value.items():
        rows = value.objects(key) if isinstance(inner, list) else []
        is_ranged = any("range" in row or "roll" in row or "min" in row for row in rows)
        if (
            rows
            and (key in _OWN_ROWS[:2] or is_ranged)
            and (table := _table(value, key, path, report))
        ):
            if key not in _OWN_ROWS:
                table.name, table.ids = f"{name or within} {key}", []
            elif not name:  # it belongs to a row of another
                table.name = f"{within} {path[-1]}".strip() if within else table.name
            yield table, within
        keyed = [*path, key] if key not in _PATH_WORDS else path
        yield from _walk(inner, keyed, name or within, report)


def _table(table: Object, key: str, path: list[str], report: Report) -> RandomTable | None:
    rows, id = table.objects(key), table.words("_id", "id")
    foundry = key == "results" or any("range" in row for row in rows)
    pairs = [(row, _foundry(row, id) if foundry else _datasworn(row, table)) for row in rows]
    if foundry and not any(row.get("range") for row in rows):
        written = [WrittenRow(row.line, cells, weight=row.words("weight")) for row, cells in pairs]
        (found,) = numbering.tables([], written, report)
    elif ranged := [
        _row(row, span, cells, report) for row, cells in pairs if (span := _span(row, report))
    ]:
        dice = table.words("dice", "formula")
        if key not in _OWN_ROWS:  # it may cover only part of a d100, so roll within its range
            low, high = min(row.low for row in ranged), max(row.high for row in ranged)
            dice = numbering.from_to(low, high)
        found = numbering.ranged([], ranged, report, dice)
    else:
        return None
    credits = (
        f"{s.words('title')}, {s.words('license')}".strip(", ") for s in table.objects("_source")
    )
    found.name, found.stacks = table.words("name") or "".join(path[-1:]), foundry
    found.about = " ".join([_strip_html(table.words("summary", "description")), *credits]).strip()
    found.ids = list(filter(None, [id, id.partition(":")[2], "" if foundry else "/".join(path)]))
    return found


def _span(row: Object, report: Report) -> tuple[int, int] | None:
    """A row's range of totals. A row without one is a heading, and cannot be rolled."""
    holder = next(iter(row.objects("roll")), row)
    ends = row.get("range") or [holder.get("min"), holder.get("max")]
    if ends == [None, None] and "weight" not in row:
        return None
    if isinstance(ends, list) and len(ends) == 2:
        numbers = [re.fullmatch(r"(-?\d{1,9})(\.0)?", str(end)) for end in ends]
        if numbers[0] and numbers[1] and int(numbers[0][1]) <= int(numbers[1][1]):
            return int(numbers[0][1]), int(numbers[1][1])
    report(row.line, "the row's range is not two whole numbers, low and high, so it is left out.")
    return None


def _datasworn(row: Object, table: Object) -> dict[str, str]:
    labels = next(iter(table.objects("column_labels")), Object())
    template = next((one.words("text") for one in row.objects("template")), "")
    creature = re.split("[/.]", row.words("npc"))[-1].replace("_", " ").capitalize()
    keys = [key for key in ("text", "result", "name", "summary", "description") if row.words(key)]
    texts = {"text": template or row.words(*keys) or creature or NOTHING}
    texts |= {
        labels.words(key) or key: row.words(key)
        for key in ("text2", "text3", *keys[1:], "quest_starter")
    }
    return {
        column: re.sub(r"__(.+?)__", r"\1", _TEMPLATE.sub(r"[\2](oracle_rollable:\1)", text))
        for column, text in texts.items()
        if text
    }


def _row(row: Object, span: tuple[int, int], cells: dict[str, str], report: Report) -> Row:
    """Build a row with the extra rolls in `oracle_rolls`, except those its text links to."""
    made, rolls = Row(row.line, *span, cells), row.objects("oracle_rolls")
    automatic = [roll for roll in rolls if roll.get("auto") is not False]
    made.is_plain = bool(rolls) and not (automatic or "template" in row)
    for roll in automatic:
        oracle, times = roll.words("oracle"), roll.words("number_of_rolls") or "1"
        if not re.fullmatch(r"\d\d?", times):
            report(row.line, "number_of_rolls must be a whole number under 100, and is read as 1.")
            times = "1"
        linked = bool(oracle) and f":{oracle.rpartition(':')[2]})" in cells["text"]
        made.then += [oracle] * (int(times) - linked)
        made.distinct = roll.words("duplicates") in ("", "reroll")
        try:
            made.then_dice = roll.words("dice") and str(Notation(roll.words("dice")))
        except Illegal as error:
            report(row.line, f"{error} The other table's own dice are used.")
    return made


def _foundry(row: Object, table: str) -> dict[str, str]:
    """A Foundry result's cells. One that is a table rolls on it once, whatever its description."""
    name, more = (_strip_html(row.words(*keys)) for keys in (("text", "name"), ("description",)))
    if "RollTable" in row.words("documentUuid", "documentCollection", "collection"):
        id = row.words("documentUuid", "documentId", "resultId").rpartition(".")[2]
        name = "Roll again" if id and id == table else f"@RollTable[{id or name}]{{{name or id}}}"
        more = "" if id == table or re.search(r"(?i)\broll", more) else more
    text = ": ".join(dict.fromkeys(filter(None, (name, more))))
    for enricher, words in _ENRICHERS.items():
        text = re.sub(enricher, words, text)
    return {"text": _INLINE_ROLL.sub(_inline_roll, text) or NOTHING}


def _inline_roll(roll: re.Match[str]) -> str:
    """Convert a Foundry inline roll to `[[dice]]`, or to its label if that includes the dice."""
    if re.search(r"\dd\d", label := roll["label"] or ""):
        return label
    dice, unit = roll["dice"].rstrip(), (" " if roll["dice"].endswith(" ") else "") + roll["unit"]
    return f"[[{dice}]]{unit.rstrip()}{f' ({label})' if label else ''}"


class _TextExtractor(HTMLParser):
    words = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("p", "br", "div", "li", "td"):
            self.words += " "

    def handle_data(self, data: str) -> None:
        if self.cdata_elem is None:  # not inside <script> or <style>
            self.words += data


def _strip_html(html: str) -> str:
    if not re.search(r"<[a-zA-Z/]|&\w+;|&#", html):
        return html
    (parser := _TextExtractor()).feed(html)
    parser.close()
    return tidy(parser.words)
