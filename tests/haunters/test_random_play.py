"""Seeded random legal play of every sort of monster, and simulation."""

import json
import re
from itertools import product
from random import Random

import pytest

from haunting import Haunting
from kit import sampled, shenk_process, slow
from random_play import RandomPlayer, assert_table_conforms
from shenk_haunters.rulebook import ARCHETYPES, BONDS, KNACKS, ORIGINS
from shenk_haunters.state import NAMED, Ally, Craft, Haunter, Scene, Tag

SORTS = list(product(ARCHETYPES, ORIGINS, BONDS))
TABLES = [
    {},
    {"players": 2},
    {"quick": False},
    {"players": 3, "solo": "off"},
    {"gm": "human", "foe_dice": "off", "threshold": 10},
]
SAMPLE = (0, 13, 26, 7, 19)  # between them, each archetype, origin, bond and table
RARE = ("retire", "abandon", "join")


def phrase(world, random):
    names = [one.name for kind in (*NAMED, Tag) for one in world.all(kind)] or ["Ada"]
    forms = ["I punch {}", "I get rid of {}", "I strengthen {}", "I conjure {}", "{}", "who is {}?"]
    fixed = ["I patch myself up", "I build a wall", "I leave", "[b]{x}\\1 %s 🐀", "end", "1"]
    fixed += [*KNACKS, "why", "showdown", "major"]
    return random.choice([random.choice(forms).format(random.choice(names)), random.choice(fixed)])


def any_step(play, random, moves):
    if play.key == "turn" and play.decision.ideas and random.random() < 0.4:
        return random.choice(list(play.decision.ideas.values()))
    move = random.choice([*moves, *["act"] * 6])
    move = "act" if move in RARE and random.random() < 0.8 else move
    return {
        "move": move,
        "text": phrase(play.world, random) * (move == "act" or random.random() < 0.5),
    }


def start(seed, **more):
    sort = dict(zip(("archetype", "origin", "bond"), SORTS[seed % len(SORTS)], strict=True))
    return Haunting(seed, auto_dice=True, **sort, **TABLES[seed % len(TABLES)], **more)


def check_invariants(play):
    if play.key != "turn":
        return
    world, scene = play.world, play.world.one(Scene)
    for haunter in world.all(Haunter):
        assert haunter.xp >= 0 and 0 <= haunter.urge <= 15
        assert haunter.urge < 15 or scene.kind == "urge" or haunter.id not in scene.present
        assert sum(c.maker == haunter.id and not c.expert for c in world.all(Craft)) <= 1
    standing = {*scene.present, *(one.id for kind in (Ally, Craft) for one in world.all(kind))}
    for tag in world.all(Tag):
        assert 0 < tag.strength <= tag.limit
        assert not (tag.role == "harm" and tag.strength == tag.limit and tag.on in standing)
    assert not scene.open or (scene.actor in scene.present and world.find(Tag, "progress"))
    assert not world.get(Haunter, scene.actor).fate
    play.say("/sheet", "/case", "/tags", "/people")


@pytest.mark.parametrize(
    "seed", sampled(range(len(SORTS)), default=SAMPLE), ids=lambda seed: "-".join(SORTS[seed])
)
def test_random_play_keeps_the_invariants_and_enter_then_goes_on(seed):
    player = RandomPlayer(play := start(seed), Random(seed), phrase, any_step)
    for _ in range(120):
        if play.decision:
            check_invariants(play)
            player.go()
    scenes = len([event for event in play.events if event.kind == "heading"])
    for _ in range(150):
        if play.decision:
            play.say("")
    later = len([event for event in play.events if event.kind == "heading"])
    assert not play.decision or later > scenes + 2
    assert [e.text for e in play.events if re.search(r"\{(?!x\})\w+\}|=>", str(e), re.I)] == []


@pytest.mark.parametrize("steps", [25, slow(120)])
@pytest.mark.parametrize("seed", SAMPLE)
def test_it_is_pure_and_survives_reopening_and_undo(seed, steps):
    options = dict(zip(("archetype", "origin", "bond"), SORTS[seed], strict=True))
    options |= TABLES[seed % len(TABLES)]
    assert_table_conforms("haunters", seed, options, check_invariants, phrase, steps)


@pytest.mark.parametrize("count", [12, slow(150)])
def test_simulated_campaigns_meet_their_urges_buy_every_knack_and_win_most_cases(count):
    report = json.loads(shenk_process("simulate", "haunters", "-n", count, "--json").stdout)
    figures = report["figures"]
    assert report["ended"] == count
    assert 4 <= figures["scenes a case"]["median"] <= 10
    assert 0.55 <= figures["cases won"]["mean"] <= 0.85
    for archetype in map(str.title, ARCHETYPES):
        overcome, recovered = (
            figures[f"{n}, {archetype}"] for n in ("times taken over", "recoveries")
        )
        assert overcome == recovered and overcome["median"] >= 1
    assert all(figures[f"{knack.name} bought"]["mean"] > 0 for knack in KNACKS.values())
