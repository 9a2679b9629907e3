"""Rolling Hate, and paying for it: Love lost, letting go, and Change Points."""

from shenk import (
    GM,
    Choice,
    Fact,
    Illegal,
    Picks,
    Present,
    Roll,
    Spread,
    Table,
    Text,
    World,
    capital,
    fold,
    listing,
    plural,
)
from shenk_rats.rules import citations, descriptors, dice
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.rules.speaking import RowRequest, ask_narration
from shenk_rats.state import NAME, POOLS, Hatred, Rat, Situation, actor

LET_GO = "let go"


def roll_hate(table: Table, rat: Rat, count: int) -> Roll:
    """Roll; let go or lose Love; spend Change Points. Love 0 is only tested when all is done."""
    roll = dice.roll(table, f"{rat.id}-hate", "hate", count, rat.id, f"{rat.short}'s Hate")
    loss, points = roll["lose"], roll["gain"]
    effects = [f"Love −{loss}"] if loss else []
    if points:
        effects.append(plural(points, "Change Point"))
    table.say(
        "roll",
        rows=[dice.roll_row(f"{rat.short}'s Hate", " · ".join(effects), roll)],
        rules=[citations.HATE_DICE],
    )
    if loss and not rat.rival:
        table.teach(citations.LETTING_GO)
    before = {"hate": rat.hate, **rat.pools}
    choice = _ask_price(table, rat, loss, points)
    if choice == LET_GO:
        _release(rat, chosen := [_ask_which_hatred(table, rat, rat.hatreds)])
        narrate_letting_go(table, rat, chosen)
        choice = _ask_price(table, rat, 0, points)
    else:
        rat.pools["love"] = max(0, rat.love - loss)
    if choice == "split":
        _split_change_points(table, rat, points)
    elif choice in POOLS:
        rat.pools[choice] += points
    after = {"hate": rat.hate, **rat.pools}
    moved = [f"{t.title()} {before[t]} → {after[t]}" for t in before if before[t] != after[t]]
    if moved:
        why = f"Love loss rolled: {loss}. Change Points: {points}. Letting go comes before points."
        table.say(
            "result", f"{rat.short}: {', '.join(moved)}.", why=[why, str(citations.CHANGE_POINTS)]
        )
    return roll


def _ask_price(table: Table, rat: Rat, loss: int, points: int) -> str:
    """Ask about the Love loss and the Change Points at once. Suggest letting go only to survive."""
    left = max(0, rat.love - loss)

    def outcome(love: int) -> str:
        return f"Love {rat.love} → {love}" + (f", the end of {rat.short}" if not love else "")

    lead = "Take the loss, put" if loss else "put"
    lead += " the points" if points > 1 else " the point"
    options = {"loss": f"Take the loss ({outcome(left)})"}
    if points:
        options = {"love": f"{lead} into Love ({outcome(left + points)})"}
        for pool in ("ability", "profession"):
            effects = [f"{rat.pools[pool]} → {rat.pools[pool] + points}"]
            if loss:
                effects.append(outcome(left))
            options[pool] = f"{lead} into {pool.title()} ({'; '.join(effects)})"
        options["split"] = (
            f"{lead} where you choose, and rename your Love or Profession if it rises"
        )
    if loss:
        last = ": the final contest" if rat.hate == 1 else ""
        kept = f"Love stays {rat.love}, Hate {rat.hate} → {rat.hate - 1}{last}"
        first, *rest = options.items()
        options = dict([first, (LET_GO, f"Let go of a hatred ({kept})"), *rest])
    options = {key: capital(label) for key, label in options.items()}
    if loss:
        draft = next(iter(options)) if left + points else LET_GO
    elif points and rat.love >= rat.hate - 1:  # more Love would only raise the next price
        draft = min(("ability", "profession"), key=rat.pools.__getitem__)
    else:
        draft = next(iter(options))
    prompt = f"What does it cost, {rat.short}?" if loss else f"What grows, {rat.short}?"
    return table.ask(Choice("price", prompt, draft, options, seat=rat.seat))


def eliminate(table: Table, text: str) -> None:
    """Give up a beaten hatred. `text` is its name, or else how the player makes peace with it."""
    rat, said = actor(table), "" if _hatred_named(table, text) else text
    chosen = _ask_which_hatred(table, rat, eliminable(table, text))
    if said:
        table.say("player", f"{rat.short}: {said}")
    narrate_letting_go(table, rat, [chosen], said)
    give_up(table, [chosen])


