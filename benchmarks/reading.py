"""Time to read a table, against its size: `python benchmarks/reading.py`."""

import json
import time
from statistics import median

from shenk_tables import formats


def foundry(rows):
    results = [{"range": [n, n], "text": f"eel {n}"} for n in range(1, rows + 1)]
    return json.dumps({"name": "Catch", "formula": f"1d{rows}", "results": results})


def lines(top, row):
    return lambda rows: top + "".join(row.format(n) for n in range(1, rows + 1))


def wide(columns):
    header = ",".join(f"c{at}" for at in range(columns))
    return f"d20,{header}\n" + "".join(f"{n}{',e' * columns}\n" for n in range(1, 21))


KINDS = {
    "plain text, rows": (lines("", "{0}. eel {0}\n"), 10_000),
    "CSV, rows": (lines("Roll,Result\n", "{0},eel {0}\n"), 10_000),
    "Markdown, rows": (lines("| Roll | Result |\n|-|-|\n", "| {0} | eel {0} |\n"), 10_000),
    "Perchance, rows": (lines("output\n", "  eel {0}\n"), 10_000),
    "Foundry, rows": (foundry, 10_000),
    "CSV, columns": (wide, 300),
}


def seconds(text):
    start = time.perf_counter()
    formats.parse(text, "catch")
    return time.perf_counter() - start


if __name__ == "__main__":
    for kind, (write, size) in KINDS.items():
        small, large = write(size), write(10 * size)
        ratio = median(seconds(large) / seconds(small) for _ in range(3))
        print(f"{kind}: {10 * size:,} take {ratio:.1f} times as long as {size:,}")
