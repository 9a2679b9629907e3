"""Scenes, and what the GM does in them."""

from collections.abc import Iterator

from shenk import (
    Die,
    Fact,
    Form,
    Person,
    Pool,
    Record,
    Rule,
    Spotlight,
    Step,
    Table,
    Text,
    Thread,
    Turn,
    capital,
    shenk,
)
from shenk_freeform.clocks import Clock, advance
from shenk_freeform.sheet import Hero, introduce, unfinished

D6 = Die("d6", {n: {"points": n} for n in range(1, 7)})
TURNS = {1: ("broken into", "oracle/trouble"), 2: ("altered", "altered")}
SURPRISES = Rule(
    "Surprises",
    "solo procedure",
    "A scene that you expect is rolled for: on a d6, 1 breaks into it and 2 alters it.",
)
DICE = Rule(
    "Your own rules",
    "solo procedure",
    "/roll 2d6 rolls any dice, ? asks yes or no, and /miss tells the GM that it went badly. "
    "/clock, /thread, /meet and /trait write on your /sheet.",
)


class Options(Record):
    collection = "options"
    surprises: bool = True
    replies: bool = True


class Pace(Record):
    collection = "_pace"
    stirred: int = 0  # the last scene in which the GM made a move


def begin(table: Table, text: str) -> None:
    draft = {**table.draw("start"), "name": _line(table, "oracle/name")}
    asked = {"name": "Your name:", "concept": "You are:", "premise": "How things stand:"}
    form = Form.of("hero", "Who are you?", *(Text(k, asked[k], draft[k], 500) for k in asked))
    name, concept, premise = (form.suggestion if text == "quick" else table.ask(form)).values()
    table.add(Hero(id="hero", name=name, aliases=name.split()[:1], concept=concept))
    table.add(Fact(subject="hero", text=premise))
    if premise == draft["premise"]:  # or else these belong to another story
        table.add(Clock(name=draft["threat"]))
        table.add(Thread(subject="hero", text=draft["thread"]))
    shenk(table, "hero", name)
    table.narrate("scene", f"You are {name}, {concept}. {premise}", "Open the story.", "scene")
    table.teach(DICE)


def turn(table: Table) -> Turn:
    ideas = {"Something happens": Step("twist"), "shenk, on to the next scene": Step("shenk")}
    stirred = table.one(Pace).stirred == table.one(Spotlight).scene
    return Turn("turn", "What do you do?", Step("shenk" if stirred else "twist"), ideas=ideas)


def next_scene(table: Table, expected: str) -> None:
    site = capital(" ".join(expected.split()) or _line(table, "oracle/site"))
    shenk(table, "hero", site if len(site) < 60 else f"{site[:57]}…")
    parts = [site + "." * site[-1].isalnum()] * (not expected or len(site) >= 60)
    parts += _surprise(table) if expected else _invention(table)
    parts.append(table.draw("intrusion")["text"])  # now and then, one of the player's complications
    draft = " ".join(parts).strip() or "Where are you, as it begins?"
    table.narrate("scene", draft, f"Open the scene: {site}", "scene", improvise=not any(parts))


def _invention(table: Table) -> Iterator[str]:
    yield _line(table, "oracle/feature")
    if not table.all(Person) or table.random.random() < 0.4:
        one = introduce(table, _line(table, "oracle/name"), _line(table, "oracle/role"))
        yield f"Here is {one.name}, {one.role}, who wants {_line(table, 'oracle/want')}."
    sequel = unfinished(table) and table.one(Spotlight).scene % 3 == 0
    yield _line(table, "sequel" if sequel else "oracle/trouble")


def _surprise(table: Table) -> Iterator[str]:
    if table.one(Options).surprises:
        roll = table.roll("scene", Pool(1, D6, "scene", "hero"), "The scene")
        verdict, name = TURNS.get(max(1, roll["points"]), ("as you expect", ""))
        table.say("result", f"Rolled {roll}: it is {verdict}.", rules=[SURPRISES])
        yield _line(table, name) if name else ""


def act(table: Table, text: str) -> None:
    table.say("player", text)
    brief = "If it could fail, stop short of the result, which is for the player's dice."
    if table.one(Options).replies:
        table.narrate("reply", _line(table, "reply"), brief, improvise=True)
    if text.endswith("?"):
        table.say("aside", "For a yes or a no, start the question with ?")


def twist(table: Table, text: str) -> None:
    table.one(Pace).stirred = table.one(Spotlight).scene
    table.narrate("twist", _line(table, "oracle/event"), "This breaks into the scene.")


def miss(table: Table, text: str) -> None:
    table.one(Pace).stirred = table.one(Spotlight).scene
    table.say("player", text or "It goes badly.")
    threats = [clock for clock in table.all(Clock) if clock.threat]
    parts = [_line(table, "oracle/complication", situation=text)]
    parts += [_line(table, "omen")] if threats else []
    table.narrate("miss", " ".join(parts), "The player's roll went badly, and this comes of it.")
    if threats:
        advance(table, table.random.choice(threats), 1)


def end(table: Table, text: str) -> None:
    if table.confirm("end", "End the story here?"):
        table.say("player", text or table.ask(Text("epilogue", "How does it end?", "The end.")))
        table.end("told")


def _line(table: Table, name: str, **slots: str) -> str:
    """A row of a table, with the story's own people and threads in it."""
    found = {"person": [one.name for one in table.all(Person)]}
    if name == "sequel" or table.random.random() < 0.2:  # or a lone thread would wear thin
        found["thread"] = [thread.text for thread in unfinished(table)]
    slots |= {slot: table.random.choice(texts) for slot, texts in found.items() if texts}
    return capital(text) if (text := table.draw(name, slots)["text"]).endswith(".") else text