def give_up(table: Table, ids: list[str]) -> None:
    """Take hatreds off the acting Rat's sheet, outside a Change."""
    rat = actor(table)
    _release(rat, ids)
    text = f"{rat.short}: Hate {rat.hate + len(ids)} → {rat.hate}."
    table.say("result", text, why=[str(citations.ELIMINATING)])


def given_up_in(table: Table, said: str) -> list[str]:
    """Ask the GM which hatreds, if any, the player gives up in these words."""
    brief = f"Which hatreds, if any, does the player give up for good in these words? {said}"
    held = {hatred.id: hatred.name for hatred in hatreds_of(table, actor(table))}
    return table.ask(Picks("forgives", brief, [], held, seat=GM, brief=brief, improvise=True))


def eliminable(world: World, text: str) -> list[str]:
    """The hatreds that the text may mean, among those that can be given up."""
    named = _hatred_named(world, text)
    if not (ids := [one.id for one in beaten_hatreds(world) if named in (None, one)]):
        which = capital(named.name) if named else "A hatred"
        raise Illegal(f"{which} must first be destroyed by a paid Change, or beaten in a contest.")
    return ids


def _hatred_named(world: World, text: str) -> Hatred | None:
    held = hatreds_of(world, actor(world))
    return next((one for one in held if fold(text) in map(fold, (one.name, *one.aliases))), None)


def beaten_hatreds(world: World) -> list[Hatred]:
    """The acting Rat's hatreds that are beaten or destroyed, and so may be given up."""
    held = hatreds_of(world, actor(world))
    return [one for one in held if actor(world).id in one.beaten_by or _destroyed(world, one)]


def _destroyed(world: World, hatred: Hatred) -> bool:
    """Whether a claim destroyed a hatred. A First Time does not count: it changes no rating."""

    def was_first_time(number: int) -> bool:
        change = world.find(Present, str(number))
        if not change or world.get(Rat, change.by).rival:
            return False
        return change is world.where(Present, by=change.by)[0]

    ends = world.where(Fact, subject=hatred.id, aspect="end", nailed=True, until=None)
    return any(not was_first_time(end.since) for end in ends)


def _ask_which_hatred(table: Table, rat: Rat, ids: list[str]) -> str:
    names = {id: table.get(Hatred, id).name for id in ids}
    draft = next((id for id in table.one(Situation).hatreds if id in names), ids[-1])
    return table.ask(Choice("let-go", "Let go of which?", draft, names, seat=rat.seat))


def _release(rat: Rat, ids: list[str]) -> None:
    rat.hatreds = [id for id in rat.hatreds if id not in ids]
    rat.released += ids


def narrate_letting_go(
    table: Table, rat: Rat, ids: list[str], said: str = "", extra_brief: str = ""
) -> None:
    """Ask how the player lets go, unless already `said`, and have the GM narrate the answer."""
    names = listing(table.get(Hatred, id).name for id in ids)
    if rat.rival:
        table.say("result", f"{rat.short} lets go of {names}.")
        return
    prompt = "How do you make peace with it?"
    said = said or ask_narration(table, rat, "narration", prompt, RowRequest("let-go", rat, names))
    theirs = "Do not repeat what the player said." if said else ""
    brief = f"{peace_brief(table, rat, ids)} {theirs} {extra_brief}"
    table.narrate("peace", "", brief, improvise=True)


def peace_brief(world: World, rat: Rat, ids: list[str]) -> str:
    hatreds = [world.get(Hatred, id) for id in ids]
    return (
        f"{rat.short} lets go of hating {listing(one.name for one in hatreds)}, for good. It began "
        f"so: {' '.join(one.reason for one in hatreds)}\nThis is a big moment. Show what is "
        "different for it, in the people there and in one small thing."
    )


def _split_change_points(table: Table, rat: Rat, points: int) -> None:
    prompt = f"Spend {plural(points, 'Change Point')} on Love, Ability or Profession."
    pools = dict.fromkeys(("love", "ability", "profession"), points)
    spent = table.ask(
        Spread("points", prompt, {"love": points}, pools, points, points, seat=rat.seat)
    )
    for pool, gain in spent.items():
        rat.pools[pool] += gain
        if pool != "ability":
            now = descriptors.name_of(rat, pool)
            name = table.ask(
                Text("rename", f"Your {pool.title()} is now:", now, 2 * NAME, seat=rat.seat)
            )
            descriptors.rename(table, rat, pool, name)
