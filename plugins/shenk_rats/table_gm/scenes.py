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
from shenk_rats.table_gm.premise import FILLER_HATREDS

REGULARS = 4  # about how many acquaintances a campaign keeps coming back to
_PLACE_MARKER = "\x00"  # no table or player's text can hold this


def frame(real: Table, question: Decision[Scene]) -> Scene:
    """Draft a scene by setting it up on a throwaway copy of the table, and reading it back."""
    table = real.scratch()
    focus, wish = question.context
    rat, spotlight = table.get(Rat, focus.id), table.one(Spotlight)
    first = rat.id not in spotlight.last_scene
    if wish:
        return own_scenes.chosen_scene(table, rat, _most_urgent_hatred(table, rat), wish)
    if own_scenes.is_quiet(table) and not first:
        return own_scenes.quiet_scene(table, rat, _most_urgent_hatred(table, rat))
    if Premise.of(table).text:
        return own_scenes.next_scene(table, rat, _most_urgent_hatred(table, rat), first=first)
    pressing = sequels.immediate_feud(table, rat)
    spotlight.scene += 1
    hatred = pressing or _most_urgent_hatred(table, rat)
    feud = feuds.open_feud(table, rat, hatred)
    witnesses = table.where(Person, name=feud.ally) if feud else []
    witness = next((one for one in witnesses if not is_dead(table, one.id)), None)
    sequel = sequels.sequel_table(table, feud if witness else None, at_once=bool(pressing))
    table.add(Sequel(id=Sequel.collection))
    ally = witness if witness and sequel else choose_ally(table)
    scene = table.add(Situation(id=Situation.collection, rat=rat.id, ally=ally.name))
    scene.foe = feud.foe if feud and sequel else choose_foe(table, hatred)
    recollection = [_recall_fact(table, rat, facts(table, hatred.id)) if not pressing else ""]
    tangles = " ".join(_add_linked_hatreds(table, rat, hatred, first))
    recollection.append(tangles or _recall_fact(table, rat, _changed_life_facts(table, rat)))
    if feud and sequel:
        trouble = _draw_obstacle(table, rat, hatred, sequel, before=feud.place)
    else:
        trouble = draw_situation(table, rat, hatred, first)
    fade = Safety.of(table).fade
    recalled = "\n\n".join(part for part in recollection if part and fade(part) == part)
    trouble = f"{trouble} {line(table, 'intrusion', rat)}".strip()
    recalled = grammar.lowercase_after_colon(grammar.shorten_repeats(table, recalled))
    trouble = grammar.to_you(rat, grammar.shorten_repeats(table, trouble))
    echoed = table.last(Echoed, table.count(Echoed) - real.count(Echoed))
    people, face = cast_of(table, hatred, scene.ally, scene.foe)
    return Scene(
        place=scene.place[:500],
        people=people,
        hatreds=scene.hatreds,
        situation=f"{recalled}\n\n{trouble}".strip()[-4000:],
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
    """The cast members with these names, and the name of whoever stands for the hatred."""
    people = [person for name in names for person in table.where(Person, name=name)[-1:]]
    face = table.find(Person, hatred.face)
    here = [Someone(one.name, one.short, one.role[:500]) for one in people]
    if hatred.name in names and len(hatred.name) <= 120:
        here.append(Someone(hatred.name))
    return here, face.name if face else ""


def choose_ally(table: Table) -> Person:
    """Pick an ally: a known person more often as the cast grows, but seldom the last scene's."""
    faces, last = table.values(Hatred, "face"), table.one(Situation).ally
    cast = table.where(Person, id=table.values(Person, "id") - faces)
    allies = [one for one in cast if one.name != last and not is_dead(table, one.id)]
    if table.random.random() < len(allies) / REGULARS:
        return table.random.choice(allies)
    return newcomer(table, line(table, "role"))


def choose_foe(table: Table, hatred: Hatred) -> str:
    """Name the foe: the hated person, or else a fallen Rat or whoever stands for the hatred."""
    if kind_of(table, hatred) == "person":
        return hatred.name
    fallen = table.where(Rat, foe=True)
    if fallen and table.random.random() < 0.4:
        return table.random.choice(fallen).name
    if not hatred.face or is_dead(table, hatred.face):
        hatred.face = newcomer(table, f"the face of {hatred.name}").id
    return table.get(Person, hatred.face).name


def _most_urgent_hatred(table: Table, rat: Rat) -> Hatred:
    """The hatred that has waited longest, favouring one that has just changed or is unfinished."""
    present = Timeline(table).number
    new = table.where(Fact, since=present, until=None) if present else []
    changed = {fact.subject for fact in new if not fact.event}
    unfinished = {one.subject for one in table.where(Thread, subject={*rat.hatreds}, open=True)}
    now = table.one(Spotlight).scene

    def urgency(hatred: Hatred) -> float:
        waited: float = now - hatred.last_scene
        bonus = (3 if hatred.id in changed else 0) + (2 if hatred.id in unfinished else 0)
        waited = waited / 3 if hatred.name in FILLER_HATREDS else waited  # not the player's own
        return waited + (bonus if waited > 1 else 0) + (table.random.random() if now > 1 else 0)

    return max((table.get(Hatred, id) for id in rat.hatreds), key=urgency)


def _changed_life_facts(table: Table, rat: Rat) -> list[Fact]:
    """The facts that Changes have added to the Rat's own life."""
    return [fact for fact in facts(table, rat.id) if fact.since and fact.aspect in ("life", "love")]


def _recall_fact(table: Table, rat: Rat, true: list[Fact]) -> str:
    """A sentence recalling the newest of these facts that has not yet been recalled, or empty."""
    sound = (f for f in known(table, true) if not f.unsettled and f.aspect != "unwritten")
    fresh = [fact for fact in sound if not (table.find(Echoed, fact.id) or _just_seen(table, fact))]
    if not fresh:
        return ""
    fact = max(fresh, key=lambda fact: (fact.since, fact.aspect in ("won", "lost")))
    table.add(Echoed(id=fact.id))
    told = grammar.told_to(table, rat, fact)
    if not Timeline(table).number and fact.aspect in ("standing", "hold"):  # nothing to compare
        return told
    return line(table, f"echo/{_why_recalled(table, fact)}", fact=told)


def _just_seen(table: Table, fact: Fact) -> bool:
    """Whether the last scene's Reshaping showed a fact, a few lines up the screen."""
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


def _add_linked_hatreds(table: Table, rat: Rat, hatred: Hatred, first: bool) -> list[str]:
    """Add linked hatreds to the scene, and return sentences on the links."""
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


def draw_situation(table: Table, rat: Rat, hatred: Hatred, first: bool) -> str:
    """Draw fresh trouble for a scene: from the hatred, for the Love, or with another Rat."""
    scene = table.one(Situation)
    others = [other for other in at_the_table(table) if other is not rat]
    name, slots = kind_of(table, hatred), {}
    match 0 if first else table.random.randint(1, 8):
        case 1:
            name, scene.love_at_stake = f"love-{rat.love_kind}", True
        case 2 if others:
            other = table.random.choice(others)
            name, slots["rival"], scene.others = "rival", other.name, [other.id]
    return _draw_obstacle(table, rat, hatred, f"situation/{name}", **slots)


def _draw_obstacle(table: Table, rat: Rat, hatred: Hatred, name: str, /, **slots: str) -> str:
    """Set the scene's obstacle, and return the place and what is happening there."""
    scene = table.one(Situation)
    # The row says where it happens, so the place can only be filled in afterwards.
    row = dict(draw(table, name, rat, place=_PLACE_MARKER, **{"hatred": hatred.name} | slots))
    scene.place, opening = _draw_place(table, rat, hatred, row.pop("where"))
    row = {column: text.replace(_PLACE_MARKER, scene.place) for column, text in row.items()}
    scene.obstacle = msgspec.convert(row, Obstacle)
    table.one(Sequel).want = row.get("want", "")
    return f"{opening} {row['scene']}"


def _draw_place(table: Table, rat: Rat, hatred: Hatred, where: str) -> tuple[str, str]:
    if where == "there":
        return hatred.name, line(table, "place/there", hatred=hatred.name)
    if where != "home":
        row = draw(table, f"place/{where}")
        return row["name"], row["text"]
    homes = (home_in(rat, fact.text) for fact in facts(table, rat.id) if fact.aspect == "home")
    home = next(homes, "")
    opening = line(table, "place/home", home=home) if home else "You are at home."
    return f"{rat.short}'s home", opening
