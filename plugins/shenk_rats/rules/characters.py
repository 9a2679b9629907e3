"""Bringing a Rat into the game: their sheet, the facts of their life, and the GM's points."""

from collections.abc import Iterable

from shenk import Fact, Illegal, Table, Timeline, World, fold, named_in, new_id
from shenk_rats import grammar
from shenk_rats.names import NAMED
from shenk_rats.rules import descriptors
from shenk_rats.rules.answers import HatredSpec, RatSpec
from shenk_rats.rules.dials import CHALLENGE_PER_HATE
from shenk_rats.state import Hatred, Ledger, Options, Rat, Setting

COSTS = {"love": 5, "ability": 2, "profession": 1}
POINTS_PER_HATE = 10
RIVAL_HATE = 3


def safe_love(hate: int) -> int:
    """Four fifths of Hate. With less, a Change or two may end a Rat."""
    return -(-4 * hate // 5)


def usual_pools(hate: int) -> dict[str, int]:
    love = safe_love(hate)
    rest = POINTS_PER_HATE * hate - COSTS["love"] * love
    return {"love": love, "ability": rest // 3, "profession": rest - 2 * (rest // 3)}


def hatreds_brief(world: World) -> str:
    """The part of a brief that says how many hatreds to make up, and of what sort."""
    least = world.one(Options).hate
    return (
        f"Give the Rat {least} hatreds, or more only if the player names more: theirs first, and "
        "then others that grow from the same story. Mix people, groups, ideas, things and places, "
        "and never a race, a faith or the like."
    )


def check(world: World, spec: RatSpec, *, rival: bool = False) -> None:
    options = world.one(Options)
    least = RIVAL_HATE if rival else options.hate
    most = RIVAL_HATE if rival else max(least, options.max_hate)
    if not least <= len(spec.hatreds) <= most:
        raise Illegal(f"{spec.name} has {len(spec.hatreds)} hatreds, and needs {least} to {most}.")
    check_name(world, spec.short)
    names = [fold(hatred.name) for hatred in spec.hatreds]
    for hatred in spec.hatreds:
        if hatred_called(world, hatred.name) or names.count(fold(hatred.name)) > 1:
            raise Illegal(f"{hatred.name} is in the web already. No two hatreds share a name.")
    if spec.pools and (spec.pools.keys() != COSTS.keys() or not _pools_are_legal(spec)):
        raise Illegal("Those pools are not what the points would buy.")


def check_name(world: World, short: str) -> None:
    for other in named_in(world, short, Rat):
        if fold(other.short) == fold(short):
            raise Illegal(f"Another Rat goes by {other.short}. Choose a name apart.")


def hatred_called(world: World, name: str) -> Hatred | None:
    namesakes = reversed(named_in(world, name, Hatred))
    return next((one for one in namesakes if fold(one.name) == fold(name)), None)


def build_records(world: World, spec: RatSpec, *, rival: bool = False) -> tuple[Rat, list[Hatred]]:
    """Build the records of a Rat and their hatreds, without adding them to the game."""
    pools = spec.pools or usual_pools(len(spec.hatreds))
    rat = Rat(
        name=spec.name,
        aliases=[spec.short],
        born=world.one(Setting).year - spec.age,
        rival=rival,
        changed=rival,
        pools=dict(pools),
        starting=dict(pools),
        loves=spec.love,
        love_kind=spec.love_kind,
        trade=spec.profession,
        skills=spec.skills,
    )
    return rat, list(map(_hatred_record, spec.hatreds))


def enrol(table: Table, spec: RatSpec, *, rival: bool = False) -> Rat:
    rat, hatreds = build_records(table, spec, rival=rival)
    rat.id = new_id(rat.short, table, *NAMED)
    table.add(rat)
    table.one(Ledger).challenge += CHALLENGE_PER_HATE.apply(table) * len(hatreds)
    for hatred, one in zip(hatreds, spec.hatreds, strict=True):
        if shared := hatred_called(table, hatred.name):
            rat.hatreds.append(shared.id)
            rat.reasons[shared.id] = _add_fact(table, rat, rat.id, "life", one.reason).id
            continue
        hatred.id, hatred.rat = new_id(hatred.name, table, *NAMED), rat.id
        rat.hatreds.append(table.add(hatred).id)
        texts = {"reason": one.reason, "standing": one.standing, "hold": one.hold}
        began = min(one.year, table.one(Setting).year) if one.is_dated else None
        years, cause = [began, *one.years, None, None], None
        for (aspect, text), year in zip(texts.items(), years, strict=False):
            if text:
                cause = _add_fact(table, rat, hatred.id, aspect, text, year, cause)
    life = {"love": spec.bond, "profession": descriptors.profession_fact(rat), "home": spec.home}
    for aspect, text in life.items():
        if text:
            _add_fact(table, rat, rat.id, aspect, text)
    return rat


def add_life_facts(table: Table, rat: Rat, texts: Iterable[str]) -> None:
    for text in filter(None, texts):
        _add_fact(table, rat, rat.id, "life", text)


def _pools_are_legal(spec: RatSpec) -> bool:
    spent = sum(COSTS[pool] * points for pool, points in spec.pools.items())
    is_legal = spec.pools["love"] > 0 and min(spec.pools.values()) >= 0
    return is_legal and spent == POINTS_PER_HATE * len(spec.hatreds)


def _hatred_record(spec: HatredSpec) -> Hatred:
    return Hatred(
        name=spec.name,
        aliases=list(dict.fromkeys(filter(None, [spec.short, *spec.aliases]))),
        kind=spec.kind,
        reason=spec.reason,
        undo=spec.undo,
        undone=spec.undone,
    )


def _add_fact(
    table: Table,
    rat: Rat,
    subject: str,
    aspect: str,
    text: str,
    year: int | None = None,
    cause: Fact | None = None,
) -> Fact:
    fact = Fact(subject=subject, aspect=aspect, text=text, year=year)
    fact.event = aspect == "reason" and year is not None  # any Change can reach one with no date
    fact.causes = [cause.id] if cause else []
    fact.by = rat.id if grammar.in_first_person(text) else ""
    return Timeline(table).add(fact)
