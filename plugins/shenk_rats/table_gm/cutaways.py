"""The tables' scene for a rival."""

from shenk import Decision, Premise, Table, Thread, facts
from shenk_rats import grammar
from shenk_rats.rules import web
from shenk_rats.rules.answers import Claim, Cutaway
from shenk_rats.state import Hatred, Rat, Setting, Situation
from shenk_rats.table_gm.draw import draw, line
from shenk_rats.table_gm.own_scenes import foe_for
from shenk_rats.table_gm.scenes import cast_of, choose_ally, choose_foe


def cutaway(real: Table, question: Decision[Cutaway]) -> Cutaway:
    table = real.scratch()
    rival, rat = question.context
    theirs, hatred = _closest_hatreds(table, rival, rat)
    has_premise = bool(Premise.of(table).text)
    ally = "" if has_premise else choose_ally(table).name
    scene = table.add(Situation(id=Situation.collection, rat=rat.id, ally=ally))
    scene.foe = (foe_for if has_premise else choose_foe)(table, hatred)
    scene.place = f"{rat.short}'s home"

    blow = table.random.choice(["hatred", "hatred", "hatred", "love", "rat"])
    if rival.grudge == rat.id and not rat.fate:
        blow = "murder"
    now = table.one(Setting).year
    year = table.random.randint(max(rival.born, rat.born, now - 25), now - 1)
    slots = {"rival": rival.name, "theirs": theirs.name, "hatred": hatred.name}
    row = draw(table, f"cutaway/{blow}", rat, year=table.one(Setting).date(year), **slots)
    aim = ""
    if not table.find(Thread, rival.id):
        aim = f"{rival.name} means to {line(table, 'aim', theirs=theirs.name)}."

    holds = [fact for fact in facts(table, hatred.id) if fact.aspect == "hold" and blow == "hatred"]
    effect = Claim(subject=rat.id, replaces=holds[0].id if holds else "")
    effect.effect = "ends" if blow == "murder" else "fact"
    people, face = cast_of(table, hatred, scene.ally, scene.foe)
    return Cutaway(
        aim=aim,
        situation=grammar.to_you(
            rat, grammar.shorten_repeats(table, f"{aim}\n\n{row['scene']}".strip())
        ),
        year=year,
        act=row["undo"],
        hatred=hatred.id,
        claims=[f"Kill {rat.name}" if blow == "murder" else row["undone"]],
        stock=True,
        effect=effect,
        foe=scene.foe,
        ally=scene.ally,
        face=face,
        people=people,
    )


def _closest_hatreds(table: Table, rival: Rat, rat: Rat) -> tuple[Hatred, Hatred]:
    """One hatred of the rival's and one of the Rat's, as close on the web as can be found."""
    theirs = table.random.choice(rival.hatreds)
    distance = web.distances(table, [theirs])
    ours = rat.hatreds or rat.released
    mine = min(ours, key=lambda id: (id == theirs, distance.get(id, 99) + table.random.random()))
    return table.get(Hatred, theirs), table.get(Hatred, mine)
