"""Parsing the references in a row: slots, other tables, dice, and "roll again"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from shenk import Illegal, Notation, fold
from shenk_tables.random_tables import RandomTable, Row

_DICE_TERM = r"\d{0,3}d(?:\d{1,4}|%|F)(?:k[hl]\d)?"
_NUMBER = r"\d{1,5}(?:,\d{3})*(?![\w%])"
_SUM = rf"{_DICE_TERM}(?: ?[-+−] ?(?:{_DICE_TERM}|{_NUMBER})){{0,3}}"
_DICE = rf"(?:\({_SUM}\)(?= ?[x×*/] ?\d)|{_SUM})(?: ?[x×*/] ?{_NUMBER})?"
_STATISTIC = re.compile(r"(?i)(?:\broll(?:s|ing)?(?: an?)?|\b(?:damage|dmg|hd|hit dice):?) $")
_DAMAGE = r"(?i) ?(?:damage|dmg|slashing|piercing|bludgeoning|hd|hit di)"
_TIMES = {"once": 1, "again": 1, "twice": 2, "two": 2, "thrice": 3, "three": 3, "four": 4}
_CLAUSE_START = r"(?:^|(?<=[.;:,(!?] )|(?<=[(\[])|(?<=\band )|(?<=\bthen ))"
_COUNT = r"once|twice|thrice|again|(?:two|three|four|[2-9]) (?:more )?times|[2-9]x"
_ON_THIS_TABLE = r"(?: more| again)?(?: on (?:this|the same) (?:table|list))?"
_LETTER = r"[\w'’ /&-]"
_NAME = (
    r"(?:the |(?!an? |the ))(?!(?:tables?|appropriate|relevant|following|next)\b)"
    rf"(?:(?P<table>{_LETTER}{{1,60}}?) table\b|(?P<proper>(?-i:[A-Z]){_LETTER}{{,60}}))"
)
_PART = re.compile(
    r"(?<!\{)\{(?P<slot>\w[\w /+-]{0,80})\}"
    r"|\[\[(?:/r(?:oll)? )?(?P<wiki>[^\[\]|]{1,200})(?:\|(?P<alias>[^\[\]]{0,200}))?\]\]"
    r"|\[(?P<label>[^\[\]]{1,200})\]\((?P<url>[^()\s]{1,300})\)"
    r"|@(?P<document>\w{1,30}\[[^\[\]]{1,300})\](?:\{(?P<title>[^{}]{0,200})\})?"
    rf"|(?i:{_CLAUSE_START}roll(?: (?P<times>{_COUNT}))?(?: more)? on (?=[\[{{@]))"
    rf"|(?i:{_CLAUSE_START}roll(?: (?P<rounds>once|twice|thrice))? on (?!this|the same){_NAME})"
    rf"|(?i:{_CLAUSE_START}(?P<again>(?:re-?)?roll (?P<more>{_COUNT})|re-?roll\b){_ON_THIS_TABLE})"
    rf"|(?<![\w/`-])(?<!\ba )(?<!\bthe )(?P<dice>{_DICE})(?![\w%])"
)
_NON_SLOT_HINT = re.compile(r"\[|d[\d%F]|(?i:roll)")
_TIMES_AFTER = re.compile(r" (twice|thrice|(?:two|three|four|[2-9]) times)(?=[.,;]|$| and )")
_SCHEME = re.compile(r"#|(?:datasworn:)?[\w.]*oracle_rollable:|id:[^/]+/oracles/")


class Reference(NamedTuple):
    """`label` is shown if it cannot be followed, which is a problem only if it is `sure`."""

    kind: Literal["slot", "table", "again", "dice"]
    target: str
    label: str
    times: int = 1
    sure: bool = True
    column: str = ""  # the column to use instead of the table's result


@lru_cache(maxsize=20_000)
def parts(text: str) -> tuple[str | Reference, ...]:
    """The text, cut into plain words and references."""
    found: list[str | Reference] = []
    at, times = 0, 1
    for part in _matches(text):
        one = _reference(part)
        end, is_table = part.end(), isinstance(one, Reference) and one.kind == "table"
        if is_table and (after := _TIMES_AFTER.match(text, end)):
            end, times = after.end(), _count(after[1])
        found += [
            text[at : part.start()],
            one._replace(times=times) if times > 1 and isinstance(one, Reference) else one,
        ]
        at, times = end, _count(part["times"])  # as in "roll twice on [[Weather]]"
    return tuple(filter(None, [*found, text[at:]]))


def references(row: Row) -> list[Reference]:
    """Every reference in a row: those in its text, then those in its `then` list."""
    found = [
        one
        for text in ([] if row.is_plain else row.cells.values())
        for one in parts(text)
        if isinstance(one, Reference)
    ]
    return found + follow_ups(row)


def follow_ups(row: Row) -> list[Reference]:
    said = any(isinstance(one, Reference) and one.kind == "again" for one in parts(row.text))
    return [
        Reference("table" if name else "again", name, "") for name in row.then if name or not said
    ]


def rolls_again(row: Row) -> bool:
    return any(one.kind == "again" for one in references(row))


def shown(text: str) -> str:
    """The text as a reader sees it, with each reference replaced by its label."""
    return "".join(part if isinstance(part, str) else part.label for part in parts(text))


def key(name: str) -> str:
    """The form in which names are compared, so that `#wild-beasts` finds "Wild Beasts"."""
    return "-".join(re.findall(r"[^\W_]+", fold(name))) or name


def index(tables: list[RandomTable]) -> dict[str, RandomTable]:
    """Map each table's name and ids, normalised by `key`, to the table."""
    return {key(name): table for table in reversed(tables) for name in (table.name, *table.ids)}


