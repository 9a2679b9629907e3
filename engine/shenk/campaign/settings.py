"""The player's config folder, and the choice of model that is remembered there."""

from typing import Annotated

import msgspec

from shenk.campaign.seats import Seating
from shenk.core.errors import ShenkError
from shenk.saves.locations import config_folder, write_private

LEAST_BUDGET = 2000


class Chosen(msgspec.Struct, omit_defaults=True):
    """What `/model` was last told. There is no key in it."""

    model: str | None = None
    base_url: str | None = None
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = Seating.timeout
    budget: Annotated[int, msgspec.Meta(ge=LEAST_BUDGET, le=1_000_000)] = Seating.budget
    cap: Annotated[int, msgspec.Meta(ge=0)] = Seating.cap
    author: bool = Seating.author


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
