"""How the model is to write."""

from shenk import Event, Illegal, Passage, Style, Text, World, identify

LENGTHS = {"short": 0.6, "medium": 1.0, "long": 1.8}
EXAMPLES = {"tone": "dry and wintry, like a ghost story", "language": "French", "length": "short"}
LONGEST = 300


def sentences_for(passage: Passage, style: Style) -> int:
    """How many sentences to ask for. A model keeps to a count better than to "short" or "long"."""
    usual = 12 if passage.opens_scene else 10 if passage.outcome else 7
    return round(usual * LENGTHS.get(style.length, 1) + 0.2)


def set_style(what: str, world: World, text: str) -> list[Event]:
    if text.lower() in ("none", "default", "off"):
        setattr(world.one(Style), what, getattr(Style(), what))
    elif text and what == "length":
        try:
            world.one(Style).length = identify(text, {length: length for length in LENGTHS})
        except Illegal:
            raise Illegal("The length is short, medium or long.") from None
    elif text:
        setattr(world.one(Style), what, Text(what, "", "", LONGEST).accept(text))
    now = getattr(Style.of(world), what).rstrip(".") or "the game's own"
    how = Event("aside", f"/{what} {EXAMPLES[what]} sets it, and /{what} default puts it back.")
    view = Event("view", f"The model's {what}: {now}.")
    return [view] if text else [view, how]
