"""Seeded random legal play: no crash, no dead end, no broken invariant, and nothing lost."""

import re
from random import Random

import pytest

from kit import Play, sampled, slow
from random_play import RandomPlayer, assert_table_conforms
from shenk import Fact, Present, facts
from shenk_rats.content import SETTINGS
from shenk_rats.rules import web
from shenk_rats.state import Hatred, Ledger, Link, Options, Rat

TABLES = [
    {},
    {"players": 2, "suicide": "on"},
    {"players": 3, "solo": "off", "narrate_each": "on", "hate": 3},
    {"solo": "off", "change_dice_from_pool": "on", "hate": 3},
    {"gm": "human", "players": 2, "rivals": 1, "hate": 3},
    {"quick": False, "hate": 3, "free_dice": "off", "recovery": "off"},
]


def phrase(world, random):
    names = [named.name for kind in (Rat, Hatred) for named in world.all(kind)] or ["Ada"]
    forms = [
        "kill {}",
        "save {}",
        "{} is dead",
        "I punch {}",
        "ask {}",
        "a: {} fled",
        "{}",
        "2001 {}",
    ]
    fixed = ["love", "profession", "suicide", "is it late?", "[b]{x}\\1 %s 🐀", "my dog"]
    return random.choice([random.choice(forms).format(random.choice(names)), random.choice(fixed)])


def any_step(play, random, moves):
    move = random.choice([*moves, "act", "act", *["change", "contest"] * 3])
    names = [rat.name for rat in play.rats]
    text = random.choice(names) if move in ("as", "murder") else phrase(play.world, random)
    return {"move": move, "text": text if move != "shenk" else ""}


def check_invariants(play):
    if play.key != "turn":
        return
    world = play.world
    assert world.one(Ledger).challenge >= 0
    for rat in world.all(Rat):
        assert min(rat.wrath, *rat.pools.values()) >= 0
        assert rat.fate or (rat.love and rat.hate)
        assert len(set(rat.hatreds)) == rat.hate
        assert all(world.find(Hatred, id) for id in rat.hatreds)
        dead = any(fact.aspect == "death" for fact in facts(world, rat.id))
        assert dead or not rat.waiting
        assert rat.fate or not dead
    assert not any(web.fault(world, hatred) for hatred in world.all(Hatred))
    assert all(len(facts(world, link.id)) == 1 for link in world.all(Link))
    for fact in world.all(Fact):
        if fact.until:
            assert fact.since < fact.until
            assert not fact.replaced_by or fact.until == world.get(Fact, fact.replaced_by).since
            assert not fact.event or fact.year >= world.get(Present, str(fact.until)).year
    assert not world.get(Rat, play.decision.seat).fate


def start(seed, **more):
    setting = list(SETTINGS)[seed // len(TABLES) % len(SETTINGS)]
    return Play(seed, auto_dice=True, setting=setting, **TABLES[seed % len(TABLES)], **more)


# Each seventh seed has another table and another setting.
@pytest.mark.parametrize("seed", sampled(range(36), default=(7, 21, 28)))
def test_random_play_keeps_the_invariants_and_enter_then_finishes_it(seed):
    player = RandomPlayer(play := start(seed), Random(seed), phrase, any_step)
    for step in range(6000):
        if not play.decision:
            break
        if step < 250:
            check_invariants(play)
        if step % 25 == 0:
            play.say("/sheet", "/web", "/timeline", "/cast", "/odds", "/help", "/recap")
        player.go() if step < 250 else play.say("")
        options = play.world.one(Options)
        if step >= 250 and not (options.solo and options.free_dice and options.players == 1):
            break  # without the solo procedures a campaign need not end
    else:
        pytest.fail("the campaign never ended")
    assert [e.text for e in play.events if re.search(r"\{(?!x\})\w+\}|\x00", str(e))] == []


@pytest.mark.parametrize("steps", [25, slow(120)])
@pytest.mark.parametrize("seed", range(len(TABLES)))
def test_it_is_pure_and_survives_reopening_and_undo(seed, steps):
    assert_table_conforms("rats", seed, TABLES[seed], check_invariants, phrase, steps)
