"""The README's capture of play, taken from a terminal: `python tests/capture.py` puts it in."""

import os
import re
import tempfile
from pathlib import Path

from windows import Window

README = Path(__file__).parent.parent / "README.md"
BLOCK = re.compile(r"(?<=```text\n)[^`]*")
LINES = [
    ("He rammed our barge in the fog", "What do you do"),
    ("/change 1949, cut his launch adrift the night before", "Go back and do this?"),
    ("", "What is true now?"),
    ("Our barge still works the river", "no longer true?"),
    ("1", "On whom did it"),
    ("Dobos rammed the mail boat instead, and my brother was aboard", "No longer true"),
]


def capture():
    premise = re.search(r'--premise "([^"]*)"', README.read_text("utf-8"))[1]
    window = Window("new", "rats", "--quick", "--seed", 3, "--premise", premise)
    try:
        window.press("", see="Why do you hate")
        for line, reply in LINES:
            window.press(f"{line}\r", see=reply)
    finally:
        window.child.close(force=True)
    screen = "\n".join(line.rstrip() for line in window.screen.display)
    return re.search(r"(?s)── Scene 1.*?\nNo longer true.*?\n\n.*?\n(?=\n)", screen)[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHENK_HOME"] = home
        README.write_text(BLOCK.sub(lambda _: capture(), README.read_text("utf-8"), 1), "utf-8")
