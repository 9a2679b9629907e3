"""Load and save Rats' sheets and their web. docs/characters.md has the format."""

import re
from collections.abc import Sequence

from shenk import (
    Card,
    Fact,
    Field,
    Fields,
    Illegal,
    World,
    capital,
    facts,
    fold,
    listing,
    named,
    write_card,
)
from shenk_rats import grammar
from shenk_rats.files.setting import SKILLS
from shenk_rats.names import aliases, given_name, guess_kind, love_kind
from shenk_rats.rules import characters, web
from shenk_rats.rules.answers import HatredSpec, LinkSpec, RatSpec
from shenk_rats.rules.newcomers import Newcomer, Newcomers
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.state import KINDS, MOST_PLAYERS, NAME, POOLS, Hatred, Link, Rat, Setting, players

FIELDS = (
    "short",
    "age",
    "profession",
    "skills",
    "love",
    "bond",
    "pools",
    "starting pools",
    "wrath",
    "first time",
)
MOST_HATREDS, SENTENCE = 30, 1500
_NAME_WITH_KIND = rf"(?i)(.+?) \(({'|'.join(KINDS)}|thing)\)"


def load(world: World, cards: Sequence[Card]) -> str:
    waiting, names = world.one(Newcomers), []
    webs = [card for card in cards if fold(card.title.text) in ("web", "the web", "links")]
    for card in cards:
        if card in webs or not any(":" in line.text for line in card.lines):
            continue
        new = _parse_sheet(card.fields(FIELDS, ("hates", "let go")))
        earlier = (hatred for one in waiting.rats for hatred in one.spec.hatreds)
        full = {fold(alias): one.name for one in earlier for alias in one.aliases}
        own = {fold(one.name) for one in new.spec.hatreds}
        for hatred in new.spec.hatreds:  # "Pike" is the Gerald Pike whom another Rat hates
            if fold(name := full.get(fold(hatred.name), hatred.name)) not in own:
                hatred.name = name
                own.add(fold(name))
        taken = [*(one.short for one in world.all(Rat)), *(one.spec.short for one in waiting.rats)]
        if fold(new.spec.short) in map(fold, taken):
            raise card.title.error(f"another Rat goes by {new.spec.short}. Give a “short”.")
        if len(players(world)) + len(waiting.rats) == MOST_PLAYERS:
            raise card.title.error(f"{MOST_PLAYERS} players are as many as one keyboard takes.")
        waiting.rats.append(new)
        names.append(new.spec.name)
    if not names:
        raise cards[0].title.error("there is no sheet. One is a name as a heading, and its fields.")
    hatreds: list[Hatred | HatredSpec] = [
        *world.all(Hatred),
        *(hatred for one in waiting.rats for hatred in one.spec.hatreds),
    ]
    known = {fold(alias): one.name for one in hatreds for alias in one.aliases}
    known |= {fold(one.name): one.name for one in hatreds}
    for card in webs:
        waiting.has_web = True
        lines = [row[""] for row in card.rows if "" in row] or card.lines
        waiting.links += (_parse_link(line, known) for line in lines)
    return listing(names)


def _parse_sheet(fields: Fields) -> Newcomer:
    if not (name := fields.title.words(200)):
        raise fields.title.error("the heading is the Rat's name.")
    rat = Rat(name=name, aliases=[fields.get("short", given_name(name)).words(200)])
    hatreds: dict[str, HatredSpec] = {}
    for field in (fields["hates"], *fields.all("hates")[1:]):
        hatred = _parse_hatred(field, rat)
        if fold(hatred.name) in hatreds or len(hatreds) == MOST_HATREDS:
            raise field.error(f"a Rat has up to {MOST_HATREDS} hatreds, and each of them once.")
        hatreds[fold(hatred.name)] = hatred
    love, kind = _parse_name_and_kind(fields["love"])
    rat.loves = grammar.as_theirs(rat, love)
    pools = (
        _parse_pools(fields["pools"]) if "pools" in fields else characters.usual_pools(len(hatreds))
    )
    skills = re.split(r"[\s,]+", fields.get("skills").text)
    spec = RatSpec(
        name=name,
        short=rat.short,
        age=fields.get("age", 40).number(10, 10_000),
        profession=fields["profession"].words(200),
        love=rat.loves,
        love_kind="person" if (kind or love_kind(love)) == "person" else "thing",
        bond=fields.get("bond", f"{rat.short} loves {rat.loves}.").words(SENTENCE),
        hatreds=list(hatreds.values()),
        skills=[fields["skills"].with_text(one).one_of(SKILLS) for one in skills if one],
        pools=pools,
    )
    return Newcomer(
        spec,
        _parse_pools(fields["starting pools"]) if "starting pools" in fields else pools,
        fields.get("wrath", 0).number(0, 1000),
        fields.get("first time", "to come").one_of(("to come", "over")) == "over",
        [one.words(200) for one in fields.all("let go")],
    )


def _parse_name_and_kind(field: Field) -> tuple[str, str]:
    """Split `Saltmarsh Pier (place)` into a name and a kind. The kind is optional."""
    marked = re.fullmatch(_NAME_WITH_KIND, field.text)
    name = field.with_text(marked[1] if marked else field.text).words(190)
    return name, fold(marked[2]) if marked else ""


