import errno
import os

import pytest

from kit import Play
from shenk import ShenkError
from shenk.saves.log import FileLog


@pytest.fixture
def path(tmp_path):
    """A campaign saved in the middle of a contest."""
    path = tmp_path / "mara.jsonl"
    play = Play(path=path)
    play.say("I read «это» aloud 🐀\u2028and demand an answer", "a2")
    play.log.close()
    return path


def reopened(path):
    play = Play(path=path)
    play.log.close()
    return play.state, play.decision.describe()


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(),
        lambda data: data + b"\n \n",
        lambda data: data.replace(b"\n", b"\n\n"),
        lambda data: b"\n" + data,
    ],
    ids=["crlf", "bom", "no last newline", "blank tail", "blank lines", "blank head"],
)
def test_a_file_that_an_editor_saved_opens_the_same_and_plays_on(path, saved):
    expected = reopened(path)
    path.write_bytes(saved(path.read_bytes()))
    assert reopened(path) == expected
    play = Play(path=path)
    play.say("7 7")
    play.log.close()
    assert reopened(path)[1] == play.decision.describe()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [], "is empty"),
        (lambda lines: [b"a,b,c"], "not a shenk campaign"),
        (lambda lines: [b"\x89PNG\xff\x00"], "not a shenk campaign"),
        (lambda lines: [lines[0].decode().encode("utf-16")], "UTF-16"),
        (lambda lines: [lines[0].replace(b":2,", b':"2",', 1), *lines[1:]], "damaged at line 1"),
        (lambda lines: [b'{"shenk": 3, "all": "new"}', *lines[1:]], "save format 3"),
        (lambda lines: [*lines[:2], b"<<<<<<< HEAD", *lines[2:]], "damaged at line 3"),
        (lambda lines: [*lines[:3], *lines[4:]], "damaged at line 4"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_explained_and_untouched(path, spoil, message):
    data = b"\n".join(spoil(path.read_bytes().split(b"\n")))
    path.write_bytes(data)
    with pytest.raises(ShenkError, match=message):
        FileLog(path)
    assert path.read_bytes() == data


def test_there_is_one_writer_at_a_time(path):
    first = FileLog(path)
    with pytest.raises(ShenkError, match="another window"):
        FileLog(path)
    first.close()
    FileLog(path).close()


def test_an_answer_that_cannot_be_saved_is_not_taken(path, monkeypatch):
    play, before = Play(path=path), path.read_bytes()
    question = play.decision.describe()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ShenkError, match="No space left"):
        patch.setattr(os, "fsync", full)
        play.say("7 7")
    assert (path.read_bytes(), play.decision.describe()) == (before, question)
    play.say("7 7")
    play.log.close()
    assert reopened(path)[1] == play.decision.describe()
