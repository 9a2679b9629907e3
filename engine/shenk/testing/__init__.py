"""The test kit for house rules and games. docs/api.md lists it."""

from shenk.testing.checks import assert_conforms, assert_pure
from shenk.testing.playing import Play

__all__ = ["Play", "assert_conforms", "assert_pure"]
