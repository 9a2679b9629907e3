"""One table, in every format and as people really save it."""

import csv
import io
import json
import re
from contextlib import suppress
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit import shenk
from shenk import Illegal
from shenk_tables import formats
from shenk_tables.checking import problems

ROWS = [(1, 2, "Fog, thick as wool"), (3, 3, "A café’s cat"), (4, 10, "Rain"), (11, 12, "Hail")]


def mark(low, high, dash="-"):
    return str(low) if low == high else f"{low}{dash}{high}"


def sheet(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def lines(form, rows, dash="-"):
    return "".join(form.format(mark(low, high, dash), text) + "\n" for low, high, text in rows)


def datasworn(rows, row):
    table = {"name": "Sky", "dice": f"1d{rows[-1][1]}", "rows": [row(*one) for one in rows]}
    return json.dumps({"oracles": {"a": {"collections": {"b": {"contents": {"sky": table}}}}}})


def foundry(rows, words):
    results = [{"range": [low, high], "weight": 1, **words(text)} for low, high, text in rows]
    return json.dumps({"name": "Sky", "formula": f"1d{rows[-1][1]}", "results": results}, indent=1)


WRITERS = {
    "plain": lambda rows: f"d{rows[-1][1]} Sky\n" + lines("{} {}", rows),
    "plain with stops": lambda rows: lines("{}. {}", rows, "–"),
    "plain weights": lambda rows: "".join(f"{text} ^{b - a + 1}\n" for a, b, text in rows),
    "pipes": lambda rows: "# Sky\n\n| Roll | Result |\n|---|---|\n" + lines("| {} | {} |", rows),
    "no outer pipes": lambda rows: "Roll | Result\n:--|--\n" + lines("{} | {}", rows, " – "),
    "csv": lambda rows: sheet([("Roll", "Result"), *((mark(a, b), t) for a, b, t in rows)]),
    "semicolons": lambda rows: sheet([(mark(a, b), text) for a, b, text in rows], ";"),
    "min and max": lambda rows: sheet([("Min", "Max", "Text"), *rows], "\t"),
    "weights": lambda rows: sheet([("Result", "Weight"), *((t, b - a + 1) for a, b, t in rows)]),
    "datasworn 0.0.10": lambda rows: datasworn(
        rows, lambda a, b, t: {"min": a, "max": b, "text": t}
    ),
    "datasworn 0.1": lambda rows: datasworn(
        rows, lambda a, b, t: {"roll": {"min": a, "max": b}, "text": t}
    ),
    "foundry": lambda rows: foundry(rows, lambda text: {"type": 0, "text": text}),
    "foundry 13": lambda rows: foundry(rows, lambda t: {"name": "", "description": f"<p>{t}</p>"}),
}
SAVED = {
    "clean": lambda text: text.encode(),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows": lambda text: text.encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").rstrip().encode(),
    "decomposed": lambda text: text.replace("é", "e\u0301").encode(),
    "blank lines": lambda text: f"\n\n{text}\n \n".encode(),
    "from a chat": lambda text: f"```text\n{text}\n```\n".encode(),
}


def read(text):
    """The rows of the only table, in a file that has nothing wrong with it."""
    book = formats.parse(text, "sky.txt") if isinstance(text, str) else formats.read(text)
    assert problems(book, lambda reference: False) == []
    (table,) = book.tables
    return [(row.low, row.high, row.text) for row in table.rows]


@pytest.mark.parametrize("form", WRITERS)
def test_a_format_is_known_by_its_content_however_it_was_saved(form, tmp_path):
    for name, save in SAVED.items():
        (path := tmp_path / "sky.dat").write_bytes(save(WRITERS[form](ROWS)))
        assert read(path) == ROWS, name


words = st.sampled_from(["fog", "Éowyn's", "rain,", "wolves;", "“hail”", 'a "thaw"', "雪", "&"])
texts = st.lists(words, max_size=4).map(lambda more: " ".join(["Some", *more, "sleet"]))
entries = st.lists(st.tuples(st.integers(1, 9), texts), min_size=3, max_size=7)


@pytest.mark.parametrize("form", WRITERS)
@given(entries)
def test_what_is_written_is_what_is_read(form, entries):
    ends = accumulate(width for width, _ in entries)
    rows = [(end - width + 1, end, text) for end, (width, text) in zip(ends, entries, strict=True)]
    assert read(WRITERS[form](rows)) == rows


@pytest.mark.parametrize("form", WRITERS)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(form, data):
    tokens = re.findall(r"(?s)\w+|.", WRITERS[form](ROWS))
    junk = st.sampled_from(["", "\n", *'|,;"-#^[]{}0', "null", "[]", "99999999", "d0", "\n## a\n"])
    for at, token in data.draw(st.lists(st.tuples(st.integers(0, 999), junk), max_size=4)):
        tokens[at % len(tokens)] = token
    with suppress(Illegal):
        book = formats.parse(text := "".join(tokens), "sky.txt")
        assert all(table.rows for table in book.tables)
        assert all(0 < one.line <= text.count("\n") + 1 for one in problems(book, bool))


CSV = WRITERS["csv"](ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "The sky over the fen,\n,\n" + CSV,
        "# Exported on Friday\n# By the club\n" + CSV,
        "sep=,\n" + CSV.replace("\n3", "\n,\n3").replace("\n", ",\n"),
        CSV.replace("1-2", "2-Jan").replace("4-10", "10-Apr").replace("11-12", "12-Nov"),
        CSV.replace("1-2", "1/2/2026").replace("4-10", "2026-04-10").replace("11-12", "Nov-12"),
        CSV.replace("1-2", "'01−02").replace("\n3", "\n3.0").replace("11-12", "11..12"),
        WRITERS["weights"](ROWS) + "Total,12\n",
        "## Sky\n\n" + WRITERS["min and max"](ROWS),
        "--- \ntags: fen \n--- \n" + WRITERS["pipes"](ROWS),
        sheet([("Result", "Weight"), *((text, f"{b - a + 1:.2E}") for a, b, text in ROWS)]),
        "// the sky\n" + WRITERS["foundry"](ROWS),
        "SKY\nd12 Result\n1—2 Fog, thick\nas wool\n3 A café’s cat\n\n4 to 10 Rain\n11-12\nHail\n",
    ],
)
def test_titles_blank_rows_dashes_and_a_spreadsheets_dates_change_nothing(text):
    assert read(text) == ROWS


