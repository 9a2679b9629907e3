"""Running out of Hate, losing Love, and what comes after."""

from collections.abc import Mapping, Sequence

from shenk import (
    DRAFT,
    GM,
    PLAYER,
    Choice,
    Fact,
    Spotlight,
    Table,
    Thread,
    Verb,
    World,
    mentioned,
    named,
    prevail,
)
from shenk_rats.grammar import told
from shenk_rats.rules import citations, dice, web
from shenk_rats.rules.speaking import RowRequest, ask_narration
from shenk_rats.state import Hatred, Options, Rat, Setting, actor, players

ENDING_BRIEFS = {
    "peace": "They have no hatred left, and the walls are closed to them. They keep their Love",
    "foe": "Their Love is worn away to nothing, and only the hatred is left",
    "madness": "Their Love is worn away to nothing, and their mind has gone with it",
    "death": "They are dead",
    "retired": "They have chosen to stop",
}


def lose_love(table: Table, id: str) -> None:
    rat = table.get(Rat, id)
    if rat.fate:
        return
    table.say("result", f"{rat.name} has no Love left.", rules=[citations.LOST_LOVE])
    fates = {"foe": "Becomes a foe to other Rats", "madness": "Loses their mind"}
    if table.one(Options).suicide:
        fates["death"] = "Does not go on living"
    end = table.ask(Choice("fate", f"What becomes of {rat.short}?", "foe", fates, seat=rat.seat))
    rat.fate, rat.foe = "love", end != "death"
    _end_story(table, rat, end)


def final_contest(table: Table, id: str) -> None:
    rat = table.get(Rat, id)
    if rat.fate:
        return

    def play_round(number: int, sides: Sequence[str]) -> Mapping[str, int]:
        before = rat.pools["ability"]
        mine = dice.roll(table, rat.id, "ability", max(1, before), rat.id, f"{rat.short}'s Ability")
        theirs = dice.roll(table, "gm", "gm-free", max(1, before), GM, "The GM, for free")
        rat.pools["ability"] = max(0, before - mine["lose"])
        effect = f"{before} → {rat.pools['ability']}"
        rows = [dice.roll_row("Ability", effect, mine), dice.roll_row("GM", "", theirs)]
        table.say("roll", rows=rows)
        return {rat.id: mine["succeed"], GM: theirs["succeed"]}

    sides = {"ability": rat.id, "gm-free": GM}
    count = max(1, rat.pools["ability"])
    odds = dice.contest_odds(*([dice.pool_for(table, n, count, who)] for n, who in sides.items()))
    table.say("stakes", f"{rat.name} has no Hate left.", rules=[citations.FINAL_CONTEST])
    prompt = f"The final contest: {odds}. Lose, and {rat.short} is a Rat no more."
    if not rat.rival:
        ask_narration(table, rat, "final", f"{prompt} What goes through your mind?", None)
    if prevail([rat.id, GM], play_round) == rat.id:
        _inherit(table, rat)
    else:
        table.say(
            "result", f"{rat.short} loses, and the walls close.", why=[str(citations.FINAL_CONTEST)]
        )
        rat.fate = "hate"
        _end_story(table, rat, "peace")


def retiring(world: World, text: str) -> Rat:
    """The player's Rat that the text names, or else the acting Rat. A lone word must be a name."""
    if len(text.split()) == 1:
        return named(text, players(world))
    return next(iter(mentioned(text, players(world))), actor(world))


def retire(table: Table, text: str) -> None:
    rat = retiring(table, text)
    if table.confirm("retire", f"End {rat.short}'s story here?", seat=rat.seat, suggestion=False):
        rat.fate = "retired"
        _end_story(table, rat, "retired")


def epilogue(table: Table, id: str) -> None:
    """End the story of a Rat who has died."""
    rat = table.get(Rat, id)
    rat.waiting = False
    _end_story(table, rat, "death")


def revived(table: Table, id: str) -> None:
    """Play the ending still due to a revived Rat who died with no Love or no Hate left."""
    rat = table.get(Rat, id)
    if not rat.love:
        lose_love(table, id)
    elif not rat.hate:
        final_contest(table, id)


def inheritable(world: World, rat: Rat) -> list[str]:
    """Others' hatreds linked to the last one let go, or failing that the nearest."""
    distance = web.distances(world, rat.released[-1:])
    near = world.where(Hatred, id={*distance, *(one.id for one in world.last(Hatred, web.NEAR))})
    hatreds = [hatred for hatred in near if hatred.id != rat.released[-1]]
    theirs = [hatred.id for hatred in hatreds if hatred.rat != rat.id]
    ids = [id for id in theirs if id not in rat.released] or theirs or [h.id for h in hatreds]
    ids = ids or rat.released[-1:]  # in a web of one hatred, which a file can give
    nearest = min(distance.get(id, len(hatreds)) for id in ids)
    return [id for id in ids if distance.get(id, len(hatreds)) == nearest]


def _inherit(table: Table, rat: Rat) -> None:
    table.say(
        "result", f"{rat.short} wins, and is not done hating.", why=[str(citations.FINAL_CONTEST)]
    )
    names = {id: table.get(Hatred, id).name for id in inheritable(table, rat)}
    question = Choice("inherit", "Take up which hatred?", next(iter(names)), names, seat=rat.seat)
    verbs = {} if rat.rival else {"none": "refuse them all, and end the story here"}
    if isinstance(id := table.ask(question.or_else(**verbs)), Verb):
        rat.fate = "retired"
        _end_story(table, rat, "retired")
        return
    rat.hatreds = [id]
    table.say("result", f"{rat.short} now hates {names[id]}. Hate will never again be above 1.")
    if not rat.rival:
        request = RowRequest("inherit", rat, names[id])
        ask_narration(table, rat, "narration", "How does it become yours?", request)
        brief = f"{rat.short} was all but free, and now hates {names[id]}. Show it take hold."
        table.narrate("inheritance", "", brief, improvise=True)
        table.say("aside", "Play on, or end the story here with /retire.")


def _end_story(table: Table, rat: Rat, end: str) -> None:
    rat.left = table.one(Spotlight).scene
    if aim := table.find(Thread, rat.id):
        aim.open = False
    if rat.rival:
        turned = ", and has turned on the rest" if rat.foe else ""
        table.say("aside", f"{rat.name} is a Rat no longer{turned}.")
        return
    standing = table.where(Fact, by=rat.id, nailed=True, until=None)
    date = table.one(Setting).date
    if rows := [[date(fact.year), told(table, fact)] for fact in standing[-5:]]:
        table.say("timeline", f"What {rat.short} made true, and still stands", rows)
    request = RowRequest(f"epilogue/{end}", rat)
    ask_narration(table, rat, "epilogue", f"How does it end, {rat.short}?", request)
    brief = (
        f"Close {rat.name}'s story, in a dozen sentences or more. {ENDING_BRIEFS[end]}. Go on from "
        f"all that the player has said of it. Show what became of {rat.loves} and of the people "
        "that they fought for, and answer something from the first scene."
    )
    table.narrate("farewell", DRAFT, brief, improvise=True, context=rat)
    if table.confirm(
        "new-rat", "Bring a new Rat into the same web?", seat=PLAYER, suggestion=False
    ):
        table.then("join")
