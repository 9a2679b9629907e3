"""Decisions answered from a menu."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from shenk.core.decisions import Decision
from shenk.core.errors import Illegal
from shenk.core.text import fold, identify, quote

YES_NO = {"yes": "Yes", "no": "No"}


@dataclass(frozen=True)
class Choice(Decision[str]):
    """A question answered by picking one of `options`, which maps each answer to its label."""

    kind = "choice"
    options: Mapping[str, str]

    def without(self, *answers: str) -> "Choice":
        """Return a copy without these options, or this choice unchanged if none would be left."""
        left = {key: label for key, label in self.options.items() if key not in answers}
        if not left:
            return self
        gone = self.suggestion in answers
        return replace(self, options=left, suggestion=next(iter(left)) if gone else self.suggestion)

    def menu(self) -> list[list[str]]:
        return [] if self.options == YES_NO else _menu_rows(self.options)

    def words(self) -> list[str]:
        return [*self.options.values(), *self.verbs]

    def forced(self) -> bool:
        return len(self.options) == 1 and not self.verbs

    def _parse(self, text: str) -> str:
        said = re.match(r"(yes|no)(,| thank| please)", fold(text))
        # "I let go of Craig" is the one option that starts with "Let go".
        verb = re.match(r"i (\w+ \w+) ", fold(text))
        own = [
            key for key, label in self.options.items() if verb and fold(label).startswith(verb[1])
        ]
        if len(own) == 1:
            return own[0]
        return _parse_option(said[1] if said and self.options == YES_NO else text, self.options)

    def _validate(self, value: Any) -> str:
        return _require_option(msgspec.convert(value, str), self.options)

    def _spell(self, value: str) -> str:
        return self.options[value]

    def _allowed(self) -> str:
        if self.options == YES_NO:
            return "Say yes or no."
        return f"Give a number from 1 to {len(self.options)}, or the start of an option."

    def _legal(self) -> dict[str, Any]:
        return {"options": _options_as_json(self.options)}


@dataclass(frozen=True)
class Picks(Decision[list[str]]):
    """A question answered by picking from `least` to `most` of `options`."""

    kind = "picks"
    options: Mapping[str, str]
    least: int = 0
    most: int | None = None

    def menu(self) -> list[list[str]]:
        return _menu_rows(self.options)

    def words(self) -> list[str]:
        return [*self.options.values(), *self.verbs]

    def forced(self) -> bool:
        return not self.verbs and (self._most == 0 or self.least == len(self.options))

    @property
    def _most(self) -> int:
        return len(self.options) if self.most is None else self.most

    def _parse(self, text: str) -> list[str]:
        if fold(text) in ("none", "-"):
            return []
        between = r"[\s,]+|and" if re.fullmatch(r"([\d\s,]|and)+", text) else r"[,\n]"
        if not any(" and " in label for label in self.options.values()):
            between += r"|\band\b"
        items = re.split(between, text)
        return [_parse_option(item.strip(), self.options) for item in items if item.strip()]

    def _validate(self, value: Any) -> list[str]:
        picks = [_require_option(pick, self.options) for pick in msgspec.convert(value, list[str])]
        picks = list(dict.fromkeys(picks))
        if not self.least <= len(picks) <= self._most:
            raise Illegal(f"That picks {len(picks)}.")
        return picks

    def _spell(self, value: list[str]) -> str:
        labels = [self.options[pick] for pick in value]
        if any("," in label or len(label) > 50 for label in labels):  # too unwieldy to list
            labels = [str(list(self.options).index(pick) + 1) for pick in value]
        return ", ".join(labels) or "none"

    def _allowed(self) -> str:
        count = self.least if self.least == self._most else f"{self.least} to {self._most}"
        none = "" if self.least else ", or say none"
        return f"Pick {count} by number or name, with commas between{none}."

    def _legal(self) -> dict[str, Any]:
        return {"options": _options_as_json(self.options), "min": self.least, "max": self._most}


def _parse_option(text: str, options: Mapping[str, str]) -> str:
    if not (number := re.fullmatch(r"(\d{1,9})[.)]?", text)):
        return identify(text, options)
    if not 1 <= int(number[1]) <= len(options):
        if number[1] in options:  # the options are numbers themselves
            return number[1]
        raise Illegal(f"There is no option {number[1]}.")
    return list(options)[int(number[1]) - 1]


def _require_option(value: str, options: Mapping[str, str]) -> str:
    if value not in options:
        raise Illegal(f"{quote(value)} is not among the options: {', '.join(options)}.")
    return value


def _menu_rows(options: Mapping[str, str]) -> list[list[str]]:
    return [[str(number), label] for number, label in enumerate(options.values(), 1)]


def _options_as_json(options: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"value": value, "label": label} for value, label in options.items()]
