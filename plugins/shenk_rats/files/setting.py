"""Load and save a setting. docs/rats-tables.md has the format."""

import re
from collections.abc import Iterator, Mapping, Sequence

from shenk import Card, Field, Illegal, Person, Place, Premise, World, fold, listing, write_card
from shenk_rats.content import PLACE_TYPES, SETTINGS, WORDS
from shenk_rats.names import given_name, guess_kind, love_kind
from shenk_rats.rules.answers import MAX_YEAR
from shenk_rats.state import FACT, KINDS, NAME, Hatred, Options, Rat, Setting, SettingTable

COLUMNS = {
    "name": ("name", "short"),
    "profession": ("text", "skills"),
    "love": ("text", "kind"),
    "hatred": ("name", "short", "kind", "reason", "standing", "hold", "undo", "undone"),
    "place": ("name", "text"),
    **{f"place/{where}": ("name", "text") for where in PLACE_TYPES},
    **dict.fromkeys(WORDS, ("text",)),
}
"""The columns of each table. A plain list fills the first column."""
SKILLS = ("talk", "paper", "hands", "nerve")
_YEAR = r"(-?\d{1,9})(?: ?(BCE?|B\.C\.))?"


def load(world: World, cards: Sequence[Card]) -> str:
    head, *rest = cards
    if _table_named(head):
        raise head.title.error("a setting starts with its name and year: # The Wild West, 1881")
    fields = head.fields(("about", "year", "era", "like"))
    dated = re.fullmatch(rf"(.+?),? ({_YEAR})", head.title.words(FACT))
    setting = world.one(Setting)
    setting.name, setting.from_file = dated[1] if dated else head.title.text or "A setting", True
    setting.year = _parse_year(fields.get("year", dated[2]) if dated else fields["year"])
    setting.era = fields.get("era").words(60)
    setting.about = fields.get("about", fields.get("").text).words(4000)
    setting.tables = fields.get("like", "own").one_of(SETTINGS)
    world.one(Options).setting = setting.tables  # type: ignore[assignment]
    for card in rest:
        if not (name := _table_named(card)):
            raise card.title.error(f"a setting's tables are {listing(COLUMNS)}.")
        if not (rows := [_parse_row(name, cells) for cells in _filled_rows(card)]):
            raise card.title.error(f"{name} has no rows. Give a list, or a table.")
        table = world.find(SettingTable, name) or world.add(SettingTable(id=name))
        table.rows += rows
    return f"{setting.name}, {setting.date()}"


def _parse_year(field: Field) -> int:
    written = re.fullmatch(rf"(?i){_YEAR}", field.text)
    year = field.with_text(written[1] if written else field.text).number(
        -MAX_YEAR // 2, MAX_YEAR // 2
    )
    return -year if written and written[2] else year


def _table_named(card: Card) -> str:
    """The table that a heading names. It may be plural, or prefixed as in `western/name`."""
    title = fold(card.title.text)
    forms = (form for one in (title, title.partition("/")[2]) for form in (one, one[:-1]))
    return next((form for form in forms if form in COLUMNS), "")


def _filled_rows(card: Card) -> Iterator[dict[str, Field]]:
    """A card's rows without empty cells. Bare lines count only if there is no list or table."""
    for row in card.rows or ({"": line.with_text(line.text)} for line in card.lines):
        if filled := {column: cell for column, cell in row.items() if cell.text}:
            yield filled


def _parse_row(table: str, cells: Mapping[str, Field]) -> dict[str, str]:
    first, *others = columns = COLUMNS[table]
    cells = {column or first: cell for column, cell in cells.items()}
    for column, cell in cells.items():
        if column not in columns or first not in cells:
            raise cell.error(
                f"a row of {table} has {first}, and may have {listing(others) or 'no more'}."
            )
        for slot in re.findall(r"\{[^{}]*\}", cell.text):
            if not (slot == "{rat}" and table == "hatred" and column in others[2:]):
                raise cell.error(f"nothing fills {slot[:40]}. Only a hatred's facts take {{rat}}.")
    is_short = {"short", first} if table != "home" else set()
    row = {key: cell.words(NAME if key in is_short else FACT) for key, cell in cells.items()}
    if table in ("official", "paper", "vehicle", "profession"):  # the sentence has the article
        row["text"] = re.sub(r"(?i)^(an?|the) ", "", row["text"])
    if table == "name":
        return {"short": given_name(row["name"])} | row
    if table.startswith("place"):
        return {"text": f"You are at {row['name']}."} | row
    if table == "profession":
        skills = re.split(r"[\s,]+", row.get("skills", ""))
        row["skills"] = " ".join(cells["skills"].with_text(s).one_of(SKILLS) for s in skills if s)
    elif table == "love":
        row["kind"] = (
            cells["kind"].one_of(("person", "thing")) if "kind" in row else love_kind(row["text"])
        )
    elif table == "hatred":
        row["kind"] = cells["kind"].one_of(KINDS) if "kind" in row else guess_kind(row["name"])
        if ("undo" in row) != ("undone" in row):
            raise cells["name"].error("give both undo and undone, or neither.")
    return row


def save(world: World, name: str, secrets: bool) -> str:
    """Write the setting, with the people, places and hatreds that it has gained in play."""
    setting = world.one(Setting)
    if not setting.name:
        raise Illegal("This campaign has no setting yet.")
    tables = {one.id: list(one.rows) for one in world.all(SettingTable)}
    gained = {
        "name": [
            {"name": one.name, "short": one.short} for one in world.where(Person, secret=False)
        ],
        "place": [{"name": one.name, "text": one.about} for one in world.all(Place)],
        "hatred": [_hatred_row(world, one) for one in world.all(Hatred)],
    }
    for table, rows in gained.items():
        known = {row["name"] for row in tables.setdefault(table, [])}
        tables[table] += (
            row for row in rows if row["name"] not in known and len(row["name"]) <= NAME
        )
    about = " ".join((Premise.of(world).text or setting.about).split())[:3900]
    fields = {"about": about, "year": str(setting.year), "era": setting.era, "like": setting.tables}
    parts = [write_card(f"# {setting.name}", fields)]
    for table, rows in ((table, rows) for table, rows in tables.items() if rows):
        columns = COLUMNS[table]
        grid = [
            columns,
            ["---"] * len(columns),
            *([_escape_cell(row.get(c, "")) for c in columns] for row in rows),
        ]
        parts.append(f"## {table}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in grid) + "\n")
    return "".join(parts)


def _hatred_row(world: World, hatred: Hatred) -> dict[str, str]:
    rat = world.get(Rat, hatred.rat)
    names = "|".join(map(re.escape, (rat.name, rat.short)))
    reason = re.sub(rf"(?<!\w)({names})(?!\w)", "{rat}", hatred.reason)
    short = hatred.short[:NAME]
    return {"name": hatred.name, "short": short, "kind": hatred.kind, "reason": reason}


def _escape_cell(text: str) -> str:
    text = re.sub(r"\{(?!rat\})|(?<!\{rat)\}", "", " ".join(text.split())[:FACT])
    return text.replace("|", r"\|")
