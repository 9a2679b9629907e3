"""The templates that make a prompt, and a player's own in their place."""

import re
import traceback
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import FileSystemLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

import shenk_prompts
from shenk import ShenkError, config_folder

BUILT_IN = Path(shenk_prompts.__file__).parent
BYTES_A_TOKEN = 3.6  # English runs nearer 4, and other languages lower


def tokens(text: str) -> int:
    """An estimate, since every model cuts text its own way."""
    return int(len(text.encode("utf-8", "replace")) / BYTES_A_TOKEN + 0.999)


def clip(text: str, most: float) -> str:
    """The text, or as much of it as fits in that many tokens."""
    if tokens(text) <= most:
        return text
    return text.encode()[: max(0, int(most * BYTES_A_TOKEN) - 3)].decode(errors="ignore") + "…"


class Prompt(NamedTuple):
    """`examples` are made-up turns, the player's and the model's by turns."""

    system: str
    examples: list[str]
    task: str

    def __str__(self) -> str:
        return "\n\n".join([self.system, *self.examples, self.task])

    @property
    def size(self) -> int:
        return tokens(str(self))


class Templates:
    def __init__(self) -> None:
        self.own = config_folder() / "prompts"
        self._use(self.own, BUILT_IN)

    def render(self, name: str, /, **values: Any) -> str:
        """A fault in one of the player's templates is reported once. The built-in ones go on."""
        try:
            text = self._jinja.get_template(f"{name}.j2").render(values)
        except Exception as error:
            self._use(BUILT_IN)
            raise ShenkError(
                f"{self._where(error, name)}: {_what(error)}. Until it is mended and you give "
                "/model retry, the built-in templates are used."
            ) from None
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def opening(self, *, advising: bool, **values: Any) -> Prompt:
        """What a prompt starts with. For an oracle the model only advises, and is not the GM."""
        if advising:
            return Prompt(self.render("adviser", **values), [], "")
        turns = re.split(r"(?m)^---+ *$", self.render("examples", **values))
        examples = [turn.strip() for turn in turns[: len(turns) // 2 * 2]]
        return Prompt(self.render("system", **values), examples, "")

    def _use(self, *folders: Path) -> None:
        self._jinja = SandboxedEnvironment(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def _where(self, error: Exception, name: str) -> str:
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".j2")
        ]
        if isinstance(error, TemplateSyntaxError):
            return f"{error.filename}, line {error.lineno}"
        if frames:
            return f"{frames[-1].filename}, line {frames[-1].lineno}"
        return str(self.own / f"{name}.j2")


def _what(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "it is not saved as UTF-8"
    if isinstance(error, TemplateNotFound):
        return f"there is no template {error.name}"
    return str(getattr(error, "message", None) or error).rstrip(".")[:200]
