"""Errors whose message is written for the player."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class ShenkError(Exception):
    """Something went wrong that a person can understand and mend. Shown without a traceback."""


class Illegal(ShenkError):
    """An answer that the rules do not allow. The message says what they do allow."""


@contextmanager
def faults() -> Iterator[None]:
    """Turn a crash, in a rule or on a damaged state, into a message that says where it was."""
    try:
        yield
    except ShenkError:
        raise
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise ShenkError(
            f"That failed at {Path(frame.filename).name}, line {frame.lineno} "
            f"({type(error).__name__}: {error}). The campaign is as it was."
        ) from error
