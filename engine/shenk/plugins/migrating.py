"""Migrating state saved by an older version of a game to the installed version."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from shenk.core.errors import faults
from shenk.core.game import Game
from shenk.core.state import Patch, State
from shenk.saves.format import Entry
from shenk.saves.history import History

VERSION = "_version"


class Migrated(NamedTuple):
    patch: Patch
    answers: list[Entry]  # the open move's
    new_questions: set[str]


def version(history: History) -> int:
    """The game version of the current state. An undo past a migration lowers it again."""
    header = history.log.header
    saved = history.state.get(VERSION, {}).get(VERSION, {})
    return int(saved.get("number", header.versions.get(header.game, 0)))


def migrated(history: History, game: Game, move: Sequence[Entry] | None = None) -> Migrated:
    """Run any due migrations. Pass `move` if the history was just rewound to the move's start."""
    answers = [entry for entry in move or history.open_move() if entry.key is not None]
    due = [number for number in sorted(game.migrations) if number > version(history)]
    if not due:
        return Migrated([], answers, set())
    state, raw = msgspec.json.decode(msgspec.json.encode((history.state, answers)))
    with faults():
        new = {key for number in due for key in game.migrations[number](state, raw) or ()}
        answers = msgspec.convert(raw, list[Entry])
    state[VERSION] = {VERSION: {"number": game.version}}
    return Migrated(_state_diff(history.state, state), answers, new)


def _state_diff(old: State, new: State) -> Patch:
    patch: Patch = []
    for name in {**old, **new}:
        before, after = old.get(name, {}), new.get(name, {})
        patch += [(name, id, None) for id in before if id not in after]
        for id, fields in after.items():
            saved: dict[str, Any] = before.get(id, {})
            # A patch cannot delete a field, and one that no record type names is never read.
            if changed := {k: v for k, v in fields.items() if k not in saved or saved[k] != v}:
                patch.append((name, id, changed))
    return patch
