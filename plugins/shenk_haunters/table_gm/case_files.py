"""A case from a file, with names drawn for its people."""

from shenk import Someone, Table, capital
from shenk_haunters.rules.answers import CaseSpec, ClueSpec, SceneSpec, Suspect, Truth
from shenk_haunters.solo.cases import QUESTIONS, SHOWDOWN
from shenk_haunters.state import CaseFile, fill
from shenk_haunters.table_gm import scenes
from shenk_haunters.table_gm.draw import draw_person, is_free
from shenk_haunters.table_gm.sheet import short_name

DEFAULT_LEADS = {
    "what": "I go back to where it began.",
    "who": "I ask who could be behind it.",
    "where": "I follow the trail to its source.",
    "why": "I look into the past, for a reason.",
    "weakness": "I look for a way to stop it.",
    "next": "I try to learn what comes next.",
}


def case(table: Table, file: CaseFile) -> CaseSpec:
    people = _name_people(table, file)
    names = scenes.slots(people, fill(file.story["mask"], scenes.slots(people, "")))

    def filled(fields: dict[str, str]) -> dict[str, str]:
        return {name: fill(text, names) for name, text in fields.items()}

    def suspect(slot: str, one: Someone) -> Suspect:
        secret, signs = story.get(f"{slot} secret", ""), story.get(f"{slot} signs", "")
        return Suspect(one.name, one.short, one.role, secret, signs)

    story, cards = filled(file.story), {lead: filled(card) for lead, card in file.scenes.items()}
    truths = {}
    for name in QUESTIONS:
        card = cards.get(name, {})
        clues = [
            ClueSpec(**filled({"where": c.where, "text": c.text}))
            for c in file.clues
            if c.shows == name
        ]
        proof = ClueSpec(card["text"], card["won"]) if "won" in card else ClueSpec("", story[name])
        lead = card.get("lead") or story.get(f"{name} lead", DEFAULT_LEADS[name])
        truths[name] = Truth(story[name], clues or [proof], lead)
    opens = cards.get("what", {}).get("obstacle")
    first = (
        scenes.from_card(cards["what"], [*people.values()])
        if opens
        else SceneSpec(file.title, [], "")
    )
    return CaseSpec(
        # With a key, each clue proves its truth. A file's own clues are only evidence.
        key=file.key or ("" if file.clues else "file"),
        from_file=True,
        title=file.title,
        story=story.get("story", ""),
        suspects=[suspect(slot, one) for slot, one in people.items()],
        culprit=people[file.foe].name,
        mask=names["culprit"],
        **truths,  # type: ignore[arg-type]
        looks=[ClueSpec(card["text"], card["look"]) for card in cards.values() if "look" in card],
        goal=story["goal"],
        threat=story["threat"],
        edge=story["edge"],
        threshold=int(cards.get(SHOWDOWN, {}).get("threshold", file.threshold)),
        strike=story["strike"],
        first_move=capital(story["first move"]),
        second_move=capital(story["second move"]),
        doom=story["doom"],
        saved=story["saved"],
        lost=story["lost"],
        hook=story["hook"],
        scene=first,
        cards=cards,
    )


def _name_people(table: Table, file: CaseFile) -> dict[str, Someone]:
    people: dict[str, Someone] = {}
    taken = [short_name(part.name) for part in file.people.values() if part.name]
    for slot, part in file.people.items():
        if not part.name:
            people[slot] = draw_person(table, part.role, part.pronoun, taken)
            taken.append(people[slot].short)
        else:
            short = short_name(part.name)
            is_unique = taken.count(short) == 1 and is_free(table, short)
            people[slot] = Someone(part.name, short if is_unique else part.name, part.role)
    return people
