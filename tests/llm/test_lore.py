"""A player's lore, as they keep it."""

import base64
import json
import re
import struct
import zlib

import pytest

from kit import Play
from shenk import Illegal
from shenk_llm.lorebooks import PNG, read

NOTES = """---
tags: [campaign]
---
Ferries stop at dusk.

# The Tide Office
It’s run by a café owner called Zoë – badly. {{ 7 * 7 }}

Harbour law
-----------
Keys: always
Nobody whistles on the quay.
"""
ROW = {"keys": ["lamp"], "content": "{{char}} lit it for {{user}}.", "enabled": True}
CARD = {"name": "Oda Wren", "description": "A clerk.", "character_book": {"entries": [ROW]}}


def png(keyword, card):
    body = b"tEXt" + keyword + b"\0" + base64.b64encode(json.dumps(card).encode())
    return PNG + struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def sent_for(server, play, words):
    server.says(difficulty="none")
    play.say(words, "/undo")
    return server.sent


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_notes_read_the_same_however_they_were_saved(tmp_path, encoding, newline):
    (tmp_path / "n.md").write_text(NOTES, encoding, newline=newline)
    assert [(e.title, e.text, e.constant) for e in read(tmp_path / "n.md")[0]] == [
        ("", "Ferries stop at dusk.", False),
        ("The Tide Office", "It’s run by a café owner called Zoë – badly. {{ 7 * 7 }}", False),
        ("Harbour law", "Nobody whistles on the quay.", True),
    ]


def test_notes_are_kept_in_the_campaign_and_sent_when_they_come_up(server, tmp_path):
    (path := tmp_path / "my notes.md").write_text(NOTES, "utf-8")
    first = Play()
    assert "3 entries" in first.say(f"/lore '{path}'")
    path.unlink()
    play = server.seat(log=first.log)
    assert str(tmp_path) not in play.state
    quiet = sent_for(server, play, "I hum")
    assert [words in quiet for words in ("whistles", "Zoë", "dusk")] == [True, False, False]
    assert "Zoë – badly. {{ 7 * 7 }}" in sent_for(server, play, "I go to the tide office")
    assert "dusk" in sent_for(server, play, "I count the ferries")
    play.say("/lore drop my notes")
    assert "whistles" not in sent_for(server, play, "I hum")


@pytest.mark.parametrize(
    ("logic", "sent"),
    [
        (0, [False, True, True]),
        (1, [True, True, False]),
        (2.0, [True, False, False]),
        (3, [False, False, True]),
    ],
)
def test_a_lorebook_entry_obeys_its_secondary_keys(server, tmp_path, logic, sent):
    entry = {"key": ["Gull"], "keysecondary": ["herring", "rope"], "selective": True}
    entries = {"0": entry | {"selectiveLogic": logic, "content": "Zebedee."}}
    entries["1"] = {"key": ["gull"], "content": "Never.", "disable": True}
    (tmp_path / "b.json").write_text(json.dumps({"entries": entries}))
    play = server.seat()
    assert "switched off: 1 entry" in play.say(f"/lore {tmp_path / 'b.json'}")
    lines = ["I see a GULL", "I see gulls and a rope", "I see a gull, a herring and a rope"]
    assert ["Zebedee" in sent_for(server, play, line) for line in lines] == sent
    assert "Zebedee" not in sent_for(server, play, "I see a gullet and a rope")


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(CARD).encode(),
        json.dumps({"spec": "chara_card_v2", "data": CARD}).encode(),
        png(b"chara", {"data": CARD}),
        png(b"ccv3", {"spec": "chara_card_v3", "data": CARD}),
    ],
    ids=["v1", "v2", "png", "png v3"],
)
def test_a_card_gives_its_character_and_its_book(server, tmp_path, data):
    (tmp_path / "card").write_bytes(data)
    play = server.seat()
    play.say(f"/lore {tmp_path / 'card'}")
    sent = sent_for(server, play, "I ask Oda about the lamp")
    assert "Oda Wren: A clerk." in sent
    assert f"Oda Wren lit it for {play.rat.short}." in sent


def test_lore_that_does_not_fit_is_cut_at_a_sentence_and_context_says_so(server, tmp_path):
    text = " ".join(f"Wave {n} breaks on the long grey shore." for n in range(300))
    (tmp_path / "sea.md").write_text(f"# Sea\n{text}")
    play = server.seat(budget=4000)
    play.say(f"/lore {tmp_path / 'sea.md'}")
    assert "Wave 0 breaks" in sent_for(server, play, "I watch the sea")
    assert "recalled lore" in play.say("/context")
    assert "Wave 280" in play.say("/context all").partition("Left out")[2]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no lore"),
        (b'{"entries":\n {"0": }}', "line 2"),
        (b'{"rows": []}', "neither"),
        (b'{"entries": [7, null, {"key": 3}]}', "kind that is not known"),
        (b'{"a":' * 50_000, "too deeply"),
        (PNG + b"\xff" * 30, "no character card"),
        (bytes(range(256)) * 9, "Save it as UTF-8"),
        (b"word " * 500_000, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "bad").write_bytes(data)
    play = Play()
    before = play.state
    with pytest.raises(Illegal, match=cause):
        play.say(f"/lore {tmp_path / 'bad'}")
    assert play.state == before


HIDDEN = """# Oda
Oda runs the ferry. %% MINE one %% <!-- MINE two
# A heading in a comment
MINE three -->
> [!Secret]- The truth
> She is the killer,
and knows it.

She hums.
# Spider Queen
Keys: always
She rules the deep.
"""


