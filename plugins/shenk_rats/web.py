"""The web of hatred: its link rules, and ways along it."""

from collections.abc import Iterable
from itertools import pairwise

from shenk import Fact, Table, Timeline, World, facts, mentioned
from shenk_rats.drafts import line
from shenk_rats.state import KINDS, Hatred, Link, Rat, kind_of, living
from shenk_rats.words import sentence

NEAR = 30
"""How many hatreds a Change is felt by, or a new one may be linked to.

Only after several generations is a web any larger.
"""


def neighbours(world: World, hatred: str) -> list[str]:
    return [end for link in links_of(world, hatred) for end in link.ends if end != hatred]


def links_of(world: World, hatred: str) -> list[Link]:
    return world.where(Link, ends=hatred)


def description(world: World, link: Link) -> Fact:
    return facts(world, link.id)[-1]


def reword(world: World, fact: Fact, text: str) -> None:
    """Scenes quote a link's description alone, so it has to say what it is about."""
    ends = [world.get(Hatred, end) for end in world.get(Link, fact.subject).ends]
    lead = f"{ends[0].name} and {ends[1].name}: " * (len(mentioned(text, ends)) < 2)
    fact.text = sentence(lead + text)


def distances(world: World, starts: Iterable[str], most: int = NEAR) -> dict[str, int]:
    """How many links away each hatred is, nearest first, until about so many have been found."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for hatred in queue:
        if len(found) >= most:
            break
        for neighbour in neighbours(world, hatred):
            if neighbour not in found:
                found[neighbour] = found[hatred] + 1
                queue.append(neighbour)
    return found


def around(world: World, near: Iterable[str]) -> list[Fact]:
    """What is true of these hatreds and their links, of the Rats in play, and of nobody's."""
    rats = living(world)
    hatreds = {*near, *(id for rat in rats for id in rat.hatreds)}
    if world.count(Hatred) <= NEAR:
        return facts(world)
    links = (link.id for link in world.where(Link, ends=hatreds))
    return world.where(Fact, subject={"", *hatreds, *links, *(rat.id for rat in rats)}, until=None)


def fault(world: World, hatred: Hatred, without: str = "") -> str:
    """How a hatred breaks the link rules, or would if its link to `without` were cut."""
    linked = [world.get(Hatred, id) for id in neighbours(world, hatred.id) if id != without]
    if len(linked) < 2:
        return "needs at least two links"
    if world.count(Rat) > 1 and all(other.rat == hatred.rat for other in linked):
        return "needs a link to another Rat's hatred"
    return ""


def weave(table: Table, rats: Iterable[Rat]) -> None:
    """Link new Rats' hatreds to one another and into the web, as evenly as the rules allow."""
    for rat in rats:
        for a, b in pairwise(table.get(Hatred, id) for id in rat.hatreds):
            connect(table, a, b)
    held = {id for rat in living(table) for id in rat.hatreds}
    hatreds = table.where(Hatred, id=held | {hatred.id for hatred in table.last(Hatred, NEAR)})
    rivals = {hatred.rat for hatred in hatreds if table.get(Rat, hatred.rat).rival}
    # Rivals choose first, and choose a player's hatred: that is how their Changes reach one.
    for hatred in sorted(hatreds, key=lambda hatred: hatred.rat not in rivals):
        while fault(table, hatred):
            linked = {hatred.id, *neighbours(table, hatred.id)}
            other = min(
                (other for other in hatreds if other.id not in linked),
                key=lambda other: (
                    other.rat == hatred.rat,
                    other.rat in rivals and hatred.rat in rivals,
                    not fault(table, other),
                    len(links_of(table, other.id)),
                    table.random.random(),
                ),
            )
            connect(table, hatred, other)


def connect(table: Table, a: Hatred, b: Hatred) -> Fact:
    """Draw a line. Its description holds for as long as both ends stand as they do."""
    link = table.add(Link(id=f"{a.id}+{b.id}", ends=[a.id, b.id]))
    standing = [f for end in link.ends for f in facts(table, end) if f.aspect == "standing"]
    fact = Fact(subject=link.id, text=describe(table, link), aspect="link")
    fact.causes = [cause.id for cause in standing]
    fact.year = max((cause.year or 0 for cause in standing), default=None)
    return Timeline(table).add(fact)


def describe(table: Table, link: Link) -> str:
    """A fresh description of a link."""
    order = ["legacy", *KINDS]
    ends = [(kind_of(table, h), h.name) for h in (table.get(Hatred, id) for id in link.ends)]
    (first, a), (second, b) = sorted(ends, key=lambda end: order.index(end[0]))
    return line(table, "link/legacy" if first == "legacy" else f"link/{first}-{second}", a=a, b=b)
