"""Rolled Rats, and their places in the web."""

from collections.abc import Iterable
from itertools import pairwise, product

from shenk import Decision, Premise, Table
from shenk_rats.rules.answers import LinkSpec, Opening, RatSpec, Web
from shenk_rats.rules.characters import RIVAL_HATE, enrol
from shenk_rats.rules.web import NEAR, connect, fault, links_of, neighbours
from shenk_rats.state import KINDS, Hatred, Options, Rat, Setting, kind_of, living
from shenk_rats.table_gm import premise
from shenk_rats.table_gm.draw import line
from shenk_rats.table_gm.sheet import Sheet


def opening(table: Table, question: Decision[Opening]) -> Opening:
    if text := Premise.of(table).text:
        return premise.opening(table, premise.guess_rat(text))
    setting, rat = table.one(Setting), Sheet(table, guided=False).spec()
    return Opening(setting=setting.name, year=setting.year, rat=rat, stock=True)


def character(table: Table, question: Decision[RatSpec]) -> RatSpec:
    """The Rat that a player has built, or else a rolled one."""
    return question.context or _roll_rat(table, rival=False)


def _roll_rat(table: Table, *, rival: bool) -> RatSpec:
    if Premise.of(table).text:
        return premise.stranger(table, RIVAL_HATE if rival else table.one(Options).hate)
    return Sheet(table, guided=False, rival=rival).spec()


def web(table: Table, question: Decision[Web]) -> Web:
    rats, count = question.context
    table, rivals = table.scratch(), []
    for _ in range(count):
        rivals.append(_roll_rat(table, rival=True))
        rats = [*rats, enrol(table, rivals[-1], rival=True)]
    return Web(rivals, link_up(table, rats))


def link_up(table: Table, rats: Iterable[Rat]) -> list[LinkSpec]:
    """Link new Rats' hatreds to one another and into the web, as evenly as the rules allow."""
    links = []

    def link(a: Hatred, b: Hatred) -> None:
        links.append(LinkSpec(a.name, b.name, describe_link(table, a, b)))
        connect(table, a, b, links[-1].text)

    for rat in rats:
        for a, b in pairwise(table.get(Hatred, id) for id in rat.hatreds):
            link(a, b)
    held = {id for rat in living(table) for id in rat.hatreds}
    hatreds = table.where(Hatred, id=held | {hatred.id for hatred in table.last(Hatred, NEAR)})
    rivals = {hatred.rat for hatred in hatreds if table.get(Rat, hatred.rat).rival}
    # Rivals choose first, and choose a player's hatred: that is how their Changes reach one.
    in_order = sorted(hatreds, key=lambda hatred: hatred.rat not in rivals)
    for of_players, hatred in product((False, True), in_order):
        while fault(table, hatred, of_players=of_players):
            linked = {hatred.id, *neighbours(table, hatred.id)}
            if not (unlinked := [other for other in hatreds if other.id not in linked]):
                break  # sheets from a file may have very few hatreds
            other = min(
                unlinked,
                key=lambda other: (
                    other.rat == hatred.rat,
                    other.rat in rivals and (of_players or hatred.rat in rivals),
                    not fault(table, other, of_players=of_players),
                    len(links_of(table, other.id)),
                    table.random.random(),
                ),
            )
            link(hatred, other)
    return links


def describe_link(table: Table, *hatreds: Hatred) -> str:
    order = ["legacy", *KINDS]
    ends = [(kind_of(table, h), h.name) for h in hatreds]
    (first, a), (second, b) = sorted(ends, key=lambda end: order.index(end[0]))
    return line(table, "link/legacy" if first == "legacy" else f"link/{first}-{second}", a=a, b=b)
