"""How a Haunter's story ends."""

from shenk import PLAYER, Premise, Spotlight, Table, Text, World, named
from shenk_haunters.rules import tags
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.state import Haunter, Scene, actor, haunters


def offer_death(table: Table, haunter: Haunter) -> None:
    prompt = f"Is this the death of {haunter.short}?"
    if table.confirm("death", prompt, seat=haunter.id, suggestion=False):
        tell(table, "death", Cue("death", f"{haunter.short} dies.", haunter))
        haunter.fate = "death"
        _remove_from_play(table, haunter)


def retiring(world: World, text: str) -> Haunter:
    return named(text, haunters(world)) if text else actor(world)


def retire(table: Table, text: str) -> None:
    haunter = retiring(table, text)
    if table.confirm("retire", f"End {haunter.short}'s story here?", seat=haunter.id):
        epilogue(table, haunter)


def epilogue(table: Table, haunter: Haunter) -> None:
    if Premise.of(table).title:  # only an author gives a title, and can narrate the wish
        prompt = f"How does {haunter.short}'s story end?"
        if wish := table.ask(Text("last_word", prompt, "", optional=True, seat=haunter.id)):
            table.say("player", f"{haunter.short}: {wish}")
    table.say("heading", f"Epilogue · {haunter.name}")
    monster = Cue(f"epilogue/{haunter.powers}", f"What becomes of {haunter.short}.", haunter)
    bond = Cue(f"epilogue/{haunter.bond}", "And of their people. The story ends here.", haunter)
    tell(table, "epilogue", monster, bond)
    haunter.fate = "epilogue"
    _remove_from_play(table, haunter)
    table.one(Scene).end_if_empty()


def last_call(table: Table, text: str) -> None:
    """With no Haunter left, offer to make a new one, or else end the campaign."""
    prompt = "Carry on with a new Haunter?"
    if table.confirm("again", prompt, seat=PLAYER, suggestion=False):
        table.then("join")
    else:
        table.end(max(table.all(Haunter), key=lambda haunter: haunter.left).fate)


def _remove_from_play(table: Table, haunter: Haunter) -> None:
    scene = table.one(Scene)
    haunter.left = table.one(Spotlight).scene
    scene.present = [id for id in scene.present if id != haunter.id]
    tags.clear(table, tags.on(table, haunter.id))
