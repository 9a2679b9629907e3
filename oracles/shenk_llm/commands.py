"""The model's own slash commands."""

from functools import partial

from shenk import Command, Event, GameMaster, Illegal, World
from shenk_llm import lore
from shenk_llm.gm import ModelGM
from shenk_llm.style import set_style

STYLES = {
    "tone": "The model's tone, in your words",
    "language": "The language that the model writes in",
    "length": "The model's passages: short, medium or long",
}
SAMPLE_SIZE = 3
LEFT_OUT = "Left out, since each part has only its share, until something calls them up:"


def commands(gm: GameMaster | None) -> list[Command]:
    return [
        *(Command(what, partial(set_style, what), help, True) for what, help in STYLES.items()),
        Command("lore", lore.command, "Give the model notes, a lorebook or a card", lasting=True),
        Command("context", partial(_context, gm), "What the model was sent, and what was left out"),
    ]


def _context(gm: GameMaster | None, world: World, text: str) -> list[Event]:
    if not isinstance(gm, ModelGM) or not (prompt := gm.memory.last):
        raise Illegal("Nothing has been sent to a model yet. /model chooses one.")
    memory, everything = gm.memory, text.lower() == "all"
    rows = []
    for part, texts in memory.left_out.items():
        if texts := [text for text in dict.fromkeys(texts) if text not in prompt.task]:
            sample = texts[:SAMPLE_SIZE] if "lore" in part or "recalled" in part else []
            shown = texts if everything else sample
            rows += [[part, str(len(texts))], *(["", text] for text in shown)]
    size = f"That was about {prompt.size:,} tokens, of a budget of {memory.most:,}."
    left = LEFT_OUT if rows else "Nothing was left out."
    more = f"/context all lists everything. Your own templates go in {memory.templates.own}"
    return [
        Event("context", str(prompt) if everything else f"{prompt.system}\n\n{prompt.task}"),
        Event("view", f"{size} {left}", rows),
        Event("aside", more),
    ]
