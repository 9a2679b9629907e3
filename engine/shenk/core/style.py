"""What story the player wants, and how they want it told."""

from typing import Self

from msgspec.structs import replace

from shenk.core.state import Singleton, World


class Premise(Singleton):
    """What the story is about, in the player's words, with their language and the GM's title."""

    collection = "premise"
    text: str = ""
    language: str = ""
    title: str = ""


class Style(Singleton):
    """A GM's tone, language and length of passage."""

    collection = "_style"
    tone: str = ""
    language: str = ""
    length: str = "medium"

    @classmethod
    def of(cls, world: World) -> Self:
        """Return the style, for reading. Its language defaults to that of the premise."""
        style = super().of(world)
        return replace(style, language=style.language or Premise.of(world).language)

    @property
    def english(self) -> bool:
        """Whether the story is told in English."""
        return not self.language or "english" in self.language.lower()
