"""This game's own oracles, and what a campaign puts into the general ones."""

import re

from shenk import Oracle, Present, Reading, Table, Thread, Timeline, World, capital, mentioned
from shenk_rats import grammar
from shenk_rats.rules import web
from shenk_rats.rules.characters import enrol
from shenk_rats.rules.reach import Reach
from shenk_rats.solo.rivals import summary
from shenk_rats.state import KINDS, Hatred, Link, Options, Rat, Setting, Situation, living, players
from shenk_rats.table_gm import scenes
from shenk_rats.table_gm.characters import link_up
from shenk_rats.table_gm.draw import draw
from shenk_rats.table_gm.ripples import Ripples
from shenk_rats.table_gm.sheet import Sheet
from shenk_rats.ui.creation import use_setting

RIPPLES_SHOWN = 4
ANY_HATRED = {
    "person": "your enemy",
    "group": "the people you hate",
    "idea": "the idea you hate",
    "object": "the thing you hate",
    "activity": "the pastime you hate",
    "place": "the place you hate",
}


def scope(world: World) -> str:
    setting = world.one(Setting)
    return setting.tables if setting.name else world.one(Options).setting


def slots(table: Table) -> dict[str, str]:
    """The scene's people, and two hatreds that the web links."""
    if not (rat := _focus_rat(table)):
        return {}
    scene, choice = table.one(Situation), table.random.choice
    # A row may have the foe working for the hatred, which will not do if they are one person.
    hatreds = [one for one in table.all(Hatred) if one.name != scene.foe]
    hatred = choice([one for one in hatreds if one.id in rat.hatreds] or hatreds)
    others = [one for one in hatreds if one is not hatred]
    linked = [one for one in others if one.id in web.neighbours(table, hatred.id)]
    found = {"hatred": hatred.name, "other": choice(linked or others).name, "love": rat.loves}
    found |= {"foe": scene.foe, "ally": scene.ally}
    found["rival"] = choice([one.name for one in living(table) if one is not rat] or [""])
    found["thread"] = choice([t.text for t in table.all(Thread) if t.open and not t.secret] or [""])
    return {slot: grammar.yours(rat, text) for slot, text in found.items() if text}


def scene(table: Table, situation: str) -> Reading:
    """Draw a scene and its stakes. With no campaign, a Rat and a hatred are rolled for it."""
    rat = _focus_rat(table) or _enrol_rolled_rat(table)
    hatred, ally = _named_or_random_hatred(table, rat, situation), scenes.choose_ally(table)
    staged = table.add(Situation(id=Situation.collection, rat=rat.id, ally=ally.name))
    staged.foe, staged.hatreds = scenes.choose_foe(table, hatred), [hatred.id]
    drama = grammar.to_you(
        rat, grammar.shorten_repeats(table, scenes.draw_situation(table, rat, hatred, False))
    )
    rows = [["Hatred", grammar.to_you(rat, f"{capital(hatred.name)}. {hatred.reason}")]]
    assert staged.obstacle
    for stake, clause in (("Win", staged.obstacle.win), ("Lose", staged.obstacle.lose)):
        rows.append([stake, grammar.sentence(grammar.stake_to_you(table, rat, clause))])
    return Reading(drama, f"A contest, with {staged.obstacle.difficulty} opposition.", rows)


def web_of_hatreds(table: Table, situation: str) -> Reading:
    """Two new Rats, or in a campaign one more, woven in."""
    before = {link.id for link in table.all(Link)}
    rats = [_enrol_rolled_rat(table) for _ in range(1 if living(table) else 2)]
    link_up(table, rats)
    rows = [["Rat", summary(table, rat)] for rat in rats]
    rows += [["Why", table.get(Hatred, id).reason] for rat in rats for id in rat.hatreds]
    links = (link for link in table.all(Link) if link.id not in before)
    rows += [["Link", web.description(table, link).text] for link in links]
    return Reading("A new Rat's place in the web." if before else "A web of hatreds.", rows=rows)


def ripples(table: Table, situation: str) -> Reading:
    """What a Change to the hatred and the year in the situation might do."""
    named = re.search(r"\b\d{3,4}\b", situation)
    if not (living(table) or situation):
        link_up(table, [_enrol_rolled_rat(table), _enrol_rolled_rat(table)])
    if not (rat := _focus_rat(table)):
        use_setting(table, scope(table))
    year = int(named[0]) if named else table.one(Setting).year - table.random.randint(5, 25)
    if not rat:
        return _generic_ripples(table, year)
    hatred, rows = _named_or_random_hatred(table, rat, situation), []
    Timeline(table).change(Present(by=rat.id, year=year, act=situation, scene=0))
    spread = Ripples(table, Reach(table, [hatred.id], rat))
    for fact in spread.ranked()[:RIPPLES_SHOWN]:
        ripple = spread.instead_of(fact)
        told = {"was": grammar.told(table, fact), "how": ripple.how, "now": ripple.now}
        rows += [[when, grammar.to_you(rat, text)] for when, text in told.items() if text]
    return Reading(f"A Change to {year} strikes at {grammar.yours(rat, hatred.name)}.", rows=rows)


def _generic_ripples(table: Table, year: int) -> Reading:
    """Ripples that name nobody, for a Change in a web that only the GM knows."""
    rat = Rat(name="Ratself", loves="your Love")
    given = {"cause": "your target", "meddler": rat.name, "year": str(year)}
    given["ally"] = "your oldest friend"
    near, hold = table.random.sample(list(KINDS), 2)
    tables = {
        "Along the web": (f"near/{near}", ANY_HATRED[near]),
        "A new hold": (f"hold/{hold}", ANY_HATRED[hold]),
        "Close to home": ("life", ""),
        "The Love": ("love/thing", ""),
    }
    rows = []
    for label, (name, hatred) in tables.items():
        row = draw(table, f"ripple/{name}", rat, hatred=hatred, **given)
        rows.append([label, grammar.to_you(rat, f"{row['how']} {row['text']}".strip())])
    return Reading(f"The ripples of a Change to {year}.", rows=rows)


def _focus_rat(world: World) -> Rat | None:
    """The player's Rat whose scene it is, or else any Rat with a hatred."""
    rats = [rat for rat in players(world) or living(world) if rat.hatreds]
    return next((rat for rat in rats if rat.id == world.one(Situation).rat), next(iter(rats), None))


def _named_or_random_hatred(table: Table, rat: Rat, situation: str) -> Hatred:
    named = mentioned(situation, table.all(Hatred))
    return named[0] if named else table.get(Hatred, table.random.choice(rat.hatreds))


def _enrol_rolled_rat(table: Table) -> Rat:
    if not table.one(Setting).name:
        use_setting(table, scope(table))
    return enrol(table, Sheet(table, guided=False).spec())


ORACLES = [
    Oracle("scene", "A scene about a hatred, with its stakes", scene),
    Oracle("web", "Rats, their hatreds and the links between them", web_of_hatreds),
    Oracle("ripples", "What else a Change might alter", ripples),
]
