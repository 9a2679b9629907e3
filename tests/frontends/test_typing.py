"""Chinese and Japanese, as they are typed and shown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from kit import Play
from shenk.frontends.wrapping import wrap

PROSE = "雨落在码头上。Oda Wren说：“渡船不会来了。”她收起灯笼，转身走进巷子里，再也没有回头。" * 4  # noqa: RUF001


@pytest.mark.parametrize("width", range(20, 72, 3))
def test_lines_are_full_and_none_starts_with_closing_punctuation(width):
    lines = wrap(PROSE, width)
    assert "".join(lines) == PROSE
    assert all(width - 8 <= cell_len(line.rstrip()) <= width for line in lines[:-1])
    assert not any(line[0] in "。”\uff0c\uff1a" or line[-1] == "“" for line in lines)


@given(st.text("ab 雨。“”(-", max_size=60), st.integers(4, 20))
def test_wrapping_loses_nothing_and_never_overruns(text, width):
    lines = wrap(text, width)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(cell_len(line.rstrip()) <= width for line in lines)


def test_a_full_width_slash_or_question_mark_starts_a_command():
    play = Play(auto_dice=True)
    before = play.state
    play.say("", "\uff0fundo")
    assert play.state == before
    play.say("\uff1f 门锁着吗")
    assert len(play.texts("oracle")) == 1
