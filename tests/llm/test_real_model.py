"""A few turns against a real server: SHENK_TEST_URL=http://127.0.0.1:8080/v1 pytest tests/llm"""

import os

import pytest

from kit import Play
from shenk import Seating

URL = os.environ.get("SHENK_TEST_URL")


@pytest.mark.skipif(not URL, reason="SHENK_TEST_URL names no server")
@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_a_real_model_tells_and_chooses_and_play_goes_on(game):
    name = os.environ.get("SHENK_TEST_MODEL", "local")
    seating = Seating(gm="model", model=name, base_url=URL, timeout=600, budget=3000)
    play = Play(game=game, gm=seating, auto_dice=True)
    for line in ("I look around.", "I shove past them and grab what I came for.", "", ""):
        play.until("turn")
        play.say(line)
    answers = [entry.value for entry in play.log.entries if entry.by == f"model {name}"]
    print(f"\n{game}: {len(answers)} answers, {dict(seating.used)}, {play.texts('notice')}")
    assert {str, dict} <= set(map(type, answers))
    assert not [notice for notice in play.texts("notice") if "That failed at" in notice]
    assert Play(log=play.log).state == play.state