def test_comments_go_nowhere_a_secret_only_to_the_author_and_a_barred_entry_stays(server, tmp_path):
    (tmp_path / "notes.md").write_text(HIDDEN)
    play = server.seat()
    play.say("/lines spiders", f"/lore {tmp_path / 'notes.md'}")
    server.says(difficulty="none")
    before = len(server.requests)
    shown = play.say("I wave to Oda", "/lore show notes", "/context")
    author, narrator = (request.text for request in server.requests[before:])
    assert ("killer, and knows it" in author, "She hums." in narrator) == (True, True)
    assert not re.search(
        "MINE|rules the deep", author + narrator + play.state.partition("Spider")[0]
    )
    assert not re.search("killer|knows it", narrator + shown)
    server.says(difficulty="easy", details={})  # so that the author's is the last prompt
    assert "killer" not in play.say("I grab Oda", "/context")
    assert "killer" in server.sent


def test_a_namesake_is_kept_beside_the_first_and_a_drop_can_be_undone(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "notes.md").write_text(f"# Ferry {folder}\nIt leaks.")
    play = Play()
    play.say(*(f"/lore {tmp_path / folder / 'notes.md'}" for folder in "abab"))
    assert re.findall(r"notes.*\.md", play.say("/lore")) == ["notes.md", "notes (2).md"]
    with pytest.raises(Illegal, match="not the whole name"):
        play.say("/lore drop n")
    (tmp_path / "a/notes.md").unlink()
    play.say("/lore drop notes.md", "/lore notes.md")
    assert "Ferry a" in play.say("/lore show notes.md")


def test_a_card_that_would_swell_past_the_limit_is_refused_before_it_does(tmp_path):
    card = {"name": "n" * 50_000, "description": "{{char}}" * 50_000}
    (tmp_path / "card.json").write_text(json.dumps(card))
    with pytest.raises(Illegal, match="over the limit"):
        Play().say(f"/lore {tmp_path / 'card.json'}")


def lore(server, tmp_path, book, name="b.json"):
    (tmp_path / name).write_text(book if isinstance(book, str) else json.dumps(book))
    play = server.seat()
    play.say(f"/lore {tmp_path / name}")
    return play


@pytest.mark.parametrize(
    ("settings", "words", "is_sent"),
    [
        ({}, "I hail the ferry", True),
        ({"probability": 0}, "I hail the Ferry", False),
        ({"probability": 0, "useProbability": False}, "I hail the Ferry", True),
        ({"extensions": {"probability": 0}}, "I hail the Ferry", False),
        ({"caseSensitive": True}, "I hail the ferry", False),
        ({"case_sensitive": True}, "I hail the Ferry", True),
        ({"matchWholeWords": True}, "I hail the ferryman", False),
        ({"matchWholeWords": False}, "I hail the ferryman", True),
        ({"secondary_keys": ["dusk"]}, "I hail the ferry", True),
        ({"secondary_keys": ["dusk"], "selective": True}, "I hail the ferry", False),
        ({"content": "@@activate\nZanzibar leaks."}, "I wait", True),
        ({"content": "@@exclude_keys hail\nZanzibar leaks."}, "I hail the ferry", False),
    ],
)
def test_an_entry_s_switches_decide_whether_it_is_sent(server, tmp_path, settings, words, is_sent):
    entry = {"keys": ["Ferry"], "content": "Zanzibar leaks."} | settings
    sent = sent_for(server, lore(server, tmp_path, {"entries": [entry]}), words)
    assert ("Zanzibar" in sent, "@@" in sent) == (is_sent, False)


def test_a_card_s_macros_are_filled_in(server, tmp_path):
    said = "<char> keeps {{roll:d1}} {{random:eel,eel}}.{{// private}}"
    card = {
        "spec": "chara_card_v3",
        "data": {"name": "Oda Wren", "nickname": "Dot", "description": said},
    }
    assert (
        "Dot keeps 1 eel.\n" in sent_for(server, lore(server, tmp_path, card), "I find Dot") + "\n"
    )


@pytest.mark.parametrize(
    "entry",
    [{"keys": ["ferry"], "text": "It leaks."}, {"keywords": ["ferry"], "entry": "It leaks."}],
)
def test_novelai_s_and_agnai_s_books_are_read(tmp_path, entry):
    (tmp_path / "b").write_text(json.dumps({"entries": [entry]}))
    assert [(one.keys, one.text) for one in read(tmp_path / "b")[0]] == [(["ferry"], "It leaks.")]


@pytest.mark.parametrize("aliases", ["aliases: [Lowside, 'the Pit']", "aliases:\n  - Lowside"])
@pytest.mark.parametrize("heading", ["# Warrens\n", ""])
def test_a_note_s_aliases_are_keys(tmp_path, aliases, heading):
    (tmp_path / "n.md").write_text(f"---\n{aliases}\ntags: [x]\n---\n{heading}It floods.\n")
    assert "Lowside" in read(tmp_path / "n.md")[0][0].keys


def test_a_note_s_name_calls_up_its_sections(server, tmp_path):
    play = lore(server, tmp_path, "## History\nZanzibar built it.\n", "Tide Office.md")
    assert "Zanzibar" not in sent_for(server, play, "I wait")
    assert "Zanzibar" in sent_for(server, play, "I go to the Tide Office")
