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

LONGEST, SHORTEST_PASSAGE = 4000, 80  # characters
_PORTABLE_KEYWORDS = ("type", "description", "enum", "minimum", "maximum", "minItems", "maxItems")
"""The JSON Schema keywords that every model provider accepts. `_validate` enforces the others."""


def about(description: str, **limits: Any) -> Meta:
    """Describe a field of an authored struct. `limits` are those of `msgspec.Meta`."""
    return Meta(description=description, **limits)


@dataclass(frozen=True)
class Authored(Decision[T]):
    """A question that the GM answers by making up a value of the struct type `spec`.

    A GM is asked only for the fields that have a description. The others need defaults, and are
    for the table GM's own use. A field named `by_person` is set when a person edits the draft.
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
        return _inline_refs(root, components)

    def form(self) -> Form:
        """Turn the suggestion into a form for a person to edit, with one field for each value."""
        leaves = _editable_fields(self.schema(), msgspec.to_builtins(self.suggestion), ())
        return Form.of(self.key, self.prompt, *(_field_question(*leaf) for leaf in leaves))

    def filled(self, answers: dict[str, Any]) -> T:
        """Return the suggestion, updated with the answers to its `form`."""
        return self.accept(self._apply_edits(answers))

    def _apply_edits(self, answers: dict[str, Any]) -> Any:
        schema, whole = self.schema(), [msgspec.to_builtins(self.suggestion)]
        leaves = _editable_fields(schema, whole[0], ())
        for path, part, old in sorted(leaves, key=lambda leaf: _is_people_list(leaf[1])):
            new = answers[_field_key(path)]
            new = new == "yes" if isinstance(old, bool) else new
            if new == old or (part.get("type") == "array" and new == list(old)):
                continue
            holder: Any = whole
            shape: Schema = {"items": schema}
            *steps, last = 0, *path
            for step in steps:
                holder = holder[step]
                shape = shape["items"] if isinstance(step, int) else shape["properties"][step]
            holder[last] = _parse_people(new, holder[last]) if _is_people_list(part) else new
            if isinstance(holder, dict):  # the table GM's own fields described the old value
                for name in holder.keys() - shape["properties"].keys():
                    del holder[name]
                holder["by_person"] = True
                if isinstance(old, str) and len(old) > SHORTEST_PASSAGE:
                    _drop_unmentioned_people(holder, shape, new)
        return whole[0]

    def _parse(self, text: str) -> Any:
        if not text.startswith(("{", "[")):
            words, fields = self.form().divide(text) if self.own_words else ("", text)
            start = self
            if self.own_words and words:
                start = replace(self, suggestion=self.own_words(words))
            return start._apply_edits(start.form().read(fields))
        try:
            return msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Illegal(f"{error}.") from None

    def _validate(self, value: Any) -> T:
        try:
            return msgspec.convert(_clean_strings(msgspec.to_builtins(value)), self.spec)
        except (TypeError, RecursionError, OverflowError, UnicodeError):
            raise Illegal("That is not plain data.") from None

    def _spell(self, value: T) -> str:
        leaves = _editable_fields(self.schema(), msgspec.to_builtins(value), ())
        fields = (_field_question(*leaf) for leaf in leaves if leaf[2])
        return "; ".join(f"{one.key}: {one.hint()}" for one in fields) or "nothing"

    def _allowed(self) -> str:
        return "Give the whole as JSON, or change some fields, as “field: new words”."

    def _legal(self) -> dict[str, Any]:
        return {"schema": self.schema()}


def _inline_refs(node: Schema, components: dict[str, Schema]) -> Schema:
    own = {key: node[key] for key in _PORTABLE_KEYWORDS if key in node}
    if "$ref" in node:
        asked = {
            name: _inline_refs(part, components)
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
        own["items"] = _inline_refs(node["items"], components)
    if "anyOf" in node:
        own["anyOf"] = [_inline_refs(one, components) for one in node["anyOf"]]
    if "enum" in node:
        own["type"] = "string"
    return own


def _editable_fields(schema: Schema, value: Any, path: Path) -> Iterator[tuple[Path, Schema, Any]]:
    """Yield the path, schema and value of each editable field: text, a number or a list of text."""
    if isinstance(value, dict):
        for name, part in schema.get("properties", {}).items():
            yield from _editable_fields(part, value.get(name), (*path, name))
    elif _is_people_list(schema):
        yield path, schema, list(map(_format_person, value))
    elif isinstance(value, list | tuple) and schema.get("items", {}).get("type") != "string":
        for at, item in enumerate(value):
            yield from _editable_fields(schema.get("items", {}), item, (*path, at))
    elif isinstance(value, str | int | list | tuple):
        yield path, schema, value


def _is_people_list(schema: Schema) -> bool:
    return list(schema.get("items", {}).get("properties", ())) == ["name", "short", "role"]


def _format_person(someone: dict[str, str]) -> str:
    return ", ".join(filter(None, (someone["name"], someone["role"].replace(";", ","))))


def _parse_people(lines: list[str], drafted: list[dict[str, str]]) -> list[dict[str, str]]:
    """Parse lines of "name, role", keeping the short names of people who were in the draft."""
    shorts = {one["name"]: one["short"] for one in drafted}
    split = (map(str.strip, line.partition(",")) for line in lines)
    return [{"name": name, "short": shorts.get(name, ""), "role": role} for name, _, role in split]


def _drop_unmentioned_people(holder: dict[str, Any], shape: Schema, passage: str) -> None:
    """Remove the drafted people whom a rewritten passage no longer names."""
    for key in (key for key, part in shape["properties"].items() if _is_people_list(part)):
        names = ((one, filter(None, (one["name"], one["short"]))) for one in holder[key])
        holder[key] = [one for one, own in names if any(name in passage for name in own)]


def _field_key(path: Path) -> str:
    return "-".join(str(step + 1) if isinstance(step, int) else step for step in path) or "value"


def _field_question(path: Path, schema: Schema, value: Any) -> Decision[Any]:
    key = _field_key(path)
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


def _clean_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _clean_strings(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_clean_strings(part) for part in value]
    if not isinstance(value, str):
        return value
    if len(value) > LONGEST:
        raise Illegal(f"A field has {len(value):,} characters, and the limit is {LONGEST:,}.")
    return typed(value)
