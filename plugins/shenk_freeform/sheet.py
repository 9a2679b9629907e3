"""What the player keeps track of. The engine gives it no meaning."""

import re

from shenk import Event, Illegal, Named, Person, Table, Thread, World, capital, fold, new_id
from shenk_freeform.clocks import Clock


class Hero(Named):
    collection = "hero"
    name: str = "You"
    concept: str = ""
    traits: dict[str, str] = {}


def trait(table: Table, text: str) -> None:
    traits = table.one(Hero).traits
    name, _, value = text.partition(":") if ":" in text else _line(text).partition(" ")
    name = next((old for old in traits if fold(old) == fold(name)), capital(_line(name)))
    if re.fullmatch(r"-?\d{1,9} [+-]\d{1,9}", f"{traits.get(name)} {value.strip()}"):
        traits[name] = str(int(traits[name]) + int(value))
    elif value.strip():
        traits[name] = _line(value)
    elif not traits.pop(name, ""):
        raise Illegal("Give a name and a value: /trait Hit points: 12")
    table.say("result", f"{name}: {traits.get(name, 'erased')}")


def meet(table: Table, text: str) -> None:
    name, _, role = _line(text).partition(",")
    person = introduce(table, _line(name), role.strip())
    person.role = role.strip() or person.role
    table.say("result", f"In the cast: {person.name}, {person.role or 'a stranger so far'}.")


def introduce(world: World, name: str, role: str) -> Person:
    known = next((one for one in world.all(Person) if fold(one.name) == fold(name)), None)
    return known or world.add(Person(id=new_id(name, world.all(Person)), name=name, role=role))


def thread(table: Table, text: str) -> None:
    numbered = {str(n): one for n, one in enumerate(unfinished(table), 1)}
    if text in numbered:
        numbered[text].open = False
        table.say("result", f"Settled: {numbered[text].text}")
    elif text.isdecimal():
        raise Illegal(f"There is no thread {text[:9]}. /sheet numbers them.")
    else:
        text = capital(_line(text)) + "." * text[-1].isalnum()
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


def _line(text: str) -> str:
    if not 0 < len(line := " ".join(text.split())) <= 500:
        raise Illegal("Write it after the command, in up to 500 characters. /help has examples.")
    return line
