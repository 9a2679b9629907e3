"""Scenes that follow from earlier ones: a foe answers, an ally asks, and a feud comes to a head."""

from shenk import Fact, Spotlight, Table, Thread, World, known
from shenk_rats import words
from shenk_rats.state import Feud, Hatred, Rat, Sequel, Situation, kind_of

RECKONING = 2  # losses in a row
TAKEN_UP, AT_ONCE = 0.75, 0.3


def with_(world: World, rat: Rat, hatred: Hatred) -> Feud | None:
    """It is over once its outcome has been unwritten or forgotten, or the foe is dead."""
    feud = world.find(Feud, f"{rat.id}/{hatred.id}")
    if not feud or (feud.foe == hatred.name and kind_of(world, hatred) != "person"):
        return None
    outcome = world.find(Fact, feud.fact)
    return feud if outcome and known(world, [outcome]) and not outcome.unsettled else None


def pressing(table: Table, rat: Rat) -> Hatred | None:
    """Now and then the last scene's outcome will not wait. That is never so twice running."""
    if table.one(Sequel).kind or table.random.random() > AT_ONCE:
        return None
    last = table.one(Spotlight).last_scene.get(rat.id)
    feuds = ((h, with_(table, rat, h)) for h in (table.get(Hatred, id) for id in rat.hatreds))
    return next((hatred for hatred, feud in feuds if feud and feud.scene == last), None)


def sequel(table: Table, feud: Feud | None, *, at_once: bool) -> str:
    """The table that the next scene comes from, if it takes this feud up."""
    if not feud:
        return ""
    if feud.want:
        return "return/again"
    if feud.losses >= RECKONING:
        return "sequel/reckoning"
    if not at_once and table.random.random() > TAKEN_UP:
        return ""
    return f"{table.random.choice(['sequel', 'return'])}/{'lost' if feud.losses else 'won'}"


def note(table: Table, rat: Rat, outcome: Fact) -> None:
    """A win settles what was unfinished. So does a reckoning, whoever wins it."""
    scene, number, won = table.one(Situation), table.one(Spotlight).scene, outcome.aspect == "won"
    taken_up = table.one(Sequel)
    if scene.outcome or taken_up.scene != number:  # this is some further contest
        taken_up = Sequel()
    hatred = table.get(Hatred, outcome.subject)
    before, over = with_(table, rat, hatred), taken_up.kind == "sequel/reckoning"
    unfinished = table.where(Thread, subject=hatred.id, open=True)
    for thread in unfinished if won or over else ():
        thread.open = False
    if not (won or over):
        table.add(Thread(id=outcome.id, subject=hatred.id, text=outcome.text))
    told = f"From now on: {words.told(table, outcome)}"
    if over:
        told += f" The feud with {words.familiar(table, scene.foe)} is over."
    elif won and unfinished:
        told += f" That settles your score with {words.yours(rat, hatred.name)}."
    elif taken_up.want and not won:
        told += f" {words.to_you(rat, words.familiar(table, taken_up.want))}"
    table.say("aside", told)

    id = f"{rat.id}/{hatred.id}"
    if over or (won and taken_up.kind) or scene.others or not (scene.ally and scene.place):
        if old := table.find(Feud, id):
            table.remove(old)
        return
    feud = table.add(Feud(outcome.id, number, scene.foe, scene.ally, scene.place, id=id))
    if not won:
        again = before if before and before.losses and before.scene == number else None
        feud.losses = again.losses if again else 1 + (before.losses if before else 0)
        feud.want = again.want if again else taken_up.want
