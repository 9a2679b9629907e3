"""Perchance's lists: a name at the margin, and its items indented under it."""

import re

from shenk_tables.formats import numbering
from shenk_tables.formats.cells import excerpt, tidy
from shenk_tables.formats.numbering import WrittenRow
from shenk_tables.random_tables import RandomTable, Report

_NAME = re.compile(r"(\$?[^\W\d]\w*)(?: *= *(.+))?")
_METHOD = r"select[A-Z]|evaluateItem|consumableList|joinItems|get[A-Z]|\w+(?:Case|Form|Tense)"
_LIST = rf"\[([^\W\d]\w*(?:\.(?!{_METHOD})\w+)*)(?:\.selectOne|\.evaluateItem)?\]"
_PART = re.compile(rf"\\(.)|{_LIST}|\{{([^{{}}]*)\}}|(\[[^\[\]]*\])")


def is_perchance(text: str) -> bool:
    lines = [line for _, line in _lines(text)]
    margin = [line for line in lines if not line[0].isspace()]
    is_listed = any(re.match(r"\s+([-*+]|\d+[.)]) ", line) for line in lines)
    is_named = all(_NAME.fullmatch(line) for line in margin) and margin[:1] == lines[:1]
    return is_named and not is_listed and len(margin) < len(lines)


def read(text: str, report: Report) -> list[RandomTable]:
    """A list within a list is a table too, named as in `animal.bird`."""
    lists: dict[str, list[WrittenRow]] = {}
    above: list[tuple[int, str]] = []  # the indent and the name of each list that this line is in

    def add(name: str, number: int, item: str) -> str:
        weighted = re.fullmatch(r"(.*?) ?\^ ?([\d./]+)", item)
        item, weight = weighted.groups() if weighted else (item, "")
        rows = lists.setdefault(name, [])  # before any list that the item makes
        rows.append(
            WrittenRow(
                number, {"text": _PART.sub(lambda part: convert(part, number), item)}, weight=weight
            )
        )
        return item

    def convert(part: re.Match[str], number: int) -> str:
        escaped, name, braced, _ = part.groups()
        if escaped or name:
            return {"s": " ", "n": " "}.get(escaped, escaped) if escaped else f"[[{name}]]"
        if braced and (ends := re.fullmatch(r"(\d{1,6})-(\d{1,6})", braced)):
            return f"[[{numbering.from_to(*sorted(map(int, ends.groups())))}]]"
        if braced and "|" in braced:
            for choice in braced.split("|"):
                add(name := f"line {number}, choice {part.start()}", number, choice or "\u2060")
            return f"[[{name}|{re.sub(r'[][]', '', braced).replace('|', '/')[:200]}]]"
        if braced in ("a", "A", "s"):
            return "(s)" if braced == "s" else f"{braced}(n)"
        report(number, f"{excerpt(part[0])} is Perchance's own code, and is left as it stands.")
        return part[0].replace("{", "(").replace("}", ")")

    for number, line in _lines(text):
        indent = len(line) - len(line.lstrip())
        above = [one for one in above if one[0] < indent]
        if above:
            above.append((indent, f"{above[-1][1]}.{add(above[-1][1], number, tidy(line))}"))
        elif named := _NAME.fullmatch(line):
            above.append((0, named[1]))
            if named[2]:
                add(named[1], number, named[2])
    tables = []
    for name in sorted(lists, key=lambda name: name.lstrip("$") != "output"):
        tables += numbering.tables([], lists[name], report)
        tables[-1].name = name
    return tables


def _lines(text: str) -> list[tuple[int, str]]:
    lines = (re.sub(r"(^|\s)//.*", "", line).expandtabs(2).rstrip() for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]
