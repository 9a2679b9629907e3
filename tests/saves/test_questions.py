"""Campaigns that format 1's release saved at each kind of question. These files never change.

A log is only appended to, so its first `lines` lines are the save as it stood at that question.
Each line of `questions.json` is one such cut:

- `gm`, `physical_dice`: how it was seated.
- `question`: the open one's key, seat and kind.
- `answers`: the open move's, each as key, seat, who sat there, and value.
- `closed`: the `picture` as the last move left it. To keep the file small, it is a JSON merge patch
  (RFC 7386) on that of the same log's cut before.
- `open`: what the open move had done so far, as a merge patch on the whole of `closed`.
- `redo`: the question and answers that /redo led to, if an undo was pending.
- `noted`: what a GM plugin's notes put on the record when the move closed.
"""

import json
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from kit import Play
from shenk import Thread, facts
from shenk_freeform import Clock

FOLDER = Path(__file__).with_name("format-1-questions")


def picture(game, world):
    """The public state as the game's records read it. Raw state would hide a renamed field."""

    def public(records):
        return [record for record in records if not getattr(record, "secret", False)]

    seen = {
        "facts": {fact.text: True for fact in public(facts(world))},
        "threads": {thread.text: thread.open for thread in public(world.all(Thread))},
    }
    clocks = world.all(Clock) if game.name == "freeform" else []
    for record in public([*game.everyone(world), *clocks]):
        seen.setdefault(record.collection, {})[record.id] = record
    return plain(seen)


def plain(value):
    return json.loads(msgspec.json.encode(value))


def merged(base, patch):
    if not isinstance(patch, dict):
        return patch
    whole = dict(base) if isinstance(base, dict) else {}
    whole |= {key: merged(whole.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in whole.items() if value is not None}


def cuts():
    states = {}
    for cut in json.loads((FOLDER / "questions.json").read_text("utf-8")):
        closed = states[cut["log"]] = merged(states.get(cut["log"]), cut["closed"])
        name = f"{Path(cut['log']).stem}-{cut['lines']}-{cut['question']['key']}"
        yield pytest.param(cut | {"closed": closed, "open": merged(closed, cut["open"])}, id=name)


def lost(was, now, where=""):
    """Each recorded value that is gone or different. A new field is no loss, at any depth."""
    if isinstance(was, dict) and isinstance(now, dict):
        return [one for key in was for one in lost(was[key], now.get(key), f"{where}/{key}")]
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [one for at, old in enumerate(was) for one in lost(old, now[at], f"{where}/{at}")]
    return [] if was == now else [f"{where}: {was!r} is now {now!r}"]


def migrated(key, value, *, begun, seat):
    """A key and an answer as they are today."""
    if key == "start" and not begun:
        return "premise", {"verb": "ready-made" if value == "quick" else value}
    if key == "trouble" and seat == "gm":
        return "frame", value
    if key == "reading":
        return "roll", {"details": {"likely": value}}
    if key != "reshape" or value is None:
        return key, value
    worded = [one for one in value if one.startswith(("fact-", "new-"))]
    rest = {one: text for one, text in value.items() if one not in worded}
    return key, rest | {"ripples": [{"now": value[one]} for one in worded]}


def assert_stands_at(play, recorded):
    question = recorded["question"]
    assert play.decision, "The campaign has ended."
    begun = play.campaign.game.name in ("freeform", *play.campaign.history.state)
    asked, _ = migrated(question["key"], None, begun=begun, seat=question["seat"])
    assert (play.key, play.decision.seat) == (asked, question["seat"])
    # One pass over the move, so that answers keep their order and a repeated one counts twice.
    kept = iter([plain([e.key, e.seat, e.value]) for e in play.campaign.history.open_move()])
    answers = list(recorded["answers"])
    if [answer[0] for answer in answers[1:3]] == [
        "size",
        "roll",
    ]:  # a spell's size now comes second
        answers[1:3] = answers[2:0:-1]
    for key, seat, by, value in answers:
        if by not in ("tables", "dice"):  # a person's or a GM plugin's, which cannot be made again
            key, value = migrated(key, value, begun=begun, seat=seat)
            answer = [key, seat, value]
            assert any(not lost(answer, one) for one in kept), f"Lost {key}: {value!r}"


@pytest.mark.parametrize("cut", list(cuts()))
def test_a_frozen_campaign_opens_at_its_question_with_nothing_lost(cut, tmp_path):
    lines = (FOLDER / cut["log"]).read_bytes().splitlines(keepends=True)
    frozen = b"".join(lines[: cut["lines"]])
    (path := tmp_path / cut["log"]).write_bytes(frozen)
    play = Play(path=path, gm=cut["gm"], auto_dice=not cut["physical_dice"])
    with closing(play.log):
        campaign = play.campaign
        assert_stands_at(play, cut)
        closed = campaign.house.world(campaign.history.state)
        assert lost(cut["closed"], picture(campaign.game, closed)) == []
        assert lost(cut["open"], picture(campaign.game, play.world)) == []
        if "redo" in cut:
            play.say("/redo")
            assert_stands_at(play, cut["redo"])
        for _ in range(500):  # `until` would fail a campaign that ends first
            play.say("")
            if play.key in ("turn", None):
                break
        assert play.key in ("turn", None)
        missing = lost(cut.get("noted", {}), picture(campaign.game, play.world))
        assert [one for one in missing if "/aliases" not in one] == []  # which are guessed no more
    assert path.read_bytes().startswith(frozen)