def _parse_hatred(field: Field, rat: Rat) -> HatredSpec:
    """Parse `Name (kind): the reason => how it stands today`. Only the name is required."""
    name, told, *_ = *re.split(r":| [-–—]+ ", field.words(2 * SENTENCE), maxsplit=1), ""
    name, kind = _parse_name_and_kind(field.with_text(name))
    if not re.search(r"\w", name):
        raise field.error("give what is hated, and after a colon the reason.")
    name, kind = grammar.as_theirs(rat, name), kind.replace("thing", "object") or guess_kind(name)
    reason, _, standing = (field.with_text(one).words(SENTENCE - 1) for one in told.partition("=>"))
    dated = re.search(r"(?i)\b(?:in|of|since) (\d{4})\b", reason)
    return HatredSpec(
        name=name[:200],
        kind=kind,  # type: ignore[arg-type]
        reason=grammar.sentence(reason or f"{rat.short} hates {name}."),
        year=int(dated[1]) if dated else 0,
        is_dated=bool(dated),
        standing=standing and grammar.sentence(standing),
        aliases=aliases(name, kind),
    )


def _parse_pools(field: Field) -> dict[str, int]:
    given = {fold(pool): n for pool, n in re.findall(r"([^\W\d_]+)[ :=]*(-?\d+)", field.text)}
    if given.keys() != set(POOLS):
        raise field.error("give all three, as in: love 4, ability 10, profession 10.")
    return {
        pool: field._replace(text=given[pool], name=pool).number(int(pool == "love"), 1000)
        for pool in characters.COSTS
    }


def _parse_link(line: Field, known: dict[str, str]) -> LinkSpec:
    ends, _, text = line.words(SENTENCE).removeprefix("link:").partition(":")
    names = [name.strip() for name in re.split(r" (?:\+|[-–—]+|<-?>) |\+", ends)]
    if len(names) != 2:
        raise line.error("a link is written “one hatred + another: what ties them”.")
    for name in names:
        if fold(name) not in known:
            every = listing(dict.fromkeys(known.values()))
            raise line.error(f"nobody hates {name[:NAME]}. The hatreds are {every}.")
    a, b = (known[fold(name)] for name in names)
    if a == b:
        raise line.error("a link joins two hatreds.")
    return LinkSpec(a, b, grammar.sentence(text.strip() or f"{capital(a)} has to do with {b}."))


def save(world: World, name: str, secrets: bool) -> str:
    """Write the sheets and their web, leaving out any Rat with no Hate or no Love to play on."""
    everybody = world.where(Rat, rival=False)
    rats = [named(name, everybody)] if name else players(world) or everybody[-MOST_PLAYERS:]
    if not (rats := [rat for rat in rats if rat.hate and rat.love]):
        raise Illegal("There is no Rat to save who has both Hate and Love left.")
    held = {id for rat in rats for id in rat.hatreds}
    links = [
        "{} + {}: {}".format(
            *(_strip_separators(world.get(Hatred, end).name) for end in link.ends),
            web.description(world, link).text[:1000],
        )
        for link in world.all(Link)
        if held.issuperset(link.ends)
    ]
    sheets = (_write_sheet(world, rat) for rat in rats)
    return "".join([*sheets, write_card("## Web", {"link": links})])


def _write_sheet(world: World, rat: Rat) -> str:
    def fact(subject: str, aspect: str) -> str:
        found = (one.text for one in facts(world, subject) if one.aspect == aspect)
        return next(found, "")[: SENTENCE - 1].replace("=>", "=")

    def reason(hatred: Hatred) -> str:
        """The reason as the Rat remembers it, whatever a Change has done since."""
        own = world.find(Fact, rat.reasons.get(hatred.id, ""))
        return (own.text if own else hatred.reason)[: SENTENCE - 1].replace("=>", "=")

    hates = [
        f"{_strip_separators(one.name)} ({one.kind}): {' => '.join(filter(None, told))}"
        for one in hatreds_of(world, rat)
        for told in [(reason(one), fact(one.id, "standing"))]
    ]
    pools, starting = (
        ", ".join(f"{p} {n}" for p, n in one.items()) for one in (rat.pools, rat.starting)
    )
    fields = {
        "short": rat.short,
        "age": max(10, min(10_000, world.one(Setting).year - rat.born)),
        "profession": rat.trade[:200],
        "skills": ", ".join(rat.skills),
        "love": f"{rat.loves[:190]} ({rat.love_kind})",
        "bond": fact(rat.id, "love"),
        "pools": pools,
        "starting pools": starting,
        "wrath": rat.wrath,
        "first time": "over" if rat.changed else "to come",
        "hates": hates,
        "let go": [world.get(Hatred, id).name for id in rat.released],
    }
    return write_card(f"## {rat.name}", fields)


def _strip_separators(name: str) -> str:
    """Remove the characters that separate the parts of a line in the file."""
    return " ".join(re.sub(r"[:+]| [-–—]+ ", " ", name).split())[:190]
