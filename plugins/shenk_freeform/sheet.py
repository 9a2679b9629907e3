"""The hero's sheet: traits and threads, which the engine stores but does not interpret."""

import re
from collections.abc import Sequence

from shenk import (
    Card,
    Event,
    Illegal,
    Named,
    Person,
    Table,
    Thread,
    World,
    capital,
    fold,
    write_card,
)
from shenk_freeform.clocks import Clock


class Hero(Named):
    collection = "hero"
    name: str = "You"
    concept: str = ""
    traits: dict[str, str] = {}


def trait(table: Table, text: str) -> None:
    traits = table.one(Hero).traits
    name, _, value = text.partition(":") if ":" in text else _checked_line(text).partition(" ")
    name = next((old for old in traits if fold(old) == fold(name)), capital(_checked_line(name)))
    if re.fullmatch(r"-?\d{1,9} [+-]\d{1,9}", f"{traits.get(name)} {value.strip()}"):
        traits[name] = str(int(traits[name]) + int(value))
    elif value.strip():
        traits[name] = _checked_line(value)
    elif not traits.pop(name, ""):
        raise Illegal("Give a name and a value: /trait Hit points: 12")
    table.say("result", f"{name}: {traits.get(name, 'erased')}")


def thread(table: Table, text: str) -> None:
    numbered = {str(n): one for n, one in enumerate(unfinished(table), 1)}
    if text in numbered:
        numbered[text].open = False
        table.say("result", f"Settled: {numbered[text].text}")
    elif text.isdecimal():
        raise Illegal(f"There is no thread {text[:9]}. /sheet numbers them.")
    else:
        text = capital(_checked_line(text)) + ("." if text[-1].isalnum() else "")
        table.say("result", f"Unfinished: {table.add(Thread(subject='', text=text)).text}")


def unfinished(world: World) -> list[Thread]:
    return [thread for thread in world.all(Thread) if thread.open and not thread.secret]


def show(world: World, text: str) -> list[Event]:
    hero = world.one(Hero)
    lists = {
        "Clocks": [clock.row() for clock in world.all(Clock)],
        "The cast": [[person.name, person.role] for person in world.all(Person)],
        "Unfinished": [[str(n), one.text] for n, one in enumerate(unfinished(world), 1)],
    }
    title = f"{hero.name}, {hero.concept}" if hero.concept else hero.name
    own = Event("view", title, [list(one) for one in hero.traits.items()])
    return [own, *(Event("view", name, rows) for name, rows in lists.items() if rows)]


def _checked_line(text: str) -> str:
    if not 0 < len(line := " ".join(text.split())) <= 500:
        raise Illegal("Write it after the command, in up to 500 characters. /help has examples.")
    return line


def load(world: World, cards: Sequence[Card]) -> str:
    """Load a sheet: a name as the heading, and a line for the concept and for each trait."""
    if world.count(Hero):
        raise Illegal("This story has its character already.")
    card = cards[0]
    fields = card.fields(["concept"], ["trait"])
    name = card.title.words() or "You"
    hero = world.add(Hero(id="hero", name=name, aliases=name.split()[:1]))
    hero.concept = fields.get("concept", fields.get("").text).words()
    for field in fields.all("trait"):
        label, _, value = map(str.strip, field.words(1010).partition(":"))
        if not (label and value):
            raise field.error("a trait is written as in “trait: Wits: 2”.")
        hero.traits[label] = value
    return name


def save(world: World, name: str, secrets: bool) -> str:
    hero = world.one(Hero)
    traits = [f"{label}: {value}" for label, value in hero.traits.items()]
    return write_card(f"# {hero.name}", {"concept": hero.concept, "trait": traits})
