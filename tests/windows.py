"""The real program in a real terminal, read through a terminal emulator."""

import os
import time

import pytest

from kit import SHENK


class Window:
    def __init__(self, *arguments, columns=80, program=SHENK):
        import pexpect
        import pyte

        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.child = pexpect.spawn(
            program[0],
            [*program[1:], *map(str, arguments)],
            dimensions=(200, columns),
            env=environment | {"TERM": "xterm-256color", "PYTHONUTF8": "1"},
            encoding="utf-8",
        )
        self.screen = pyte.Screen(columns, 200)
        self.screen.write_process_input = self.child.send  # answers cursor position requests
        self._stream, self._quiet = pyte.Stream(self.screen), (pexpect.TIMEOUT, pexpect.EOF)

    @property
    def text(self):
        return " ".join(" ".join(self.screen.display).split())

    def paste(self, text):
        """A terminal marks a paste only while the program has asked it to."""
        is_marked = 2004 << 5 in self.screen.mode
        self.child.send(f"\x1b[200~{text}\x1b[201~" if is_marked else text)

    def press(self, keys, *, see, prompt=True):
        """Type, then wait for some text, with the prompt waiting under it."""
        self.child.send(keys)
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                self._stream.feed(self.child.read_nonblocking(65536, timeout=0.1))
            except self._quiet:
                if see in self.text and any(
                    word in self.status for word in ("Wrath", "Urge", "/help", "shenk")
                ):
                    return
                if see in self.text and not (prompt and self.child.isalive()):
                    return
        pytest.fail(f"never saw {see!r} in:\n" + "\n".join(filter(str.strip, self.screen.display)))

    @property
    def status(self):
        return " ".join(self.screen.display[-2:])
