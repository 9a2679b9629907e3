"""The web of hatred: its link rules, and distances along it."""

from collections.abc import Iterable

from shenk import Authored, Fact, Illegal, Table, Timeline, World, facts, mentioned
from shenk_rats.grammar import sentence
from shenk_rats.rules import characters
from shenk_rats.rules.answers import Web
from shenk_rats.state import Hatred, Link, Rat, living, players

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
    """Set a link's description. Scenes quote it alone, so name both ends if it does not."""
    ends = [world.get(Hatred, end) for end in world.get(Link, fact.subject).ends]
    lead = f"{ends[0].name} and {ends[1].name}: " if len(mentioned(text, ends)) < 2 else ""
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


def facts_around(world: World, near: Iterable[str]) -> list[Fact]:
    """The true facts about these hatreds, their links and the Rats in play, or with no subject."""
    rats = living(world)
    hatreds = {*near, *(id for rat in rats for id in rat.hatreds)}
    if world.count(Hatred) <= NEAR:
        return facts(world)
    links = (link.id for link in world.where(Link, ends=hatreds))
    return world.where(Fact, subject={"", *hatreds, *links, *(rat.id for rat in rats)}, until=None)


def fault(world: World, hatred: Hatred, without: str = "", *, of_players: bool = True) -> str:
    """How a hatred breaks the link rules, or would if its link to `without` were cut."""
    linked = [world.get(Hatred, id) for id in neighbours(world, hatred.id) if id != without]
    owners = [world.get(Rat, other.rat) for other in linked if other.rat != hatred.rat]
    if len(linked) < min(2, world.count(Hatred) - 1):  # sheets from a file may have so few
        return "needs at least two links"
    if world.count(Rat) > 1 and not owners:
        return "needs a link to another Rat's hatred"
    if of_players and all(owner.rival for owner in owners):
        playing = [rat.id for rat in players(world)]
        if hatred.rat in playing and len(playing) > 1:
            return "needs a link to another player's hatred"
    return ""


def weave(table: Table, rats: list[Rat], rivals: int) -> list[Rat]:
    """Have the GM add so many rivals, and link their hatreds and these new Rats' into the web."""

    def check(web: Web) -> None:
        if len(web.rivals) != rivals:
            raise Illegal(f"That is {len(web.rivals)} rivals, and {rivals} are wanted.")
        add(trial := table.scratch(), web)
        new = [trial.get(Hatred, id) for rat in living(trial) for id in rat.hatreds]
        if faults := [f"{one.name} {why}" for one in new if (why := fault(trial, one))]:
            raise Illegal(f"{'; '.join(faults)}.")

    held = "\n".join(
        f"{rat.name}: {'; '.join(table.get(Hatred, id).name for id in rat.hatreds)}"
        for rat in living(table)
    )
    brief = (
        f"Weave the web of hatred. Make {rivals} rival Rats of this world, with "
        f"{characters.RIVAL_HATE} hatreds each that nobody else has: people with griefs of their "
        "own, whose idea of a better past would ruin the player's. Then link the hatreds. Each "
        "must be in two links or more, one of them to a hatred of another Rat's, and of another "
        f"player's if there are several. Links that are there already count. The hatreds:\n{held}"
    )
    question = Authored("weave", Web, brief=brief, context=(rats, rivals), check=check)
    return add(table, table.ask(question))


def add(table: Table, web: Web) -> list[Rat]:
    """Add a web's rivals and links to the game, and return the rivals."""
    rivals = []
    for spec in web.rivals:
        characters.check(table, spec, rival=True)
        rivals.append(characters.enrol(table, spec, rival=True))
    for link in web.links:
        a, b = (characters.hatred_called(table, name) for name in (link.a, link.b))
        if not (a and b):
            raise Illegal(f"No hatred is called {link.b if a else link.a}.")
        if a is not b and b.id not in neighbours(table, a.id):
            connect(table, a, b, link.text)
    return rivals


def connect(table: Table, a: Hatred, b: Hatred, text: str) -> Fact:
    """Link two hatreds. The description holds for as long as both ends stand as they do."""
    link = table.add(Link(id=f"{a.id}+{b.id}", ends=[a.id, b.id]))
    standing = [f for end in link.ends for f in facts(table, end) if f.aspect == "standing"]
    fact = Fact(subject=link.id, text=text, aspect="link")
    fact.causes = [cause.id for cause in standing]
    fact.year = max((cause.year or 0 for cause in standing), default=None)
    return Timeline(table).add(fact)
