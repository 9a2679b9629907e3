"""The tables' sentences for a contest, for letting go and for the end."""

from shenk import Decision, Table
from shenk_rats import grammar
from shenk_rats.rules.narration import Moment, Result
from shenk_rats.rules.speaking import RowRequest
from shenk_rats.state import Rat, actor
from shenk_rats.table_gm.draw import line


def for_a_player(table: Table, question: Decision[str]) -> str:
    """The narration suggested to a player, which Enter accepts."""
    speaker = table.get(Rat, question.seat)
    match question.context:
        case RowRequest(name, rat, hatred):
            return grammar.as_me(rat, line(table, name, rat, hatred=hatred))
        case Moment(rat, foe, skill):
            told = line(table, f"moment/{skill}", rat, foe=foe)
            return grammar.as_me(rat, grammar.shorten_names(table, told))
        case Result() if speaker is actor(table):
            return result(table, question)
        case Result():
            return f"I get my way, and {actor(table).short} does not."
    return "Nothing, for once."


def moment(table: Table, question: Decision[str]) -> str:
    rat, foe, _ = question.context
    return grammar.addressed(table, rat, line(table, "setback", rat, foe=foe))


def result(table: Table, question: Decision[str]) -> str:
    won, stake, particulars = question.context
    if particulars:
        return str(particulars)
    rest = line(table, "outcome/won" if won else "outcome/lost")
    return f"{stake} {grammar.addressed(table, actor(table), rest)}"


def farewell(table: Table, question: Decision[str]) -> str:
    rat = question.context
    fate = rat.fate if rat.fate in ("hate", "love") else "other"
    return grammar.to_you(rat, line(table, f"farewell/{fate}", rat))
