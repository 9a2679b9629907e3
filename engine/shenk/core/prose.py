"""Decisions answered in words, and forms that combine several decisions."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Literal

import msgspec

from shenk.core.decisions import DRAFT, Decision, typed
from shenk.core.errors import Illegal
from shenk.core.text import fold, listing, plural, quote

SKIP = "-"


@dataclass(frozen=True)
class Text(Decision[str]):
    """A question answered with free text, which may be empty only if it is `optional`.

    Setting `longest` limits the answer to one line of that many characters.
    """

    kind = "text"
    longest: int | None = None
    _: KW_ONLY
    optional: bool = False

    def _parse(self, text: str) -> str:
        return text

    def _validate(self, value: Any) -> str:
        text = typed(msgspec.convert(value, str))
        if not (text or self.optional):
            raise Illegal("That is empty.")
        if self.longest is None:
            return text
        if len(text) > self.longest:
            raise Illegal(f"That is {len(text):,} characters.")
        return " ".join(text.split())

    def _allowed(self) -> str:
        return f"Write up to {self.longest} characters." if self.longest else "Write anything."

    def _legal(self) -> dict[str, Any]:
        return {"longest": self.longest}


Outcome = Literal["", "success", "failure"]


@dataclass(frozen=True)
class Passage(Text):
    """A request for the GM's prose. The dice decided `outcome`, and ruled out `averted`.

    If it `leads_on` to another passage, a GM may answer `LATER`, and is then asked for both as one.
    """

    LATER: ClassVar[str] = "(with the next passage)"
    _: KW_ONLY
    opens_scene: bool = False
    outcome: Outcome = ""
    averted: str = ""
    leads_on: bool = False

    def after(self, earlier: "Passage") -> "Passage":
        """Merge a postponed passage and this one into a single request."""
        both = (earlier, self)
        briefs = (
            one.brief if one.improvise else f"{one.brief} {one.suggestion}"
            for one in both
            if one.brief
        )
        return replace(
            self,
            suggestion="\n\n".join(one.suggestion for one in both if one.suggestion != SKIP)
            or SKIP,
            brief="\nNext: ".join(briefs),
            improvise=True,
            opens_scene=earlier.opens_scene or self.opens_scene,
            outcome=earlier.outcome or self.outcome,
        )


@dataclass(frozen=True)
class Lines(Decision[list[str]]):
    """A question answered with up to `most` short texts. `rows` is shown for reference."""

    kind = "lines"
    most: int
    longest: int = 500
    rows: Sequence[Sequence[str]] = ()

    def menu(self) -> list[list[str]]:
        return [list(row) for row in self.rows]

    def _parse(self, text: str) -> list[str]:
        return _split_answers(text)

    def _validate(self, value: Any) -> list[str]:
        line = Text(self.key, self.prompt, SKIP, self.longest)
        lines = [line.accept(text) for text in msgspec.convert(value, list[str]) if text.strip()]
        lines = [text for text in lines if text != SKIP]
        if len(lines) > self.most:
            raise Illegal(f"That is {len(lines)} lines.")
        return lines

    def _spell(self, value: list[str]) -> str:
        return "; ".join(text.rstrip(".") for text in value) or SKIP

    def _allowed(self) -> str:
        return f"Give up to {plural(self.most, 'line')}, with ; between, or {SKIP} for none."

    def _legal(self) -> dict[str, Any]:
        return {"max": self.most, "longest": self.longest, "rows": self.menu()}


@dataclass(frozen=True)
class Form(Decision[dict[str, Any]]):
    """Several decisions answered as one. A field that is left out keeps its suggestion."""

    kind = "form"
    fields: Sequence[Decision[Any]]

    @classmethod
    def of(cls, key: str, prompt: str, *fields: Decision[Any], **shared: Any) -> "Form":
        """Build a form whose suggestion is made of its fields' suggestions."""
        drafts = {one.key: one.suggestion for one in fields}
        undrafted = any(one.suggestion is DRAFT for one in fields)
        return cls(key, prompt, DRAFT if undrafted else drafts, fields, **shared)

    def drafted(self, suggestion: dict[str, Any]) -> "Form":
        """Return a copy with the draft in its fields. A field left out keeps its suggestion."""
        fields = [one.drafted(suggestion.get(one.key, one.suggestion)) for one in self.fields]
        return replace(self, suggestion={one.key: one.suggestion for one in fields}, fields=fields)

    def parts(self) -> list[Decision[Any]]:
        """The fields that have more than one legal answer."""
        return [field for field in self.fields if not field.forced()]

    def forced(self) -> bool:
        return not self.parts() and not self.verbs

    def _parse(self, text: str) -> dict[str, Any]:
        if not self.own_words:
            return self._parse_fields(text)
        words, named = self.divide(text)
        with suppress(Illegal):
            if not words or self.parts()[0].kind == "choice":
                return self._parse_fields(text)
        own = self.own_words(words) if words else {}
        return own | (self.drafted(own)._parse_fields(named) if named else {})

    def divide(self, text: str) -> tuple[str, str]:
        """Split text into its leading prose and the `key: value` fields that follow."""
        keys = "|".join(re.escape(one.key) for one in self.parts())
        first = re.search(rf"(?i)(?:^|[;\n]\s*)(?=(?:{keys}) ?:)", text)
        return (text[: first.start()], text[first.end() :]) if first else (text, "")

    def _parse_fields(self, text: str) -> dict[str, Any]:
        """Parse answers given in order with `;` between, or by name, as in `win: I am heard`."""
        fields = {field.key: field for field in self.parts()}
        answers = {}
        for at, part in enumerate(_split_answers(text)):
            key, colon, rest = part.partition(":")
            if colon and fold(key) in fields:
                answers[fold(key)] = fields[fold(key)].read(rest)
            elif at < len(fields):
                field = list(fields.values())[at]
                answers[field.key] = field.read(part)
            else:
                raise Illegal(f"{quote(part)} is one answer too many.")
        return answers

    def _validate(self, value: Any) -> dict[str, Any]:
        given = msgspec.convert(value, dict[str, Any])
        for key in given.keys() - {field.key for field in self.fields}:
            raise Illegal(f"There is no field {quote(key)}.")
        return {f.key: f.accept(given.get(f.key, f.suggestion)) for f in self.fields}

    def _spell(self, value: dict[str, Any]) -> str:
        return "; ".join(f"{f.key}: {f.spell(value[f.key])}" for f in self.parts())

    def _allowed(self) -> str:
        keys = [field.key for field in self.parts()] or ["nothing"]
        return f"Give {listing(keys)} with ; between, or just some, as “{keys[-1]}: …”."

    def _legal(self) -> dict[str, Any]:
        return {"fields": [field.describe() for field in self.fields]}


def _split_answers(text: str) -> list[str]:
    return [part.strip() for part in re.split(r";\s*\n|[;\n]", text.rstrip("; "))]
