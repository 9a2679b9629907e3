"""The ways through a scene that the GM offers this Haunter, now."""

from shenk import Table
from shenk_haunters.rulebook import MONSTROUS, SKILLS
from shenk_haunters.rules import arcs, urge
from shenk_haunters.rules.attempts import NONE, Attempt, crafts_for
from shenk_haunters.rules.rolls import heightened
from shenk_haunters.state import Haunter, Options, Scene, Script, Way
from shenk_haunters.table_gm import commands, magic
from shenk_haunters.table_gm.draw import line, way
from shenk_haunters.table_gm.parse import trait_for


def on_offer(table: Table, haunter: Haunter) -> list[Way]:
    """The ways on offer to a Haunter, which stay the same until something is rolled."""
    scene, script = table.one(Scene), table.one(Script)
    if script.offered != (moment := f"{haunter.id}/{scene.outcome}"):
        script.offered, script.ways = moment, []
        if scene.open:
            script.ways = _trait_ways(table, haunter)
            script.ways += [] if scene.kind == "urge" else _urge_ways(table, haunter, script.ways)
        elif table.one(Options).solo and not urge.overcome(table, haunter):
            script.ways = [] if scene.did("arc", haunter.id) else _arc_ways(table, haunter)
    return script.ways


def _trait_ways(table: Table, haunter: Haunter) -> list[Way]:
    """The card's ways that suit the Haunter's Traits, with generic ones to fill any gaps."""
    scene, script = table.one(Scene), table.one(Script)
    written = {
        aptitude: way(text, trait_for(haunter, aptitude))
        for aptitude in (*MONSTROUS, *SKILLS)
        if (text := script.card.get(f"{script.beat} {aptitude}"))
        and (scene.kind != "urge" or scene.topic == haunter.id)  # those ways are theirs alone
    }
    fresh = {key: one for key, one in written.items() if not scene.did("way", one.action)}
    ways = [one for one in fresh.values() if one.trait != NONE]
    lacking = [t for t in haunter.dice if t in MONSTROUS and t not in (one.trait for one in ways)]
    allows_generic = scene.harm or not written or scene.did("beat", str(script.beat))
    if allows_generic and len(lacking) == 2:
        ways += [_generic_way(table, haunter, trait) for trait in lacking]
    ways = ways or [one for key, one in fresh.items() if key in SKILLS]
    if len(ways) < 2 and scene.nature == "person" and not scene.harm and scene.kind == "clue":
        ways.append(_generic_way(table, haunter, "bond"))
    crafts = crafts_for(table, haunter)
    if crafts and scene.kind != "urge":
        craft = max(crafts, key=lambda craft: craft.die)
        ways.append(
            way(line(table, f"way/craft/{scene.nature}", haunter, craft=craft.name), craft.id)
        )
    return ways or [_generic_way(table, haunter, "origin")]


def _urge_ways(table: Table, haunter: Haunter, plain: list[Way]) -> list[Way]:
    """The extra ways that cost Urge: a spell, a stretch, or indulging."""
    ways = []
    monstrous = [one.trait for one in plain if one.trait in MONSTROUS]
    if haunter.powers == "canny":
        ways.append(magic.offer(table, haunter))
    if heightened(table, haunter) and not monstrous:
        ways.append(_generic_way(table, haunter, commands.best_monstrous(haunter), "stretch"))
    if monstrous and urge.is_tempted(table, haunter):
        trait = max(monstrous, key=lambda trait: Attempt(table, haunter, trait).sides)
        ways.append(way(line(table, f"tempt/{haunter.powers}", haunter), trait, "indulge"))
    return ways


def _arc_ways(table: Table, haunter: Haunter) -> list[Way]:
    """Half of the time, a way to play one of the Arc's unearned triggers."""
    triggers = arcs.unearned(haunter)
    if not triggers or table.random.random() > 0.5:
        return []
    number = table.random.choice(list(triggers))
    if haunter.arc.key != arcs.OWN:
        return [way(line(table, f"arc/{haunter.arc.key}/{number}", haunter), str(number), "arc")]
    return [Way("arc", str(number), triggers[number], "")]


def _generic_way(table: Table, haunter: Haunter, trait: str, move: str = "act") -> Way:
    return way(line(table, f"way/{trait}/{table.one(Scene).nature}", haunter), trait, move)