def keys(target: str) -> list[str]:
    """The index keys to try for a link: the whole target, then shorter endings of it."""
    bare = target.rpartition(":")[2].replace("%20", " ").replace("/oracles/", "/")
    return [key(target), key(bare), key(re.split(r"[#/.]", bare.removesuffix(".md"))[-1])]


def _matches(text: str) -> Iterator[re.Match[str]]:
    """Match references. Most rows have only slots, so those are searched only at each brace."""
    if _NON_SLOT_HINT.search(text):
        return _PART.finditer(text)
    return filter(None, (_PART.match(text, brace.start()) for brace in re.finditer("{", text)))


def _reference(part: re.Match[str]) -> str | Reference:
    if part["dice"] and _is_a_statistic(part):
        return part["dice"]
    if dice := _parse_dice(part["dice"] or part["slot"] or part["wiki"] or ""):
        return Reference("dice", dice, part["dice"] or dice)
    if part["slot"]:
        return Reference("slot", part["slot"], part[0])
    if part["wiki"]:
        target, _, column = part["wiki"].partition("::")
        return Reference("table", target, part["alias"] or target.split("#")[-1], column=column)
    if part["url"]:
        sure = bool(_SCHEME.match(part["url"]))
        elsewhere = ":" in part["url"] and not sure  # a web page, or a rule
        return (
            part["label"] if elsewhere else Reference("table", part["url"], part["label"], 1, sure)
        )
    if part["document"]:
        target, sure = part["document"].partition("[")[2], "table" in part["document"].lower()
        return Reference("table", target, part["title"] or target.split(".")[-1], 1, sure)
    if name := part["table"] or part["proper"]:
        return Reference(
            "table", name.strip(), part[0], _count(part["rounds"]), bool(part["table"])
        )
    if part["again"]:
        return Reference("again", "", part[0], _count(part["more"]))
    return part["dice"] or ""


def _is_a_statistic(part: re.Match[str]) -> bool:
    """Whether dice stay unrolled: `Boathook (d8)`, `d6 damage`, `roll 1d6`, not `Wolves (2d6)`."""
    before, after = (
        part.string[max(0, part.start() - 80) : part.start()],
        part.string[part.end() :][:20],
    )
    is_bare, is_harm = part[0].startswith("d"), re.match(_DAMAGE, after)
    if bracket := re.search(r"(\w?)[*_]* ?\(([^()]*)$", before):
        is_alone = not bracket[2] and after[:1] in "),"
        return bool(
            is_harm or (is_bare and after[:1] in "),") or (is_alone and bracket[1] not in ("s", ""))
        )
    return bool(_STATISTIC.search(before) or (is_bare and is_harm))


def _parse_dice(text: str) -> str:
    if not re.match(r"\(?\d*d[\d%F]", text):
        return ""
    try:
        return str(Notation(text.replace(",", "")))
    except Illegal:
        return ""


def _count(words: str | None) -> int:
    first = (words or "once").lower().split()[0]
    return _TIMES.get(first) or int(first[0])
