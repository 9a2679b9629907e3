"""Framing a player's scene from their hatreds, the web, the cast and what has happened."""

import msgspec

from shenk import (
    Decision,
    Fact,
    Person,
    Premise,
    Present,
    Safety,
    Someone,
    Spotlight,
    Table,
    Thread,
    Timeline,
    facts,
    is_dead,
    known,
)
from shenk_rats import grammar
from shenk_rats.rules import feuds, web
from shenk_rats.rules.answers import Scene
from shenk_rats.state import (
    Echoed,
    Hatred,
    Obstacle,
    Rat,
    Sequel,
    Situation,
    at_the_table,
    kind_of,
)
from shenk_rats.table_gm import own_scenes, sequels
from shenk_rats.table_gm.draw import draw, home_in, line, newcomer
from shenk_rats.table_gm.premise import MORE_HATREDS

REGULARS = 4  # about how many acquaintances a campaign keeps coming back to
_PLACE = "\x00"  # no table or player's text can hold this


def frame(real: Table, question: Decision[Scene]) -> Scene:
    """It is set up on a scratch table, as if it had opened, and read back from there."""
    table = real.scratch()
    focus, wish = question.context
    rat, light = table.get(Rat, focus.id), table.one(Spotlight)
    first = rat.id not in light.last_scene
    if wish:
        return own_scenes.gone_to(table, rat, _grab_hatred(table, rat), wish)
    if own_scenes.is_quiet(table) and not first:
        return own_scenes.quiet(table, rat, _grab_hatred(table, rat))
    if Premise.of(table).text:
        return own_scenes.next_scene(table, rat, _grab_hatred(table, rat), first=first)
    pressing = sequels.pressing(table, rat)
    light.scene += 1
    hatred = pressing or _grab_hatred(table, rat)
    feud = feuds.with_(table, rat, hatred)
    witnesses = table.where(Person, name=feud.ally) if feud else []
    witness = next((one for one in witnesses if not is_dead(table, one.id)), None)
    sequel = sequels.sequel(table, feud if witness else None, at_once=bool(pressing))
    table.add(Sequel(id=Sequel.collection))
    ally = witness if witness and sequel else choose_ally(table)
    scene = table.add(Situation(id=Situation.collection, rat=rat.id, ally=ally.name))
    scene.foe = feud.foe if feud and sequel else choose_foe(table, hatred)
    recollection = [_echo(table, rat, facts(table, hatred.id)) if not pressing else ""]
    tangles = " ".join(_tangles(table, rat, hatred, first))
    recollection.append(tangles or _echo(table, rat, _news(table, rat)))
    if feud and sequel:
        drama = _set(table, rat, hatred, sequel, before=feud.place)
    else:
        drama = situation(table, rat, hatred, first)
    fade = Safety.of(table).fade
    recalled = "\n\n".join(part for part in recollection if part and fade(part) == part)
    drama = f"{drama} {line(table, 'intrusion', rat)}".strip()
    recalled = grammar.run_on(grammar.shorten(table, recalled))
    drama = grammar.to_you(rat, grammar.shorten(table, drama))
    echoed = table.last(Echoed, table.count(Echoed) - real.count(Echoed))
    people, face = cast_of(table, hatred, scene.ally, scene.foe)
    return Scene(
        place=scene.place[:500],
        people=people,
        hatreds=scene.hatreds,
        situation=f"{recalled}\n\n{drama}".strip()[-4000:],
        stock=True,
        foe=scene.foe,
        ally=scene.ally,
        face=face,
        others=scene.others,
        love_at_stake=scene.love_at_stake,
        obstacle=scene.obstacle,
        echoed=[one.id for one in echoed],
        sequel=sequel,
        want=table.one(Sequel).want,
    )


def cast_of(table: Table, hatred: Hatred, *names: str) -> tuple[list[Someone], str]:
    """Those of the cast who have these names, and the name of the hatred's face."""
    people = [person for name in names for person in table.where(Person, name=name)[-1:]]
    face = table.find(Person, hatred.face)
    here = [Someone(one.name, one.short, one.role[:500]) for one in people]
    if hatred.name in names and len(hatred.name) <= 120:
        here.append(Someone(hatred.name))
    return here, face.name if face else ""


def choose_ally(table: Table) -> Person:
    """Someone known, more and more often as the cast grows, but seldom twice running."""
    faces, last = table.values(Hatred, "face"), table.one(Situation).ally
    cast = table.where(Person, id=table.values(Person, "id") - faces)
    allies = [one for one in cast if one.name != last and not is_dead(table, one.id)]
    if table.random.random() < len(allies) / REGULARS:
        return table.random.choice(allies)
    return newcomer(table, line(table, "role"))


def choose_foe(table: Table, hatred: Hatred) -> str:
    """A hated person appears in person. Anything else has a face, or a fallen Rat to serve it."""
    if kind_of(table, hatred) == "person":
        return hatred.name
    fallen = table.where(Rat, foe=True)
    if fallen and table.random.random() < 0.4:
        return table.random.choice(fallen).name
    if not hatred.face or is_dead(table, hatred.face):
        hatred.face = newcomer(table, f"the face of {hatred.name}").id
    return table.get(Person, hatred.face).name


