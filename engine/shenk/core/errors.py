"""Errors whose message is written for the player."""


class ShenkError(Exception):
    """Something went wrong that a person can understand and mend. Shown without a traceback."""


class Illegal(ShenkError):
    """An answer that the rules do not allow. The message says what they do allow."""
