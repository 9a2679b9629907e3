"""The README's capture of play, taken from a terminal: `python tests/capture.py` puts it in."""

import os
import re
import tempfile
from pathlib import Path

from windows import Window

README = Path(__file__).parent.parent / "README.md"
BLOCK = re.compile(r"(?<=```text\n)[^`]*")


def capture():
    window = Window("new", "rats", "--quick", "--seed", 3)
    try:
        window.press("", see="What do you do")
        window.press("/change\r", see="When, and to do what?")
        window.press("\r", see="It follows")
    finally:
        window.child.close(force=True)
    screen = "\n".join(line.rstrip() for line in window.screen.display)
    return re.search(r"(?s)── Scene 1.*?\nIt follows.*?\n(?=\n)", screen)[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHENK_HOME"] = home
        README.write_text(BLOCK.sub(lambda _: capture(), README.read_text("utf-8"), 1), "utf-8")
