"""JSON: Datasworn packages, Foundry's RollTables, and what `shenk table show --json` prints."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from shenk import Illegal
from shenk_tables.books import RandomTable, Report, Row
from shenk_tables.formats import numbering
from shenk_tables.formats.cells import tidy
from shenk_tables.formats.numbering import Entry

DEEPEST = 100
_TOKENS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]\n]')
_PATH_WORDS = ("oracles", "contents", "collections")


class Object(dict[str, Any]):
    """A JSON object that knows its line."""

    line = 1

    def words(self, *keys: str) -> str:
        """The first of these fields that has any."""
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
            entries = [Entry(1, {"text": tidy(one)}) for one in value if tidy(one)]
            found += [(table, "") for table in numbering.tables([], entries, report)]
        package = [value.words("_id")] if isinstance(value, Object) else []
        found += _walk(value, package, "", report)
    names = Counter(table.name for table, _ in found)
    for table, within in found:
        table.name = f"{within}: " * bool(within and names[table.name] > 1) + table.name
    return [table for table, _ in found]


def _values(text: str) -> Iterator[Any]:
    """One value, or one a line as in Foundry's packs."""
    line, opened, closed = 1, list[int](), list[int]()
    for token in _TOKENS.findall(text):
        line += token.count("\n")
        if token in "{[":
            opened.append(line)
            if len(opened) > DEEPEST:
                raise Illegal(f"line {line}: it is nested past the limit of {DEEPEST} levels.")
        elif token in "}]" and opened:
            closed += [opened.pop()][: token == "}"]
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
    """Each table at any depth, with the name of the collection that it is in."""
    if isinstance(value, Object) and (rows := value.objects("rows") or value.objects("results")):
        if table := _table(value, rows, path, report):
            yield table, within
    elif isinstance(value, Object):
        for key, inner in value.items():
            keyed = [*path, key] if key not in _PATH_WORDS else path
            yield from _walk(inner, keyed, value.words("name") or within, report)
    elif isinstance(value, list):
        for inner in value:
            yield from _walk(inner, path, within, report)


def _table(
    table: Object, rows: list[Object], path: list[str], report: Report
) -> RandomTable | None:
    foundry = "results" in table
    worded = [(row, _foundry(row) if foundry else _datasworn(row, table)) for row in rows]
    if foundry and not any(row.get("range") for row in rows):
        entries = [Entry(row.line, cells, weight=row.words("weight")) for row, cells in worded]
        (found,) = numbering.tables([], entries, report)
    elif ranged := [
        Row(row.line, *span, cells, _then(row, cells, report))
        for row, cells in worded
        if (span := _span(row, report))
    ]:
        found = numbering.ranged([], ranged, report, table.words("dice", "formula"))
    else:
        return None
    credits = (
        f"{s.words('title')}, {s.words('license')}".strip(", ") for s in table.objects("_source")
    )
    found.name, found.stacks = table.words("name") or "".join(path[-1:]), foundry
    found.about = " ".join([_unmarked(table.words("summary", "description")), *credits]).strip()
    found.ids = list(filter(None, [table.words("_id", "id"), "/".join(path) * (not foundry)]))
    return found


def _span(row: Object, report: Report) -> tuple[int, int] | None:
    """A row with none is a heading, and cannot be rolled."""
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
    linked = re.sub(
        r"\{\{\w+[>:](?:\w+:)?([^{}]*?([^{}/]+))\}\}", r"[\2](oracle_rollable:\1)", template
    )
    more = {
        labels.words(key) or key: row.words(key) for key in ("text2", "text3") if row.words(key)
    }
    return {"text": re.sub(r"__(.+?)__", r"\1", linked or row.words("text", "result"))} | more


def _then(row: Object, cells: dict[str, str], report: Report) -> list[str]:
    """What `oracle_rolls` asks for, less what the text already links to."""
    then = []
    for roll in row.objects("oracle_rolls"):
        oracle, times = roll.words("oracle"), roll.words("number_of_rolls") or "1"
        if not re.fullmatch(r"\d\d?", times):
            report(row.line, "number_of_rolls must be a whole number under 100, and is read as 1.")
            times = "1"
        linked = bool(oracle) and f":{oracle.rpartition(':')[2]})" in cells["text"]
        then += [oracle] * (int(times) - linked)
    return then


def _foundry(row: Object) -> dict[str, str]:
    name, more = (_unmarked(row.words(*keys)) for keys in (("text", "name"), ("description",)))
    if "RollTable" in row.words("documentUuid", "documentCollection", "collection"):
        id = row.words("documentUuid", "documentId", "resultId").rpartition(".")[2]
        name = f"@RollTable[{id or name}]{{{name or id}}}"
    return {"text": ": ".join(dict.fromkeys(filter(None, (name, more))))}


class _Words(HTMLParser):
    words = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.words += " " * (tag in ("p", "br", "div", "li", "td"))

    def handle_data(self, data: str) -> None:
        self.words += data * (self.cdata_elem is None)


def _unmarked(html: str) -> str:
    if not re.search(r"<[a-zA-Z/]|&\w+;|&#", html):
        return html
    (parser := _Words()).feed(html)
    parser.close()
    return tidy(parser.words)
