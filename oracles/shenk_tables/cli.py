"""`shenk table`: show, check, roll on and keep a file of tables."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import click

from shenk import World, clean, config_folder, opened, plural
from shenk_tables import adding, additions, checking, formats, references
from shenk_tables.drawing import Draw
from shenk_tables.finding import TableFinder
from shenk_tables.library import GENERAL
from shenk_tables.random_tables import Problem, RandomTable
from shenk_tables.rolling import result

MOST_PROBLEMS_SHOWN = 50  # --json lists them all

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
game_option = click.option("--game", metavar="GAME", help="For this game alone.")
table_option = click.option("--table", "which", default="", help="One table, by name or number.")
campaign_option = click.option(
    "--campaign", type=click.Path(path_type=Path), metavar="FILE", help="For this campaign alone."
)


@contextmanager
def _open_finder(game: str | None, campaign: Path | None) -> Iterator[TableFinder]:
    if not campaign:
        yield TableFinder(game, World({}))
        return
    with opened(campaign) as (played, world):
        yield TableFinder(played.name, world)


@click.group()
def table() -> None:
    """Random tables, yours and the built-in ones.

    FILE is plain text, Markdown, CSV, TSV, Perchance lists, or Datasworn or Foundry JSON.
    The name of a table that is built in or has been added will do as well.
    """


@table.command()
@click.argument("file")
@table_option
@game_option
@campaign_option
@json_option
def show(file: str, which: str, game: str | None, campaign: Path | None, as_json: bool) -> None:
    """Show how FILE is read."""
    with _open_finder(game, campaign) as finder:
        problems = finder.problems(table_file := finder.find(file))
    tables = [adding.choose_table(table_file, which)] if which else table_file.tables
    if as_json:
        _print_json(tables, [(table_file.name, one) for one in problems])
        return
    _say("\n\n".join(map(_format_table, tables)))
    _print_problems([(table_file.name, one) for one in problems], err=True)


@table.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@game_option
@json_option
def check(files: Sequence[str], game: str | None, as_json: bool) -> None:
    """Find gaps, overlaps, dead references and loops. With no FILE, in the built-in tables."""
    finder = TableFinder(game, World({}))
    built_in = [*GENERAL, *(path for one in finder.libraries.values() for path in one.paths)]
    parsed = [finder.find(name) for name in files] or list(map(formats.read, built_in))
    tables = [table for file in parsed for table in file.tables]
    problems = [(file.name, one) for file in parsed for one in finder.problems(file)]
    if as_json:
        _print_json(tables, problems)
    else:
        _print_problems(problems, err=False)
        rows = plural(sum(len(table.rows) for table in tables), "row")
        found = plural(len(problems), "problem") if problems else "nothing wrong"
        _say(f"{plural(len(tables), 'table')}, {rows}: {found}.")
    sys.exit(bool(problems))


@table.command()
@click.argument("file")
@click.argument("name", default="")
@table_option
@click.option("-n", "count", type=click.IntRange(1, 100_000), default=1, help="How many times.")
@click.option("--seed", type=int, metavar="N", help="The same seed, the same result.")
@game_option
@campaign_option
@json_option
def roll(
    file: str,
    name: str,
    which: str,
    count: int,
    seed: int | None,
    game: str | None,
    campaign: Path | None,
    as_json: bool,
) -> None:
    """Roll on FILE's table of that NAME, or on its first."""
    with _open_finder(game, campaign) as finder:
        table_file = finder.find(file)
    chosen = adding.choose_table(table_file, name or which or "1")
    if len(table_file.tables) > 1 and not (name or which):
        _say(
            f"Rolling on {chosen.name}, the first of {len(table_file.tables)}. Name any other.",
            err=True,
        )
    decks, random, drawn = finder.decks(table_file.name), Random(seed), World({})
    siblings, rolls = references.index(table_file.tables), []
    if own := None if os.path.lexists(file) else decks.own(chosen.name):
        siblings = {**own[1], **siblings}
    scope = next(
        (n.partition("/")[0] for n in (chosen.name, *decks.library.names) if n.endswith("/name")),
        "",
    )
    for _ in range(count):
        draw = Draw(decks, drawn, random, {}, scope)
        is_built_in = not os.path.lexists(file) and table_file.name in decks.library
        cells = draw.row(table_file.name) if is_built_in else draw.on(chosen, siblings)
        assert cells
        rolls.append({"text": result(cells), "columns": cells, "trail": draw.trail})
        if not as_json:
            _say(_format_roll(cells, draw.trail))
    if as_json:
        click.echo(json.dumps({"table": chosen.name, "rolls": rolls}))


