"""A decision is a typed question for a seat, with a suggestion that Enter takes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeVar, cast

import msgspec

from shenk.core.errors import Fault, Illegal, faults
from shenk.core.events import Rule
from shenk.core.text import clean, fold, listing

GM = "gm"
DICE = "dice"
PLAYER = "player"
"""The seat for questions put to no particular character. A character's seat is its id."""

DRAFT: Any = None
"""A suggestion that the game's table GM will supply, from `Game.drafts`."""

LONGEST_ANSWER = 100_000

T = TypeVar("T")


class Verb(msgspec.Struct, frozen=True):
    """A word given instead of an answer, such as `drop` instead of a bid."""

    verb: str


@dataclass(frozen=True)
class Decision(ABC, Generic[T]):
    """The base class of every question: a `key`, a `prompt`, and a `suggestion` that Enter takes.

    `brief` tells a model what is wanted; without one, the GM's draft stands. With `improvise` the
    draft is only a stand-in, and no model is shown it. `check` raises `Illegal` for an answer
    that a rule forbids. `preview` says what an answer would mean. `rule` is quoted when an answer
    is not among the legal ones. `context` is whatever the table GM needs to draft a suggestion,
    and `offered` has the rows of the player's own tables that it drew in doing so. `secrets` are
    for the GM who answers, and for nobody else. A terminal does not stop for a `routine` question:
    its suggestion stands, and the player may give another answer at the next prompt.
    `own_words` makes a whole answer from a person's prose, where a form would keep the draft.
    """

    kind: ClassVar[str]
    key: str
    prompt: str
    suggestion: T
    seat: str = field(default=PLAYER, kw_only=True)
    brief: str = field(default="", kw_only=True)
    improvise: bool = field(default=False, kw_only=True)
    check: Callable[[T], object] | None = field(default=None, kw_only=True)
    preview: Callable[[T], str] | None = field(default=None, kw_only=True)
    rule: Rule | None = field(default=None, kw_only=True)
    verbs: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    context: Any = field(default=None, kw_only=True)
    offered: Sequence[str] = field(default=(), kw_only=True)
    secrets: Sequence[str] = field(default=(), kw_only=True)
    routine: bool = field(default=False, kw_only=True)
    own_words: Callable[[str], T] | None = field(default=None, kw_only=True, compare=False)

    def drafted(self, suggestion: Any) -> "Decision[T]":
        """Return a copy with the table GM's draft as its suggestion."""
        return replace(self, suggestion=suggestion)

    def or_else(self, suggest: str = "", /, **verbs: str) -> "Decision[T | Verb]":
        """Return a copy that also accepts `verbs`, each with its meaning. Enter gives `suggest`."""
        suggestion: Any = Verb(suggest) if suggest else self.suggestion
        return cast("Decision[T | Verb]", replace(self, verbs=verbs, suggestion=suggestion))

    def read(self, text: str) -> T:
        """Parse typed text into a legal answer, or raise `Illegal`. No text is the suggestion."""
        text = typed(text)
        if not text:
            return self.accept(self.suggestion)
        if verb := self._verb(fold(text)):
            return self.accept(Verb(verb))
        try:
            value = self._parse(text)
        except Illegal as error:
            raise self._refusal(str(error)) from None
        return self.accept(value)

    def accept(self, value: Any) -> T:
        """Validate a value from a script, model or save. Return the answer, or raise `Illegal`."""
        if isinstance(value, dict) and list(value) == ["verb"]:
            value = Verb(str(value["verb"]))
        if isinstance(value, Verb) and value.verb in self.verbs:
            return cast(T, value)
        try:
            answer = self._validate(value)
        except (Illegal, msgspec.ValidationError) as error:
            raise self._refusal(f"{str(error).rstrip('.')}.") from None
        if self.check:
            with faults():
                self.check(answer)
        return answer

    def spell(self, value: T) -> str:
        """Format an answer as a person would type it."""
        return value.verb if isinstance(value, Verb) else self._spell(value)

    def foresee(self, value: T) -> str:
        """Describe what an answer would do, before it is given."""
        if isinstance(value, Verb):
            return self.verbs[value.verb]
        try:
            with faults():
                return str(self.preview(value)) if self.preview else ""
        except Fault as fault:  # raising here would break the prompt while it is being drawn
            return str(fault)

    def allowed(self) -> str:
        """The legal answers, in a sentence."""
        verbs = f" Or say {listing(self.verbs, 'or')}." if self.verbs else ""
        return self._allowed() + verbs

    def describe(self) -> dict[str, Any]:
        """The question and its legal answers, as JSON."""
        return {
            "key": self.key,
            "seat": self.seat,
            "kind": self.kind,
            "prompt": self.prompt,
            "suggestion": msgspec.to_builtins(self.suggestion),
            "allowed": self.allowed(),
            "verbs": dict(self.verbs),
            **self._legal(),
        }

    def hint(self) -> str:
        """Describe the answer that Enter gives."""
        return self.spell(self.suggestion)

    def menu(self) -> list[list[str]]:
        """The rows to show under the prompt."""
        return []

    def words(self) -> list[str]:
        """The words that Tab can complete."""
        return list(self.verbs)

    def forced(self) -> bool:
        """Whether the suggestion is the only legal answer, so that nobody need be asked."""
        return False

    def _refusal(self, reason: str) -> Illegal:
        reason = f"{reason} {self.allowed()}"
        return self.rule.forbids(reason) if self.rule else Illegal(reason)

    def _verb(self, word: str) -> str | None:
        return word if word in self.verbs else None

    def _spell(self, value: T) -> str:
        return str(value)

    @abstractmethod
    def _parse(self, text: str) -> Any: ...

    @abstractmethod
    def _validate(self, value: Any) -> T: ...

    @abstractmethod
    def _allowed(self) -> str: ...

    @abstractmethod
    def _legal(self) -> dict[str, Any]: ...


def typed(text: str) -> str:
    """Clean and trim typed text. Raise `Illegal` if it is too long."""
    if len(text) > LONGEST_ANSWER:
        raise Illegal(f"That is {len(text):,} characters, and the limit is {LONGEST_ANSWER:,}.")
    return clean(text).strip()
