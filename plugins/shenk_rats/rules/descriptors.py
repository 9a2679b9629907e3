"""The names of a Rat's Love and Profession, kept in step on the sheet and in the timeline."""

from collections.abc import Mapping

from shenk import Fact, Table, Timeline, facts
from shenk_rats import grammar
from shenk_rats.names import love_kind
from shenk_rats.state import Rat


def name_of(rat: Rat, trait: str) -> str:
    return rat.loves if trait == "love" else rat.trade


def profession_fact(rat: Rat) -> str:
    return f"{rat.short}'s Profession is {rat.trade}."


def rename(
    table: Table, rat: Rat, trait: str, name: str, row: Mapping[str, str] | None = None
) -> Fact | None:
    """Rename a trait during a Change. `row` is the table row that suggested a name."""
    row = row if row and row["text"] == name else {}
    name = grammar.as_theirs(rat, name)
    if name == name_of(rat, trait):
        return None
    if trait == "love":
        guess = love_kind(name)
        rat.loves, rat.love_kind = name, row.get("kind", guess)
        text = f"{rat.short}'s Love is {name}, and always has been."
    else:
        rat.trade, rat.skills = name, row.get("skills", "").split()
        text = profession_fact(rat)
    timeline = Timeline(table)
    old = next(fact for fact in facts(table, rat.id) if fact.aspect == trait)
    if timeline.loose([old]):
        return timeline.supersede(old, Fact(subject=rat.id, text=text, aspect=trait))
    old.text = text  # it has changed once already in this Change
    return old