def _grab_hatred(table: Table, rat: Rat) -> Hatred:
    """The one that has waited longest, sooner if it has just changed or is unfinished."""
    present = Timeline(table).number
    new = table.where(Fact, since=present, until=None) if present else []
    changed = {fact.subject for fact in new if not fact.event}
    unfinished = {one.subject for one in table.where(Thread, subject={*rat.hatreds}, open=True)}
    now = table.one(Spotlight).scene

    def urgency(hatred: Hatred) -> float:
        waited: float = now - hatred.last_scene
        bonus = 3 * (hatred.id in changed) + 2 * (hatred.id in unfinished)
        waited = waited / 3 if hatred.name in MORE_HATREDS else waited  # not the player's own
        return waited + bonus * (waited > 1) + (table.random.random() if now > 1 else 0)

    return max((table.get(Hatred, id) for id in rat.hatreds), key=urgency)


def _news(table: Table, rat: Rat) -> list[Fact]:
    """What Changes have done to the Rat's own life."""
    return [fact for fact in facts(table, rat.id) if fact.since and fact.aspect in ("life", "love")]


def _echo(table: Table, rat: Rat, true: list[Fact]) -> str:
    """What this scene remembers: the newest of these facts that the GM has not yet recalled."""
    sound = (f for f in known(table, true) if not f.unsettled and f.aspect != "unwritten")
    fresh = [fact for fact in sound if not (table.find(Echoed, fact.id) or _just_seen(table, fact))]
    if not fresh:
        return ""
    fact = max(fresh, key=lambda fact: (fact.since, fact.aspect in ("won", "lost")))
    table.add(Echoed(id=fact.id))
    if not Timeline(table).number and fact.aspect in ("standing", "hold"):  # nothing to compare
        return grammar.told_to(table, rat, fact)
    told = grammar.told_to(table, rat, fact)
    return line(table, f"echo/{_why_recalled(table, fact)}", fact=told)


def _just_seen(table: Table, fact: Fact) -> bool:
    """Whether the last scene's Reshaping showed it, a few lines up the screen."""
    change = table.find(Present, str(fact.since))
    return change is not None and change.scene == table.one(Spotlight).scene - 1


def _why_recalled(table: Table, fact: Fact) -> str:
    if fact.aspect in ("won", "lost"):
        return fact.aspect
    if fact.nailed and fact.by == table.one(Situation).rat:
        return "claimed"
    if fact.nailed or Timeline(table).was(fact):
        return "changed"
    return "reason" if fact.aspect == "reason" else "still"


def _tangles(table: Table, rat: Rat, hatred: Hatred, first: bool) -> list[str]:
    """Bring in hatreds along the web. A Rat's first scene shows several at once."""
    scene = table.one(Situation)
    scene.hatreds = [hatred.id]
    tangles: list[str] = []
    for _ in range(2 if first else table.random.randrange(2)):
        links = [link for id in scene.hatreds for link in web.links_of(table, id)]
        ways = [
            (end, fact)
            for link in links
            for end in link.ends
            if end in rat.hatreds and end not in scene.hatreds
            if not (fact := web.description(table, link)).unsettled
        ]
        if not ways:
            break
        other, fact = table.random.choice(ways)
        scene.hatreds.append(other)
        if not table.find(Echoed, fact.id) and known(table, [fact]):
            table.add(Echoed(id=fact.id))
            name, text = table.get(Hatred, other).name, grammar.told_to(table, rat, fact)
            name = grammar.yours(rat, name)
            tangles.append(text if tangles else line(table, "tangle", other=name, fact=text))
    return tangles


def situation(table: Table, rat: Rat, hatred: Hatred, first: bool) -> str:
    """Fresh trouble: from the hatred, for the Love, or with another Rat."""
    scene = table.one(Situation)
    others = [other for other in at_the_table(table) if other is not rat]
    name, slots = kind_of(table, hatred), {}
    match 0 if first else table.random.randint(1, 8):
        case 1:
            name, scene.love_at_stake = f"love-{rat.love_kind}", True
        case 2 if others:
            other = table.random.choice(others)
            name, slots["rival"], scene.others = "rival", other.name, [other.id]
    return _set(table, rat, hatred, f"situation/{name}", **slots)


def _set(table: Table, rat: Rat, hatred: Hatred, name: str, /, **slots: str) -> str:
    """Set the scene's obstacle, and return the place and what is happening there."""
    scene = table.one(Situation)
    # The row says where it happens, so the place can only be filled in afterwards.
    row = dict(draw(table, name, rat, place=_PLACE, **{"hatred": hatred.name} | slots))
    scene.place, opening = _place(table, rat, hatred, row.pop("where"))
    row = {column: text.replace(_PLACE, scene.place) for column, text in row.items()}
    scene.obstacle = msgspec.convert(row, Obstacle)
    table.one(Sequel).want = row.get("want", "")
    return f"{opening} {row['scene']}"


def _place(table: Table, rat: Rat, hatred: Hatred, where: str) -> tuple[str, str]:
    if where == "there":
        return hatred.name, line(table, "place/there", hatred=hatred.name)
    if where != "home":
        row = draw(table, f"place/{where}")
        return row["name"], row["text"]
    homes = (home_in(rat, fact.text) for fact in facts(table, rat.id) if fact.aspect == "home")
    home = next(homes, "")
    opening = line(table, "place/home", home=home) if home else "You are at home."
    return f"{rat.short}'s home", opening
