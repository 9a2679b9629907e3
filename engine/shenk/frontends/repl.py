"""The prompt_toolkit front end: a status bar, completion, history, and odds as you type."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style
from rich.cells import cell_len

from shenk.campaign.editing import last_passage
from shenk.campaign.loop import Campaign
from shenk.core.authored import Authored
from shenk.core.choices import Choice
from shenk.core.decisions import Decision, typed
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.events import Event
from shenk.core.prose import SKIP, Form, Lines, Text
from shenk.core.text import clean, fold
from shenk.frontends.commands import commands, is_command
from shenk.frontends.rich_screen import RichScreen
from shenk.frontends.terminal import Terminal, guidance
from shenk.frontends.wrapping import wrap
from shenk.plugins.options import Amendment
from shenk.plugins.validation import shaped
from shenk.saves.format import HUMAN, TABLES

STYLE = Style.from_dict({"hint": "italic", "cursor-mark": "bold"})
RECALLED = 500  # lines of the save, for the Up key
KEYS = "Tab: edit it · Alt-Enter: new line · Ctrl-C: cancel · Ctrl-D: leave"


class _Prose(Exception):
    """What was typed at a form's menu is the whole answer."""


@dataclass(frozen=True)
class _Fields(Choice):
    """A form's menu. `field: value` answers the form, as does prose if it `takes_prose`."""

    takes_prose: bool = False

    def read(self, text: str) -> str:
        key, colon, _ = fold(text).partition(":")
        is_prose = len(text.split()) > 1 or self.prompt.endswith(f" or {key}.")
        if (colon and key in self.options) or (self.takes_prose and is_prose):
            return typed(text)
        return super().read(text)

    def _spell(self, value: str) -> str:
        return self.options.get(value, value)


