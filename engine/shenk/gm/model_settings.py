"""GM settings saved on this machine: the last model chosen, and each campaign's GM."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from shenk.core.errors import ShenkError
from shenk.gm.seats import Seating
from shenk.saves.format import MODEL
from shenk.saves.locations import config_folder, write_private

LEAST_BUDGET = 2000
SEATS = "gms.json"


class Chosen(msgspec.Struct, omit_defaults=True):
    """The settings last given to `/model`. API keys are never stored here."""

    model: str | None = None
    base_url: str | None = None
    narrator: str | None = None
    narrator_url: str | None = None
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = Seating.timeout
    budget: Annotated[int, msgspec.Meta(ge=LEAST_BUDGET, le=1_000_000)] = Seating.budget
    cap: Annotated[int, msgspec.Meta(ge=0)] = Seating.cap
    author: bool = Seating.author


class Seat(msgspec.Struct, omit_defaults=True):
    """A campaign's GM. The seed distinguishes it from a later campaign at the same path."""

    seed: int
    gm: str
    model: str | None = None
    base_url: str | None = None
    narrator: str | None = None
    narrator_url: str | None = None

    def applied_to(self, seating: Seating) -> Seating:
        if self.gm != MODEL:
            return replace(seating, gm=self.gm)
        return replace(seating, gm=MODEL, **models_of(self))


def models_of(holder: Seat | Seating) -> dict[str, Any]:
    """The model and narrator fields. They change together, so no old narrator gets the story."""
    return {
        name: getattr(holder, name) for name in ("model", "base_url", "narrator", "narrator_url")
    }


def described(seating: Seating) -> str:
    """The models, with their addresses."""
    words = f"{seating.model}" + (f" at {seating.base_url}" if seating.base_url else "")
    if seating.narrator:
        where = f" at {seating.narrator_url}" if seating.narrator_url else ""
        words += f" (with {seating.narrator}{where} as narrator)"
    return words


def offer(seating: Seating) -> str:
    return f"Have {described(seating)} as GM? This campaign's story will be sent to it."


def last_seat(path: Path, seed: int) -> Seat | None:
    seat = _saved_seats().get(str(path.resolve()))
    return seat if seat and seat.seed == seed else None


def remember_seat(path: Path, seed: int, seating: Seating) -> None:
    """Save a campaign's GM. A failed write is ignored: the player is just asked again."""
    seat = Seat(seed, seating.gm, **models_of(seating) if seating.gm == MODEL else {})
    if (seats := _saved_seats()).get(name := str(path.resolve())) != seat:
        with suppress(OSError, ValueError):
            write_private(config_folder() / SEATS, msgspec.json.encode(seats | {name: seat}))


def _saved_seats() -> dict[str, Seat]:
    try:
        return msgspec.json.decode((config_folder() / SEATS).read_bytes(), type=dict[str, Seat])
    except (OSError, ValueError, RecursionError):
        return {}


def chosen() -> Chosen:
    path = config_folder() / "model.json"
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=Chosen)
    except (FileNotFoundError, NotADirectoryError):
        return Chosen()
    except (OSError, ValueError, RecursionError) as error:
        raise ShenkError(f"Cannot read {path}: {error}. /model writes it anew.") from None


def choose(**changes: object) -> None:
    path = config_folder() / "model.json"
    try:
        before = chosen()
    except ShenkError:
        before = Chosen()
    try:
        write_private(path, msgspec.json.encode(msgspec.structs.replace(before, **changes)))
    except OSError as error:
        raise ShenkError(f"That holds for now, but cannot be saved to {path}: {error}.") from None
