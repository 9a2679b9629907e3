"""A decision whose answer is a msgspec struct: a character, a scene, a web."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec
from msgspec import Meta

from shenk.core.amounts import Number
from shenk.core.choices import YES_NO, Choice
from shenk.core.decisions import DRAFT, GM, Decision, typed
from shenk.core.errors import Illegal
from shenk.core.prose import Form, Lines, Text

T = TypeVar("T")
Schema = dict[str, Any]
Path = tuple[str | int, ...]

LONGEST, PASSAGE = 4000, 80
_KEPT = ("type", "description", "enum", "minimum", "maximum", "minItems", "maxItems")
"""What every provider understands of JSON Schema. The rest is still checked here."""


def about(description: str, **limits: Any) -> Meta:
    """Describe a field of an authored struct. `limits` are those of `msgspec.Meta`."""
    return Meta(description=description, **limits)


@dataclass(frozen=True)
class Authored(Decision[T]):
    """A value of the type `spec`, made up by the GM.

    A GM is asked only for the fields that have a description. The others need defaults, and are
    for the table GM's own use. One called `by_person` is set if a person changes any of the rest.
    """

    kind = "authored"
    spec: type[T]
    prompt: str = field(default="", kw_only=True)
    suggestion: T = field(default=DRAFT, kw_only=True)
    seat: str = field(default=GM, kw_only=True)
    improvise: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "prompt", self.prompt or f"GM, the {self.key}:")

    def schema(self) -> Schema:
        """The JSON schema of the described fields, with no references in it."""
        (root,), components = msgspec.json.schema_components([self.spec], ref_template="{name}")
        return _inlined(root, components)

    def form(self) -> Form:
        """The suggestion as a form for a person, with a field for each piece of it."""
        leaves = _leaves(self.schema(), msgspec.to_builtins(self.suggestion), ())
        return Form.of(self.key, self.prompt, *(_field(*leaf) for leaf in leaves))

    def filled(self, answers: dict[str, Any]) -> T:
        """The suggestion, with the answers to its `form` put in."""
        return self.accept(self._edited(answers))

    def _edited(self, answers: dict[str, Any]) -> Any:
        schema, whole = self.schema(), [msgspec.to_builtins(self.suggestion)]
        leaves = _leaves(schema, whole[0], ())
        for path, part, old in sorted(leaves, key=lambda leaf: _lists_people(leaf[1])):
            new = answers[_key(path)]
            new = new == "yes" if isinstance(old, bool) else new
            if new == old or (part.get("type") == "array" and new == list(old)):
                continue
            holder: Any = whole
            shape: Schema = {"items": schema}
            *steps, last = 0, *path
            for step in steps:
                holder = holder[step]
                shape = shape["items"] if isinstance(step, int) else shape["properties"][step]
            holder[last] = _people(new, holder[last]) if _lists_people(part) else new
            if isinstance(holder, dict):  # the table GM's own fields went with the old words
                for name in holder.keys() - shape["properties"].keys():
                    del holder[name]
                holder["by_person"] = True
                if isinstance(old, str) and len(old) > PASSAGE:
                    _drop_the_unmentioned(holder, shape, new)
        return whole[0]

    def _parse(self, text: str) -> Any:
        if not text.startswith(("{", "[")):
            words, fields = self.form().divide(text) if self.own_words else ("", text)
            start = (
                replace(self, suggestion=self.own_words(words))
                if self.own_words and words
                else self
            )
            return start._edited(start.form().read(fields))
        try:
            return msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Illegal(f"{error}.") from None

    def _validate(self, value: Any) -> T:
        try:
            return msgspec.convert(_cleaned(msgspec.to_builtins(value)), self.spec)
        except (TypeError, RecursionError, OverflowError, UnicodeError):
            raise Illegal("That is not plain data.") from None

    def _spell(self, value: T) -> str:
        leaves = _leaves(self.schema(), msgspec.to_builtins(value), ())
        fields = (_field(*leaf) for leaf in leaves if leaf[2])
        return "; ".join(f"{one.key}: {one.hint()}" for one in fields) or "nothing"

    def _allowed(self) -> str:
        return "Give the whole as JSON, or change some fields, as “field: new words”."

    def _legal(self) -> dict[str, Any]:
        return {"schema": self.schema()}


def _inlined(node: Schema, components: dict[str, Schema]) -> Schema:
    own = {key: node[key] for key in _KEPT if key in node}
    if "$ref" in node:
        asked = {
            name: _inlined(part, components)
            for name, part in components[node["$ref"]].get("properties", {}).items()
            if "description" in part
        }
        return {
            "type": "object",
            **own,
            "properties": asked,
            "required": list(asked),
            "additionalProperties": False,
        }
    if "items" in node:
        own["items"] = _inlined(node["items"], components)
    if "anyOf" in node:
        own["anyOf"] = [_inlined(one, components) for one in node["anyOf"]]
    if "enum" in node:
        own["type"] = "string"
    return own


def _leaves(schema: Schema, value: Any, path: Path) -> Iterator[tuple[Path, Schema, Any]]:
    """Each described piece that a person can type: a word, a number or a list of words."""
    if isinstance(value, dict):
        for name, part in schema.get("properties", {}).items():
            yield from _leaves(part, value.get(name), (*path, name))
    elif _lists_people(schema):
        yield path, schema, list(map(_in_a_line, value))
    elif isinstance(value, list | tuple) and schema.get("items", {}).get("type") != "string":
        for at, item in enumerate(value):
            yield from _leaves(schema.get("items", {}), item, (*path, at))
    elif isinstance(value, str | int | list | tuple):
        yield path, schema, value


def _lists_people(schema: Schema) -> bool:
    return list(schema.get("items", {}).get("properties", ())) == ["name", "short", "role"]


def _in_a_line(someone: dict[str, str]) -> str:
    return ", ".join(filter(None, (someone["name"], someone["role"].replace(";", ","))))


def _people(lines: list[str], drafted: list[dict[str, str]]) -> list[dict[str, str]]:
    """From a line for each: a name, and after a comma who they are."""
    shorts = {one["name"]: one["short"] for one in drafted}
    split = (map(str.strip, line.partition(",")) for line in lines)
    return [{"name": name, "short": shorts.get(name, ""), "role": role} for name, _, role in split]


def _drop_the_unmentioned(holder: dict[str, Any], shape: Schema, passage: str) -> None:
    """The people of a draft go with its words, unless the new words have them too."""
    for key in (key for key, part in shape["properties"].items() if _lists_people(part)):
        names = ((one, filter(None, (one["name"], one["short"]))) for one in holder[key])
        holder[key] = [one for one, own in names if any(name in passage for name in own)]


def _key(path: Path) -> str:
    return "-".join(str(step + 1) if isinstance(step, int) else step for step in path) or "value"


def _field(path: Path, schema: Schema, value: Any) -> Decision[Any]:
    key = _key(path)
    prompt = f"{key}:"
    if isinstance(value, bool):
        return Choice(key, prompt, "yes" if value else "no", YES_NO)
    if isinstance(value, int):
        return Number(key, prompt, value, -(10**9), 10**9)
    if "enum" in schema:
        return Choice(key, prompt, value, {one: one or "none" for one in schema["enum"]})
    if isinstance(value, str):
        return Text(key, prompt, value, optional=True)
    return Lines(key, prompt, list(value), schema.get("maxItems", 50), LONGEST)


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(part) for part in value]
    if not isinstance(value, str):
        return value
    if len(value) > LONGEST:
        raise Illegal(f"A field has {len(value):,} characters, and the limit is {LONGEST:,}.")
    return typed(value)
