"""Play by lines of text. The plain front end is this; the REPL adds to it."""

import sys
from typing import Any, TypeVar

from shenk.campaign.loop import Campaign
from shenk.campaign.typed_answers import answer_in_own_words, answer_late, says_more, skipped_answer
from shenk.core.choices import YES_NO, Choice
from shenk.core.decisions import GM, Decision, Verb
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event
from shenk.core.moves import Turn
from shenk.core.safety import Safety
from shenk.core.text import clean
from shenk.frontends.commands import Quit, is_command, run_command, told
from shenk.frontends.piped_input import piped_line
from shenk.frontends.refereeing import WELCOME
from shenk.frontends.screen import PlainScreen, Screen, spoken
from shenk.journal.recap import recap
from shenk.plugins.options import Amendment

T = TypeVar("T")
THE_END = "The campaign has ended. Enter leaves; /undo and the other commands still work."


class Terminal:
    def __init__(self, screen: Screen | None = None) -> None:
        self.screen = screen or PlainScreen()
        self.campaign: Campaign | None = None

    @property
    def safety(self) -> Safety:
        return self.campaign.safety if self.campaign else Safety()

    def play(self, campaign: Campaign, wanted: Amendment) -> None:
        self.campaign, campaign.listener, campaign.confirm = campaign, self.screen, self.confirm
        campaign.choose = self.choose
        self.screen.live = False
        for event in campaign.plugins.run_skipping_broken(
            lambda: recap(campaign.house, campaign.history)
        ):
            self.screen.show(event)
        self.screen.live = True
        if not campaign.seats.gm:
            self.screen.show(Event("aside", WELCOME))
        campaign.open(wanted)
        posed = None
        while True:
            decision = campaign.decision
            try:
                if decision is None or decision is not posed:
                    self.pose(posed := decision)
                self._take(campaign, decision)
            except (EOFError, Quit):
                return
            except ShenkError as error:
                self.screen.show(Event("error", told(error)))

    def confirm(self, prompt: str, suggestion: bool = False) -> bool:
        """A yes or no that is no part of the story. With nobody at the keyboard it is a no."""
        question = Choice("confirm", prompt, "yes" if suggestion else "no", YES_NO)
        try:
            return sys.stdin.isatty() and self.choose(question) == "yes"
        except EOFError:
            return False

    def choose(self, decision: Decision[T]) -> T:
        """Ask something that no campaign records."""
        if decision.forced():
            return decision.suggestion
        self.pose(decision)
        while True:
            try:
                if (text := self.read(decision)).strip().lower() in ("/quit", "quit", "/cancel"):
                    raise EOFError
                return self._understand(decision, text)
            except Illegal as error:
                self.screen.show(Event("error", str(error)))

    def pose(self, decision: Decision[Any] | None) -> None:
        """Show the question."""
        prompt, menu = (decision.prompt, decision.menu()) if decision else (THE_END, [])
        self.screen.show(self.safety.screened(Event("question", prompt, menu)))

    def read(self, decision: Decision[Any] | None) -> str:
        """One line. Raises `EOFError` to leave."""
        if decision:
            print(spoken(clean("\n".join(map(self.safety.mask, guidance(decision, ""))))))
        try:
            text = input("> ") if sys.stdin.isatty() else _piped()
        except KeyboardInterrupt:
            print()
            return "/cancel" if self.campaign and sys.stdin.isatty() else "/quit"
        return text.removeprefix("\ufeff")

    def gather(self, decision: Decision[Any]) -> Any:
        """The legal answer that the player gives, or None if their line is dealt with already."""
        text = self.read(decision)
        if self.campaign and (skipped := skipped_answer(self.campaign, text)):
            self.echo(None, text)
            answer_late(self.campaign, skipped, text)
            return None
        if self.campaign and is_command(text):
            self.echo(None, text)
            run_command(self.campaign, text)
            return None
        campaign = self.campaign if self.campaign and self.campaign.decision is decision else None
        try:
            value = self._understand(decision, text)
        except Illegal:
            if campaign and answer_in_own_words(campaign, text):
                return None
            raise
        if campaign and says_more(decision, text) and answer_in_own_words(campaign, text):
            return None
        return value

    def echo(self, decision: Decision[Any] | None, text: str) -> None:
        """Leave an answer in the scrollback. A plain terminal has done that itself."""

    def _understand(self, decision: Decision[T], text: str) -> T:
        try:
            value = decision.read(text)
        except Illegal:
            self.echo(None, text)
            raise
        # A human GM's prose is about to be shown as the GM's.
        if not (decision.seat == GM and decision.kind == "text"):
            self.echo(decision, decision.spell(value))
        return value

    def _take(self, campaign: Campaign, decision: Decision[Any] | None) -> None:
        if decision:
            if (value := self.gather(decision)) is not None:
                campaign.answer(value)
        elif is_command(text := self.read(None)):
            self.echo(None, text)
            run_command(campaign, text)
        else:
            raise Quit


def _piped() -> str:
    """With the prompt and the echo that a terminal would show."""
    print("> ", end="", flush=True)
    print(clean(text := piped_line().rstrip("\r\n")))
    return text


def guidance(decision: Decision[Any], text: str) -> list[str]:
    """The lines beside the cursor: what Enter would do with this text, and what else is allowed."""
    if text.strip():
        try:
            return [decision.foresee(decision.read(text))]
        except ShenkError as error:
            return [str(error)]
    if isinstance(decision, Turn) and decision.suggestion in decision.ideas.values():
        ideas = [_meant(decision, step, words) for words, step in decision.ideas.items()]
        suggested = list(decision.ideas.values()).index(decision.suggestion) + 1
        numbered = (f"{number}  {idea}" for number, idea in enumerate(ideas, 1))
        return [f"Your own words, or a number. Enter: {suggested}", *numbered]
    lines = [f"Enter: {_meant(decision, decision.suggestion, decision.hint())}"]
    verbs = {v: does for v, does in decision.verbs.items() if Verb(v) != decision.suggestion}
    if verbs:
        lines.append(" · ".join(f"{verb}: {does}" for verb, does in verbs.items()))
    return lines


def _meant(decision: Decision[T], value: T, words: str) -> str:
    meaning = decision.foresee(value)
    return f"{words} ({meaning})" if meaning else words
