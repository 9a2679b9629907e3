"""Between moves: whose turn it is, what Enter does, and the shenk."""

from shenk import PLAYER, Spotlight, Step, Table, Turn, World, named, next_focus
from shenk_rats import creation, rules
from shenk_rats.acting import suggested_action
from shenk_rats.cutaways import cut_away
from shenk_rats.framing import frame
from shenk_rats.state import Ledger, Options, Rat, Situation, actor, living, players, price

SCENES_A_SESSION = 5


def turn(table: Table) -> Turn:
    scene, rat = table.one(Situation), actor(table)
    if scene.obstacle and not scene.outcome:
        step, why = Step(text=suggested_action(table, scene.obstacle)), ""
    elif not rat.changed:
        step, why = Step("change"), "go back and change the past (free, the first time)"
    elif rat.wrath >= price(table, rat) and scene.outcome != "changed":
        step, why = Step("change"), f"make a Change, for {price(table, rat)} Wrath"
    else:
        step, why = Step("shenk"), "shenk, on to the next scene"
    return Turn("turn", f"What do you do, {rat.short}?", step, why, seat=rat.id)


def shenk(table: Table, text: str) -> None:
    _offer_session(table)
    creation.replace_rivals(table)
    rivals = [rat.id for rat in living(table) if rat.rival]
    ids = [rat.id for rat in players(table)]
    rat = named_player(table, text) if text else table.get(Rat, next_focus(table, ids, rivals))
    (cut_away if rat.rival else frame)(table, rat)


def check_shenk(world: World, text: str) -> None:
    if text:
        named_player(world, text)


def hand_over(table: Table, text: str) -> None:
    """Another player's Rat acts in this scene."""
    scene, rat = table.one(Situation), named_player(table, text)
    scene.others = [scene.rat if id == rat.id else id for id in scene.others]
    scene.rat, scene.obstacle, scene.love_at_stake = rat.id, None, False


def go_on(table: Table) -> None:
    """With the acting Rat out of play, move on. With nobody left to play, end."""
    waiting = table.where(Rat, rival=False, waiting=True)
    if waiting and not living(table):  # nobody is left whose Change could help
        table.then("epilogue", waiting[0].id)
    elif not players(table) and not waiting:
        table.end(max(table.where(Rat, rival=False), key=lambda rat: rat.left).fate)
    elif actor(table).fate:
        table.then("shenk")


def named_player(world: World, text: str) -> Rat:
    return named(text, players(world))


def _offer_session(table: Table) -> None:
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
    if wanted and not table.confirm("session", prompt, seat=PLAYER):
        return
    ledger.session += 1
    for rat, pool, half in low:
        rat.pools[pool] = half
    pause = "" if wanted else " This is a good place to pause; everything is saved."
    table.say(
        "session", f"Game session {ledger.session} begins.{pause}", rows, rules=[rules.SESSIONS]
    )
