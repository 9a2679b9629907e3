"""Dealing a mystery: a culprit, a means, a lair and a motive, among four suspects.

Each suspect is known for a craft, a haunt and a care. Each of those divides the four into two
pairs, in a different way, so that who they are says nothing until there is evidence. A clue shows
the culprit's kind of craft, haunt or care, or else is an alibi.
"""

import re
from collections.abc import Sequence

from shenk import ShenkError, Someone, Table, capital
from shenk_haunters.rules.answers import CaseSpec, ClueSpec, Suspect, Truth
from shenk_haunters.table_gm import scenes, solver
from shenk_haunters.table_gm.draw import Card, draw, line

KINDS = {
    "craft": ("cord", "voice", "fire", "brew", "likeness"),
    "haunt": ("water", "height", "underground", "growing", "dead"),
    "care": ("grief", "envy", "debt", "longing", "decline"),
}
SHOWN_BY = {"weakness": "craft", "where": "haunt", "why": "care"}
PAIRINGS = ((0, 0, 1, 1), (0, 1, 0, 1), (0, 1, 1, 0))
THRESHOLD = 15


def deal(table: Table, people: Sequence[Someone], trouble: str = "", guilty: str = "") -> CaseSpec:
    """Deal a fair case among four people. `trouble` is the player's own hook, if they gave one."""
    random, names = table.random, [one.name for one in people]
    guilty = guilty or random.choice(names)
    card = draw(table, "dealt/yours" if trouble else "dealt/trouble", culprit="\0")
    card = {key: _fill_culprit(text, card["mask"]) for key, text in card.items()}
    mask, rows, clues = card["mask"], dict[str, dict[str, Card]](), dict[str, str]()
    remaining: list[set[str]] = []
    for (truth, sort), pairing in zip(SHOWN_BY.items(), random.sample(PAIRINGS, 3), strict=True):
        two = random.sample(KINDS[sort], 2)
        kinds = {name: two[side] for name, side in zip(names, pairing, strict=True)}
        rows[sort] = {n: draw(table, f"dealt/{sort}/{kinds[n]}", culprit="\0") for n in names}
        clues[truth] = line(table, f"dealt/evidence/{kinds[guilty]}", culprit=mask)
        remaining.append({name for name in names if kinds[name] == kinds[guilty]})
    cleared = random.sample([name for name in names if name != guilty], 2)
    for truth, name in zip(("who", "next"), cleared, strict=True):
        clues[truth] = line(table, "dealt/alibi", suspect=name)
        remaining.append(set(names) - {name})
    if not solver.is_fair(set(names), remaining, guilty):
        raise ShenkError("The case that was dealt is not fair.")

    craft, haunt, care = (rows[sort][guilty] for sort in KINDS)
    texts = {
        "what": card["what"],
        "who": f"{guilty} is {mask}. {craft['means']}",
        "where": haunt["lair"],
        "why": care["why"],
        "weakness": craft["weakness"],
        "next": card["next"],
    }
    secrets = {name: draw(table, "dealt/secret", suspect=name) for name in names}
    cards = {truth: dict(draw(table, "dealt/scene", culprit=mask)) for truth in texts}
    for truth, evidence in clues.items():
        cards[truth] |= {"won": f"{cards[truth]['won']} {evidence}", "clue": evidence}
    for truth, name in zip(random.sample(list(texts), len(names)), names, strict=True):
        cards[truth]["rumour"] = secrets[name]["seen"]
    clues["what"] = cards["what"]["clue"] = card["what"]
    culprit = people[names.index(guilty)]
    cards["showdown"] = _showdown_card(haunt, care, culprit.short or guilty, card["strike"])
    return CaseSpec(
        title=card["text"],
        suspects=[
            Suspect(
                one.name,
                one.short,
                "{}, {} and {}".format(*(rows[sort][one.name]["known"] for sort in KINDS)),
                "{seen} {truth}".format(**secrets[one.name]),
            )
            for one in people
        ],
        culprit=guilty,
        mask=mask,
        **{
            truth: Truth(
                _fill_culprit(text, mask),
                [ClueSpec(cards[truth]["text"], clues[truth])],
                cards[truth]["lead"],
            )
            for truth, text in texts.items()
        },  # type: ignore[arg-type]
        goal=card["goal"],
        threat=card["threat"],
        edge=craft["edge"],
        threshold=THRESHOLD,
        strike=card["strike"],
        first_move=card["first move"],
        second_move=card["second move"],
        doom=card["doom"],
        saved=card["saved"],
        lost=card["lost"],
        hook=_hook(trouble, mask) if trouble else card["hook"],
        scene=scenes.from_card(cards["what"], []),
        leads=["what", *random.sample(list(texts)[1:], len(texts) - 1)],
        cards=cards,
    )


def _hook(trouble: str, mask: str) -> str:
    told = f"In your own words: “{trouble}”" if re.search(r"\b(I|[Mm]y|me)\b", trouble) else trouble
    return f"{told} Whoever is behind it, people call them {mask}."


def _showdown_card(haunt: Card, care: Card, name: str, harm: str) -> dict[str, str]:
    words = {"frame": haunt["frame"], "won": care["won"], "mercy": care["mercy"]}
    card = {"text": haunt["place"], "obstacle": name, "kind": "person", "progress": "Stopped"}
    card |= {"threshold": str(THRESHOLD), "harm": harm}
    return card | {key: _fill_culprit(text, name) for key, text in words.items()}


def _fill_culprit(text: str, name: str) -> str:
    """Put the culprit's name in place of each NUL placeholder, capitalised to start a sentence."""
    first, *parts = text.split("\0")
    for part in parts:
        starts_sentence = not first or first.rstrip('"“ ').endswith((".", "!", "?", "=>"))
        first += (capital(name) if starts_sentence else name) + part
    return first
