"""Rendering prompts from Jinja templates. A player's own override the built-in ones."""

import re
import traceback
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

import shenk_prompts
from shenk import ShenkError, config_folder
from shenk_llm.prompting import Prompt

BUILT_IN = Path(shenk_prompts.__file__).parent


class Templates:
    def __init__(self) -> None:
        self.own = config_folder() / "prompts"
        self._load_from(self.own, BUILT_IN)

    def render(self, name: str, /, **values: Any) -> str:
        """Render a template. After one error, only the built-in templates are used."""
        try:
            text = self._jinja.get_template(f"{name}.j2").render(values)
        except Exception as error:
            self._load_from(BUILT_IN)
            raise ShenkError(
                f"{self._error_location(error, name)}: {_error_message(error)}. Until it is mended "
                "and you give /model retry, the built-in templates are used."
            ) from None
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def opening(self, *, advising: bool, **values: Any) -> Prompt:
        """The system prompt and examples. For an oracle the model advises, and is not the GM."""
        if advising:
            return Prompt(self.render("adviser", **values), [], "")
        turns = re.split(r"(?m)^---+ *$", self.render("examples", **values))
        examples = [turn.strip() for turn in turns[: len(turns) // 2 * 2]]
        return Prompt(self.render("system", **values), examples, "")

    def _load_from(self, *folders: Path) -> None:
        self._jinja = SandboxedEnvironment(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def _error_location(self, error: Exception, name: str) -> str:
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".j2")
        ]
        if isinstance(error, TemplateSyntaxError):
            return f"{error.filename}, line {error.lineno}"
        if frames:
            return f"{frames[-1].filename}, line {frames[-1].lineno}"
        return str(self.own / f"{name}.j2")


def _error_message(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "it is not saved as UTF-8"
    if isinstance(error, TemplateNotFound):
        return f"there is no template {error.name}"
    return str(getattr(error, "message", None) or error).rstrip(".")[:200]
