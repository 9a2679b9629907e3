"""What a contest leaves unfinished, for a later scene to take up."""

from shenk import Fact, Spotlight, Table, Thread, World, known
from shenk_rats import grammar
from shenk_rats.state import Feud, Hatred, Rat, Sequel, Situation, kind_of


def open_feud(world: World, rat: Rat, hatred: Hatred) -> Feud | None:
    """A Rat's feud over a hatred, unless its outcome is unwritten or forgotten or the foe dead."""
    feud = world.find(Feud, f"{rat.id}/{hatred.id}")
    if not feud or (feud.foe == hatred.name and kind_of(world, hatred) != "person"):
        return None
    outcome = world.find(Fact, feud.fact)
    return feud if outcome and known(world, [outcome]) and not outcome.unsettled else None


def record_outcome(table: Table, rat: Rat, outcome: Fact) -> None:
    """Update the threads and the feud after a contest. A win or a reckoning settles the threads."""
    scene, number, won = table.one(Situation), table.one(Spotlight).scene, outcome.aspect == "won"
    sequel = table.one(Sequel)
    if scene.outcome or sequel.scene != number:  # not the contest that the scene opened on
        sequel = Sequel()
    hatred = table.get(Hatred, outcome.subject)
    before, is_reckoning = open_feud(table, rat, hatred), sequel.kind == "sequel/reckoning"
    unfinished = table.where(Thread, subject=hatred.id, open=True)
    for thread in unfinished if won or is_reckoning else ():
        thread.open = False
    if not (won or is_reckoning):
        table.add(Thread(id=outcome.id, subject=hatred.id, text=outcome.text))
    told = "" if outcome.by else f"From now on: {outcome.text}"  # or the player has just said it
    if is_reckoning:
        told += f" The feud with {grammar.shorten_names(table, scene.foe)} is over."
    elif won and unfinished:
        told += f" That settles your score with {hatred.name}."
    elif sequel.want and not won:
        told += f" {grammar.addressed(table, rat, sequel.want)}"
    if told and scene.stock:  # an author's passage has said as much
        table.say("aside", told.strip())

    id = f"{rat.id}/{hatred.id}"
    if is_reckoning or (won and sequel.kind) or scene.others or not (scene.ally and scene.place):
        if old := table.find(Feud, id):
            table.remove(old)
        return
    feud = table.add(Feud(outcome.id, number, scene.foe, scene.ally, scene.place, id=id))
    if not won:
        again = before if before and before.losses and before.scene == number else None
        feud.losses = again.losses if again else 1 + (before.losses if before else 0)
        feud.want = again.want if again else sequel.want
