"""What story the player wants, and how they want it told."""

from typing import Self

from msgspec.structs import replace

from shenk.core.state import Singleton, World


class Premise(Singleton):
    """The player's own words, the language that they are in, and the GM's title for the story."""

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
        """To look at. Unless the player has set a language, it is that of their premise."""
        style = super().of(world)
        return replace(style, language=style.language or Premise.of(world).language)

    @property
    def english(self) -> bool:
        return not self.language or "english" in self.language.lower()
