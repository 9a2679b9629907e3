"""Breaking text into lines, by the cells that it takes on a terminal."""

import re

from rich.cells import cell_len, chop_cells

_WIDE = "\u2e80-\ua4cf\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\U00020000-\U0003ffff"
"""Chinese and Japanese, which have no spaces, and break between any two characters."""
_OPENING = "([“‘«\u3008\u300a\u300c\u300e\u3010\u3014\uff08\uff3b"
_CLOSING = (
    ")\\]”’»,.!?;:…\u3001\u3002\u3005\u3009\u300b\u300d\u300f\u3011\u3015\u30fb\u30fc"
    "\uff01\uff09\uff0c\uff0e\uff1a\uff1b\uff1f\uff3dぁぃぅぇぉっゃゅょァィゥェォッャュョ"
)
"""No line ends with one of the first, or starts with one of these."""
_WORD = re.compile(rf"\s*[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[{_CLOSING}]*\s*")


def wrap(text: str, width: int) -> list[str]:
    """The last line keeps its trailing space, as more may follow."""
    lines = []
    for paragraph in text.expandtabs().split("\n"):
        lines.append("")
        for word in _WORD.findall(paragraph):
            if cell_len(lines[-1] + word.rstrip()) <= width:
                lines[-1] += word
            else:
                lines[len(lines) - (not lines[-1]) :] = chop_cells(word.rstrip(), width)
                lines[-1] += word[len(word.rstrip()) :]
    return lines
