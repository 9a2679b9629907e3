"""Clocks: things that will come to pass, a tick at a time."""

import re

from shenk import DRAFT, Fact, Illegal, Named, Table, World, bar, capital, fold, named


class Clock(Named):
    collection = "clocks"
    size: int = 6
    ticks: int = 0
    threat: bool = True  # a miss ticks it

    def __str__(self) -> str:
        return f"{self.name} {self.ticks}/{self.size}"

    def row(self) -> list[str]:
        kind = ", a threat" if self.threat else ""
        return [self.name, bar(self.ticks, self.size), f"{self.ticks} of {self.size}{kind}"]


def start(table: Table, text: str) -> None:
    """Start a clock, or resize the one with that name. A size of 0 removes it."""
    name, size = _split_name_and_number(text, 6)
    clock = next((one for one in table.all(Clock) if fold(one.name) == fold(name)), None)
    if clock and not size:
        table.remove(clock)
        return table.say("result", f"{clock.name}: taken away.")
    if not (0 < len(name) <= 80 and 0 < size <= 100):
        raise Illegal("Give a short name, and from 1 to 100 segments: /clock The tide turns 4")
    clock = clock or table.add(Clock(name=capital(name)))
    clock.size = size
    clock.threat = table.confirm("threat", "Is it a threat, which a /miss ticks?")
    return advance(table, clock, 0)


def parse_tick(world: World, text: str) -> tuple[Clock, int]:
    (name, ticks), clocks = _split_name_and_number(text, 1), world.all(Clock)
    if not clocks:
        raise Illegal("There is no clock. /clock starts one.")
    return named(name, clocks) if name or clocks[1:] else clocks[0], ticks


def tick(table: Table, text: str) -> None:
    advance(table, *parse_tick(table, text))


def advance(table: Table, clock: Clock, ticks: int) -> None:
    clock.ticks = max(0, min(clock.size, clock.ticks + ticks))
    table.say("result", rows=[clock.row()])


def reckoning(table: Table, id: str) -> None:
    table.remove(clock := table.get(Clock, id))
    table.add(Fact(subject="", text=(news := f"The clock “{clock.name}” has filled.")))
    brief = f"{news} Tell how it comes to pass."
    table.narrate("reckoning", DRAFT, brief, improvise=True, context=news)


def _split_name_and_number(text: str, default: int) -> tuple[str, int]:
    *words, last = text.split() or [""]
    numbered = re.fullmatch(r"[+-]?\d{1,9}", last)
    return (" ".join(words), int(last)) if numbered else (" ".join(text.split()), default)
