"""Between moves: the shenk, game sessions, and going on without a Rat."""

from contextlib import suppress

from shenk import PLAYER, Illegal, Spotlight, Table, World, is_absent, named, next_focus
from shenk_rats.rules import citations
from shenk_rats.rules.scenes import NEAR_THE_END, frame
from shenk_rats.solo.rivals import cut_away, replace_rivals
from shenk_rats.state import (
    Ledger,
    Options,
    Rat,
    Situation,
    actor,
    at_the_table,
    is_authored,
    living,
    players,
)

SCENES_A_SESSION = 5
CUT_AWAY_EVERY, AT_THE_LATEST = 4, 7  # scenes; the second if the player says where they go


def shenk(table: Table, text: str) -> None:
    """End the scene and frame the next. `text` is a player's name, or where the acting Rat goes."""
    _offer_session(table, hurried=bool(text) and not _find_player(table, text))
    replace_rivals(table)
    if chosen := _find_player(table, text):
        frame(table, chosen)
        return
    rivals = [rat.id for rat in living(table) if rat.rival]
    ids = [rat.id for rat in players(table)]
    if ids and is_authored(table) and all(rat.hate <= NEAR_THE_END for rat in players(table)):
        rivals = []  # the ending is the players'
    if text and table.one(Situation).rat in ids:
        ids = [table.one(Situation).rat]
    rat = table.get(Rat, next_focus(table, ids, rivals, AT_THE_LATEST if text else CUT_AWAY_EVERY))
    if rat.rival:
        if text:
            table.say("aside", "Before you get there, another Rat makes a move.")
        cut_away(table, rat)
        if text and not table.get(Rat, table.one(Situation).rat).fate:
            table.then("shenk", text)
        return
    if text:
        table.say("player", f"{rat.short}: {text}")
    frame(table, rat, text)


def hand_over(table: Table, text: str) -> None:
    """Make another player's Rat the one who acts in this scene."""
    scene, rat = table.one(Situation), named_player(table, text)
    scene.others = [scene.rat if id == rat.id else id for id in scene.others]
    scene.rat, scene.obstacle, scene.love_at_stake = rat.id, None, False
    scene.idea = scene.change = ""


def go_on(table: Table) -> None:
    """With the acting Rat out of play, move on. With nobody left to play, end."""
    waiting = table.where(Rat, rival=False, waiting=True)
    if waiting and not living(table):  # nobody is left whose Change could help
        table.then("epilogue", waiting[0].id)
    elif not players(table) and not waiting:
        table.end(max(table.where(Rat, rival=False), key=lambda rat: rat.left).fate)
    elif actor(table).fate:
        table.then("shenk")
    elif is_absent(table, actor(table).id):
        for rat in [one for one in at_the_table(table) if not one.rival][:1]:
            hand_over(table, rat.name)


def named_player(world: World, text: str) -> Rat:
    return named(text, [rat for rat in at_the_table(world) if not rat.rival])


def _find_player(world: World, text: str) -> Rat | None:
    with suppress(Illegal):
        return named_player(world, text) if text else None
    return None


def _offer_session(table: Table, *, hurried: bool) -> None:
    """Offer a new game session when one is due. A `hurried` player recovers without being asked."""
    options, ledger, scene = table.one(Options), table.one(Ledger), table.one(Spotlight).scene
    if not (options.solo and options.recovery) or scene - ledger.session_offered < SCENES_A_SESSION:
        return
    ledger.session_offered = scene
    low = [
        (rat, pool, half)
        for rat in living(table)
        for pool in ("ability", "profession")
        if rat.pools[pool] < (half := (rat.starting[pool] + 1) // 2)
    ]
    rows = [[rat.short, pool.title(), f"{rat.pools[pool]} → {half}"] for rat, pool, half in low]
    prompt = "A good place to pause. Begin a new game session, and recover?"
    # With nothing to recover there is nothing to decide, and the session simply turns.
    wanted = any(not rat.rival for rat, _, _ in low)
    if wanted and not hurried and not table.confirm("session", prompt, seat=PLAYER):
        return
    ledger.session += 1
    for rat, pool, half in low:
        rat.pools[pool] = half
    if hurried and not wanted:
        return
    pause = "" if wanted else " This is a good place to pause; everything is saved."
    table.say(
        "session", f"Game session {ledger.session} begins.{pause}", rows, rules=[citations.SESSIONS]
    )