@table.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--to", default="", metavar="NAME", help="The built-in table that it extends.")
@click.option("--replace", is_flag=True, help="Use its rows alone, in place of the built-in ones.")
@table_option
@game_option
@campaign_option
@json_option
def add(
    file: Path,
    to: str,
    replace: bool,
    which: str,
    game: str | None,
    campaign: Path | None,
    as_json: bool,
) -> None:
    """Keep a copy of FILE, for every campaign or for one.

    A table that has a built-in table's name, or is added --to one, feeds the oracles and the GM.
    """
    with _open_finder(game, campaign) as finder:
        world = finder.world if campaign else None
        if not os.path.lexists(file) and (restored := additions.restore(file.name, world)):
            _say(f"Put back {restored.id}: {adding.describe(restored)}.")
            return
        added, again = finder.prepare(
            file, _additions(finder, campaign), to, which, replaces=replace
        )
        table_file = added.read()
        problems = [(table_file.name, one) for one in finder.problems(table_file)]
        (finder.world.add if campaign else additions.keep)(added)
    if as_json:
        _print_json(table_file.tables, problems, feeds=added.feeds)
        return
    _print_problems(problems, err=True)
    _say(f"Added {added.id} to {campaign or 'every campaign'}: {adding.describe(added)}.")
    if note := adding.usage_notes(added, file, again=again):
        _say(note)


@table.command()
@click.argument("file")
@campaign_option
def remove(file: str, campaign: Path | None) -> None:
    """Take away a FILE that was added. Your own copy is not touched."""
    with _open_finder(None, campaign) as finder:
        added = adding.find_addition(Path(file).name, _additions(finder, campaign))
        additions.remove(added, finder.world if campaign else None)
    _say(f"Removed {added.id} from {campaign or 'every campaign'}. Adding that name undoes it.")


@table.command("list")
@game_option
@campaign_option
@json_option
def list_(game: str | None, campaign: Path | None, as_json: bool) -> None:
    """List the built-in tables, and then the files that you have added."""
    with _open_finder(game, campaign) as finder:
        names = {game or "any game": one.names for game, one in finder.libraries.items()}
    if as_json:
        click.echo(json.dumps({"built_in": names, "added": {a.id: a.feeds for a in finder.added}}))
        return
    for title, own in names.items():
        general = names.get("any game", ()) if title != "any game" else ()
        _say(click.wrap_text(f"{title}: {' '.join(n for n in own if n not in general)}") + "\n")
    _say("\n".join(f"{a.id}: {adding.describe(a)}" for a in finder.added) or "You have added none.")


def _additions(finder: TableFinder, campaign: Path | None) -> list[additions.Addition]:
    return finder.world.all(additions.Addition) if campaign else additions.for_all(config_folder())


def _format_table(table: RandomTable) -> str:
    spans = [checking.span(row.low, row.high) for row in table.rows]
    width, lines = max(map(len, spans)), [f"{table.name} ({table.dice})", table.about]
    for span, row in zip(spans, table.rows, strict=True):
        cells = {column: references.shown(text) for column, text in row.cells.items()}
        lines.append(
            f"{span:>{width + 2}}  "
            + _format_roll(cells, []).replace("\n", "\n" + " " * (width + 2))
        )
    return "\n".join(filter(None, lines))


def _format_roll(cells: dict[str, str], trail: Sequence[str]) -> str:
    text = result(cells)
    more = [f"  {column}: {words}" for column, words in cells.items() if words not in ("", text)]
    more = [line for line in more if line.strip() not in text]
    return "\n".join([f"{text}  ({'; '.join(trail[:8])})" if trail else text, *more])


def _print_problems(problems: Sequence[tuple[str, Problem]], *, err: bool) -> None:
    for file, problem in problems[:MOST_PROBLEMS_SHOWN]:
        _say(problem.told(file), err=err)
    if len(problems) > MOST_PROBLEMS_SHOWN:
        _say(f"And {len(problems) - MOST_PROBLEMS_SHOWN:,} more, which --json lists.", err=err)


def _print_json(
    tables: Sequence[RandomTable], problems: Sequence[tuple[str, Problem]], **more: Any
) -> None:
    def rows(table: RandomTable) -> Iterator[dict[str, Any]]:
        for row in table.rows:
            cells = {column: references.shown(text) for column, text in row.cells.items()}
            yield {"min": row.low, "max": row.high, "text": cells[row.column], "columns": cells}

    shown = [{"name": one.name, "dice": one.dice, "rows": list(rows(one))} for one in tables]
    found = [{"message": one.told(file), "file": file, "line": one.line} for file, one in problems]
    click.echo(json.dumps({"tables": shown, "problems": found, **more}))


def _say(text: str, *, err: bool = False) -> None:
    click.echo(clean(text), err=err)