class Repl(Terminal, Completer):
    screen: RichScreen

    def __init__(self) -> None:
        super().__init__(RichScreen())
        # They repeat what has just been told, so they stay by the cursor and out of the scrollback.
        self._noted = self.screen.noted = list[str]()
        self._decision: Decision[Any] | None = None
        self._label = ""
        self._midway = False  # through a list or a form, where Ctrl-C starts it again
        self._told_keys = False
        self._session: PromptSession[str] = PromptSession(
            completer=self,
            complete_while_typing=Condition(lambda: self._typed.startswith("/")),
            reserve_space_for_menu=4,
            key_bindings=self._keys(),
            bottom_toolbar=self._status,
            prompt_continuation="  ",
            erase_when_done=True,
            enable_suspend=True,
            style=STYLE,
        )

    def play(self, campaign: Campaign, wanted: Amendment) -> None:
        for text in _typed_before(campaign):
            self._session.history.append_string(text)
        super().play(campaign, wanted)

    def pose(self, decision: Decision[Any] | None) -> None:
        # "What do you do?" would be every other line of the story, so it stays by the cursor.
        # A form is shown as it is filled in.
        if decision is None or decision.kind not in ("turn", "form", "authored"):
            super().pose(decision)

    def read(self, decision: Decision[Any] | None) -> str:
        self._decision = decision
        if decision and decision.kind == "turn":
            self.screen.gap()
        try:
            text = self._session.prompt(self._message)
            if self.campaign and text.strip().lower() == "/edit":
                passage = clean(last_passage(self.campaign).event.text)
                text = self._session.prompt(self._message, default=f"/edit {passage}")
            return text
        except KeyboardInterrupt:
            if self._midway:
                raise
            if self.campaign:
                return "/cancel"
            raise EOFError from None
        finally:
            self._noted.clear()
            self._told_keys |= bool(decision and decision.kind == "turn")

    def gather(self, decision: Decision[Any]) -> Any:
        """A list or a form is filled in a part at a time, and saved as one answer."""
        try:
            if isinstance(decision, Lines):
                return self._gather_lines(decision)
            if isinstance(decision, Form):
                return self._gather_form(decision, decision)
            if isinstance(decision, Authored):
                return self._gather_authored(decision, decision)
        except _Prose as prose:
            return decision.read(str(prose))
        except KeyboardInterrupt:
            self.screen.show(Event("notice", "Starting that answer again."))
            return None
        finally:
            self._midway = False
        return super().gather(decision)

    def _gather_lines(self, lines: Lines) -> list[str] | None:
        answers: list[str] = []

        def with_line(text: str) -> list[str]:
            return lines.accept([*answers, text])  # whole, since a sentence may have a semicolon

        while len(answers) < lines.most:
            unused = (text for text in lines.suggestion[len(answers) :] if text not in answers)
            question = Text("line", "", next(unused, SKIP), check=with_line)
            text = self._part(lines, question, f"{len(answers) + 1} ")
            if text is None:
                return None
            if text == SKIP:
                break
            answers = with_line(text)
        return answers

    def _gather_authored(self, whole: Decision[Any], authored: Authored[Any]) -> Any:
        answers = self._gather_form(whole, authored.form())
        return None if answers is None else authored.filled(answers)

    def _gather_form(self, whole: Decision[Any], form: Form) -> dict[str, Any] | None:
        """Show the whole draft. Enter keeps it, and a number changes one field."""
        answers, fields = dict(form.suggestion), {field.key: field for field in form.parts()}
        while True:
            shown = {key: f"{f.prompt} {f.spell(answers[key])}" for key, f in fields.items()}
            options = {"keep": "Keep all of this", **shown}
            menu = _Fields("field", form.prompt, "keep", options, takes_prose=bool(whole.own_words))
            super().pose(menu)
            if (key := self._part(whole, menu)) not in options and key is not None:
                raise _Prose(key)
            if key not in fields:
                return None if key is None else answers
            field = replace(fields[key], suggestion=answers[key])
            if isinstance(field, Authored):
                answer = self._gather_authored(whole, field)
            else:
                super().pose(field)
                answer = self._part(whole, field)
            if answer is None:
                return None
            answers[key] = answer

    def _part(self, whole: Decision[Any], part: Decision[Any], label: str = "") -> Any:
        """The answer to one part, or None if a command has moved play on from the whole."""
        self._label = label
        try:
            while self.campaign and self.campaign.decision is whole:
                try:
                    if (answer := super().gather(part)) is not None:
                        self._midway = True
                        return answer
                except Illegal as error:
                    self.screen.show(Event("error", str(error)))
            return None
        finally:
            self._label = ""

    def echo(self, decision: Decision[Any] | None, text: str) -> None:
        self.screen.show(Event("answer", f"{self._label}› {text}"))

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        if self.campaign and text.startswith("/"):
            words = {}
            with suppress(ShenkError):  # which /help will report
                words = {f"/{name}": one.help for name, one in commands(self.campaign).items()}
        else:
            words = dict.fromkeys(map(clean, self._decision.words() if self._decision else ()), "")
        for word, meaning in words.items():
            if word.casefold().startswith(text.casefold()):
                yield Completion(word, -len(text), display_meta=meaning)

    @property
    def _typed(self) -> str:
        return self._session.default_buffer.text

    def _message(self) -> StyleAndTextTuples:
        decision, lines = self._decision, []
        if decision and not is_command(self._typed):
            lines = list(map(self.safety.mask, guidance(decision, self._typed)))
            if decision.kind == "turn":
                lines = [
                    f"{decision.prompt} {lines[0]}",
                    *lines[1:],
                    *[KEYS] * (not self._told_keys),
                ]
        wrapped = [
            (indent if at else "") + row.rstrip()
            for line in filter(None, map(clean, [*self._noted, *lines]))
            for indent in [_hanging(line)]
            for at, row in enumerate(
                wrap(" ".join(line.splitlines()), self.screen.width - 2 - len(indent))
            )
        ]
        return [
            *(("class:hint", f"  {row}\n") for row in wrapped),
            ("class:cursor-mark", f"{self._label}› "),
        ]

    def _status(self) -> StyleAndTextTuples:
        if not (campaign := self.campaign):
            return [("", " shenk")]
        width = self.screen.columns - 1
        try:
            with faults():
                status = shaped(campaign.game.status, campaign.world, str)
            left = " " + clean(self.safety.mask(status))
        except ShenkError as error:
            left = " " + clean(str(error))
        gm = campaign.seats.gm
        name = (TABLES if gm.is_away() else gm.name) if gm else HUMAN
        for right in (f"GM: {clean(name)}  /help", "/help", ""):
            if (spare := width - cell_len(left + right)) >= 2:
                return [("", left + " " * spare + right)]
        return [("", "\n ".join(textwrap.wrap(left.replace("  ", " "), width - 1)))]

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        empty = Condition(lambda: not self._typed)

        @keys.add("escape", "enter")
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\n")

        @keys.add("enter", filter=Condition(lambda: self._typed.endswith("\\")))
        def continue_line(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            buffer.document = Document(buffer.text[:-1] + "\n")

        @keys.add("c-c", filter=~empty)
        def clear(event: KeyPressEvent) -> None:
            event.current_buffer.reset()

        @keys.add("tab", filter=empty)
        def edit_suggestion(event: KeyPressEvent) -> None:
            if (decision := self._decision) and decision.kind != "dice":
                event.current_buffer.insert_text(clean(decision.spell(decision.suggestion)))

        return keys


def _hanging(line: str) -> str:
    """The indent under a numbered idea, or a line of the record."""
    return "   " if line[:1].isdecimal() else "  " if line.startswith("+") else ""


def _typed_before(campaign: Campaign) -> list[str]:
    """The players' latest prose, oldest first. No other record is kept of what is typed."""
    lines = islice(campaign.history.backwards(), RECALLED)
    values = (line.value for line in lines if line.by == HUMAN and line.key)
    texts = (value.get("text") if isinstance(value, dict) else value for value in values)
    return [clean(text) for text in texts if isinstance(text, str) and " " in text][::-1]
