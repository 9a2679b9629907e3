"""What a contest leaves unfinished, for a later scene to take up."""

from shenk import Fact, Spotlight, Table, Thread, World, known
from shenk_rats import grammar
from shenk_rats.state import Feud, Hatred, Rat, Sequel, Situation, kind_of


def with_(world: World, rat: Rat, hatred: Hatred) -> Feud | None:
    """It is over once its outcome has been unwritten or forgotten, or the foe is dead."""
    feud = world.find(Feud, f"{rat.id}/{hatred.id}")
    if not feud or (feud.foe == hatred.name and kind_of(world, hatred) != "person"):
        return None
    outcome = world.find(Fact, feud.fact)
    return feud if outcome and known(world, [outcome]) and not outcome.unsettled else None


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
    told = "" if outcome.by else f"From now on: {outcome.text}"  # or the player has just said it
    if over:
        told += f" The feud with {grammar.familiar(table, scene.foe)} is over."
    elif won and unfinished:
        told += f" That settles your score with {hatred.name}."
    elif taken_up.want and not won:
        told += f" {grammar.addressed(table, rat, taken_up.want)}"
    if told and scene.stock:  # an author's passage has said as much
        table.say("aside", told.strip())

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
