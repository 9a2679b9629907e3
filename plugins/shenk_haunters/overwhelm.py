"""Urge 15: Obsession, Solace or Thirst takes over."""

from shenk import Choice, Spotlight, Table
from shenk_haunters import cases, framing, rules, tags, threads
from shenk_haunters.book import ARCHETYPES
from shenk_haunters.dials import URGE_LIMIT
from shenk_haunters.drafts import draw, line, newcomer, speak, tell
from shenk_haunters.state import Haunter, Options, Scene, Tag

STRAIN, NEGLECT = 5, 3


def take_over(table: Table, id: str) -> None:
    """The Haunter drops everything. Their own scene comes at the next shenk."""
    haunter, scene = table.get(Haunter, id), table.one(Scene)
    if haunter.fate:
        return
    haunter.count("overcome")
    haunter.tally.setdefault("first overcome", table.one(Spotlight).scene)
    URGE_LIMIT.apply(table, id)
    name = ARCHETYPES[haunter.archetype].urge
    table.say("warning", f"{haunter.short} is at Urge {haunter.urge}: {name}.", rules=[rules.URGE])
    tell(table, "Urge", line(table, f"break/{haunter.archetype}", haunter))
    scene.present = [other for other in scene.present if other != id]
    scene.desert()


def give_in(table: Table, haunter: Haunter) -> None:
    """The player says who pays, and then plays it out."""
    victim = newcomer(table, f"someone who met {haunter.short} on a bad night")
    slots = {"stranger": victim.name, "person": victim.short}
    cards = {
        price: draw(table, f"urge/{haunter.archetype}/{price}", haunter, **slots)
        for price in ("bond", "case")
    }
    threat, solo = table.find(Tag, tags.THREAT), table.one(Options).solo
    prices = {
        "bond": tags.arrow(tags.strain(table, haunter), STRAIN),
        "case": f"{tags.arrow(threat, NEGLECT)}, and a grudge" if threat else "a grudge",
    }
    options = {key: card["choice"] + f" ({prices[key]})" * solo for key, card in cards.items()}
    hurried = cases.is_lost(table, NEGLECT + 6)
    suggestion = "bond" if hurried else table.random.choice(list(cards))
    prompt = f"There is no stopping it, {haunter.short}. Who pays?"
    price = table.ask(Choice("fallout", prompt, suggestion, options, seat=haunter.id))
    card = cards[price]
    speak(table, haunter, card["choice"])
    if price == "bond":
        table.remove(victim)
    if solo:
        with tags.shown(table):
            if price == "bond":
                threads.strain_bond(table, haunter, STRAIN)
            else:
                text = f"{victim.name} has not forgotten what {haunter.short} did."
                threads.leave(table, "grudge", victim, text, haunter.id)
                if threat:
                    tags.shift(table, threat, NEGLECT)
    title = f"{ARCHETYPES[haunter.archetype].urge} · {card['text']}"
    framing.cut_to(table, "urge", title, haunter)
    framing.stage(table, card)
