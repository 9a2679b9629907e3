"""A rival's scene: they go back for reasons of their own, and it lands on a player."""

from shenk import Spotlight, Table, Thread, facts, shenk
from shenk_rats import rules, web, words
from shenk_rats.change import travel
from shenk_rats.drafts import draw, line
from shenk_rats.framing import choose_ally, choose_foe
from shenk_rats.intent import Intent
from shenk_rats.state import Hatred, Rat, Setting, Situation, still_there


def cut_away(table: Table, rival: Rat) -> None:
    last = table.one(Spotlight).last_scene
    in_play = [rat for rat in still_there(table) if not rat.rival]
    rat = table.random.choice(sorted(in_play, key=lambda rat: last.get(rat.id, 0)))
    shenk(table, rival.id, f"{rival.name}, a rival Rat", cutaway=True)
    theirs, hatred = _collision(table, rival, rat)
    ally = choose_ally(table).name
    scene = table.add(
        Situation(id=Situation.collection, rat=rat.id, hatreds=[hatred.id], ally=ally)
    )
    scene.foe, scene.place = choose_foe(table, hatred), f"{rat.short}'s home"

    blow = table.random.choice(["hatred", "hatred", "hatred", "love", "rat"])
    if rival.grudge == rat.id and not rat.fate:
        blow, rival.grudge = "murder", ""
    now = table.one(Setting).year
    year = table.random.randint(max(rival.born, rat.born, now - 25), now - 1)
    slots = {"rival": rival.name, "theirs": theirs.name, "hatred": hatred.name, "year": str(year)}
    row = draw(table, f"cutaway/{blow}", rat, **slots)

    draft = row["scene"]
    if not table.find(Thread, rival.id):
        aim = f"{rival.name} means to {line(table, 'aim', theirs=theirs.name)}."
        table.add(Thread(id=rival.id, subject=rival.id, text=aim))
        draft = f"{aim}\n\n{draft}"
    brief = f"It is {rival.name}'s scene, so use the third person. Stop before they go back."
    table.narrate("scene", words.to_you(rat, words.shorten(table, draft)), brief, kind="scene")
    plan = words.to_you(rat, f"{rival.short} goes back to {year}, to {row['undo']}.")
    table.say("stakes", plan, rules=[rules.RIVALS])

    result = f"Kill {rat.name}" if blow == "murder" else row["undone"]
    holds = [fact for fact in facts(table, hatred.id) if fact.aspect == "hold" and blow == "hatred"]
    travel(table, Intent(rival, year, row["undo"], hatred, result, next(iter(holds), None), rat))


def _collision(table: Table, rival: Rat, rat: Rat) -> tuple[Hatred, Hatred]:
    """One hatred of each, as close on the web as can be found."""
    theirs = table.random.choice(rival.hatreds)
    distance = web.distances(table, [theirs])
    ours = rat.hatreds or rat.released
    mine = min(ours, key=lambda id: (id == theirs, distance.get(id, 99) + table.random.random()))
    return table.get(Hatred, theirs), table.get(Hatred, mine)