@pytest.mark.parametrize(
    ("text", "dice", "spans"),
    [
        ("Fog\nRain, mostly\n3 wolves\n", "d3", [(1, 1), (2, 2), (3, 3)]),
        ("- Fog\n- Rain\n", "d2", [(1, 1), (2, 2)]),
        ("2-6 Fog\n7 Rain\n8-12 Hail\n", "2d6", [(2, 6), (7, 7), (8, 12)]),
        ("01-50 Fog\n51-00 Rain\n", "d100", [(1, 50), (51, 100)]),
        ("11-36 Fog\n41-66 Rain\n", "d66", [(11, 36), (41, 66)]),
        (
            "| dice: 1d6;1d6 | Result |\n|-|-|\n| 1-2;1-6 | Fog |\n| 3-6;1-6 | Rain |\n",
            "d66",
            [(11, 26), (31, 66)],
        ),
    ],
)
def test_the_dice_are_as_stated_or_as_the_rows_imply(text, dice, spans):
    assert [row[:2] for row in read(text)] == spans
    assert formats.parse(text, "sky").tables[0].dice == dice


def test_a_file_holds_several_tables_under_their_headings():
    text = (
        "# Fen\nNotes.\n\n## Sky\n1. Fog\n2. Rain\n\n## Beasts\n| d4 | Beast |\n|-|-|\n|1-4|Eel|\n"
    )
    found = formats.parse(text, "fen.md").tables
    assert [(one.name, len(one.rows)) for one in found] == [("Sky", 2), ("Beasts", 1)]


def test_a_package_of_four_megabytes_loads(tmp_path):
    rows = [{"roll": {"min": n, "max": n}, "text": f"Omen {n}. " * 8} for n in range(1, 101)]
    tables = {f"t{n}": {"name": f"T{n}", "dice": "1d100", "rows": rows} for n in range(360)}
    (path := tmp_path / "big.json").write_text(json.dumps({"oracles": {"a": {"contents": tables}}}))
    assert path.stat().st_size > 4_000_000
    assert shenk("table", "check", path).stdout == "360 tables, 36000 rows: nothing wrong.\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"Roll,Result\n", "holds no table"),
        (b"PK\x03\x04\x14\x00", "a spreadsheet"),
        (b"\x00\x01\x02\xff" * 50, "not text"),
        (b"<table><tr><td>Fog", "HTML"),
        (b'{"name": "Sky",\n"results": [', "line 2: it is not sound JSON"),
        (b'{"a":' * 200, "limit of 100 levels"),
        (b"Fog\n" * 200_001, "limit of 200,000 lines"),
        (b"Fog\n" + b"x" * 20_001, "line 2: it is over the limit of 20,000"),
        (b" " * 20_000_001, "limit of 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(data, cause, tmp_path):
    (path := tmp_path / "sky.csv").write_bytes(data)
    with pytest.raises(Illegal, match=rf"^sky\.csv.*{cause}"):
        formats.read(path)


@pytest.mark.parametrize(
    "text",
    [
        "d12 Sky d12 Sky\n1–2 Fog, thick as wool 4–10 Rain\n3 A café’s cat 11–12 Hail\n",
        "1-2. Fog, thick as wool    3. A café’s cat\n4-10. Rain    11-12. Hail\n",
        "**d12 Sky**\n1-2 Fog, thick as wool\n47\n3 A café’s cat\n4-10 Rain\n11-12 Hail\n",
        "|d12|1-2|3|4-10|11-12|\n|-|-|-|-|-|\n|Sky|Fog, thick as wool|A café’s cat|Rain|Hail|\n",
    ],
)
def test_the_layout_of_a_page_changes_nothing(text):
    assert read(text) == ROWS


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 Seen with\n3 well-\nfed men\n2 Fog\n3 Rain\n", "Seen with 3 well-fed men|Fog|Rain"),
        ("1 Take 2 or 3 eggs\nhome\n2 Fog\n3 Rain\n", "Take 2 or 3 eggs home|Fog|Rain"),
        ("Sky\n• Fog and\nrain\n• Hail\n", "Fog and rain|Hail"),
        ("d3 Sky: 1. Fog 2. Rain 3. Hail", "Fog|Rain|Hail"),
        ("Complication\nFog\nRain\n", "Fog|Rain"),
    ],
)
def test_each_entry_is_told_from_what_is_around_it(text, rows):
    assert [row[2] for row in read(text)] == rows.split("|")


def test_a_d66_may_be_a_square():
    faces = range(1, 7)
    text = sheet([["d66", *faces], *([a, *(f"Omen {a}{b}" for b in faces)] for a in faces)])
    assert read(text) == [(n := 10 * a + b, n, f"Omen {n}") for a in faces for b in faces]


def test_tables_may_stand_side_by_side():
    found = formats.parse("d2,Sky,,d3,Beast\n1,Fog,,1,Eel\n2,Rain,,2,Rat\n,,,3,Owl\n", "fen").tables
    assert [(one.name, one.dice, len(one.rows)) for one in found] == [
        ("Sky", "d2", 2),
        ("Beast", "d3", 3),
    ]
