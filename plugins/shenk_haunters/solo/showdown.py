"""Accusing somebody, facing the foe, and what is done with them."""

from shenk import DRAFT, GM, Choice, Illegal, Person, Picks, Table, Text, World, named
from shenk_haunters.rules import arcs, citations, tags, urge
from shenk_haunters.rules.telling import Cue, speak, tell
from shenk_haunters.solo import cases, clues, scenes, threads
from shenk_haunters.solo.cases import SHOWDOWN
from shenk_haunters.solo.scenes import Purpose
from shenk_haunters.state import Case, Haunter, Plot, Scene, Script, Tag, actor, current_case

MOST_LOOSE_ENDS = 10
WRONG_ACCUSATION = 3
"""What a wrong accusation adds to the threat."""


def check_accuse(world: World, text: str) -> tuple[Case, Person]:
    urge.check_not_in_urge_scene(world)
    if urge.overcome(world, actor(world)):
        raise citations.URGE.under(world).forbids("The Urge must have its scene first.")
    if not (case := current_case(world)):
        raise Illegal("There is no case, so there is nobody to accuse.")
    if (scene := world.one(Scene)).kind == SHOWDOWN and scene.open:
        raise Illegal("You are facing the foe already.")
    person = named(text, cases.suspects(world, case))
    if person.id in case.cleared:
        raise citations.ACCUSING.forbids(f"{person.short} has been cleared.")
    return case, person


def accuse(table: Table, text: str) -> None:
    haunter, (case, person) = actor(table), check_accuse(table, text)
    words = table.one(Script).said or f"I accuse {person.name}."
    speak(table, haunter, words)
    if person is cases.foe(table, case):
        if case.has_cards or case.from_file:  # or else the author's scene will show it
            table.say("result", "You are right.")
        cases.reveal(table, case, "who", aloud=case.has_cards)
        begin(table, case, haunter, words, "They have accused the culprit, and are right.")
        return
    case.cleared.append(person.id)
    table.say("result", f"You are wrong: it is not {person.short}.", rules=[citations.ACCUSING])
    own = {
        n: clue.text for n, clue in cases.unfound(table, case).items() if clue.suspect == person.id
    }
    admitted = "".join(f" What they were hiding comes out: {text}" for text in own.values())
    tell(table, "accusation", f"{person.short} is innocent, and will not forget this.{admitted}")
    for number, secret in own.items():
        clues.note(table, case, number, f"{person.short}: {secret}")
    grudge = f"{person.name} has not forgiven {haunter.short} for a false accusation."
    threads.leave(table, "grudge", person, grudge, haunter.id)
    threat = table.get(Tag, tags.THREAT)
    cases.advance(table, tags.THREAT, min(WRONG_ACCUSATION, threat.limit - threat.strength - 1))


def begin(table: Table, case: Case, focus: Haunter, words: str, how: str) -> None:
    """Open the showdown, with Tags for what the characters have and have not learned."""
    if clues.towards(table, case, "why") >= clues.ENOUGH:
        cases.reveal(table, case, "why", aloud=False)  # the foe is about to say it
    plot, goal = table.get(Plot, case.id), table.get(Tag, tags.GOAL)
    known = cases.known(table, case)
    case.faced, foe = True, cases.foe(table, case)
    if "where" not in known and case.key:
        tell(table, "search", Cue("stumble", "", focus, {"culprit": cases.culprit(table, case)}))
    is_proved = "who" in known or bool(case.key and tags.full(goal))
    forewarned = is_proved or _guess_culprit(table, case, focus)
    cases.reveal(table, case, "who", aloud=case.has_cards)
    if case.has_cards:  # its showdown is at a fixed place
        cases.reveal(table, case, "where")
    for truth in ("why", "weakness") if case.dealt else ():
        if clues.towards(table, case, truth):  # the clue makes sense now that the culprit is known
            cases.reveal(table, case, truth)
            known = cases.known(table, case)
    brief = (
        f"Open the showdown with {foe.name}. {how} If the foe is here, it is here. The foe stops "
        "pretending, has their reasons, and is dangerous, with something dear to the player in "
        "reach. They or their power are the obstacle. Bring back something that the player has "
        "done, made or promised, and leave how to win to them."
    )
    purpose = Purpose(SHOWDOWN, focus, words=words)
    spec = scenes.ask(table, purpose, "" if cases.has_scene(table, case, SHOWDOWN) else brief)
    spec.obstacle, spec.harm = spec.obstacle or foe.short, spec.harm or plot.strike
    spec.threshold = (spec.by_person and spec.threshold) or plot.threshold
    scenes.cut_to(table, purpose, spec.place).wavering = "why" in known
    lacking, more, reasons = min(MOST_LOOSE_ENDS, goal.limit - goal.strength), [], []
    if lacking:
        more.append((tags.hindrance(table, tags.SCENE, "Loose Ends"), lacking))
        reasons.append("Loose Ends is what the goal lacks.")
    if "weakness" in known:
        more.append(cases.edge(table, case))
        reasons.append(f"{plot.edge} is the weakness.")
    if "why" in known:
        reasons.append("Knowing why, you make the foe waver: their die is Stepped Down.")
    scenes.stage(table, spec, *more, headway=case.headway)
    case.headway = 0
    if reasons and spec.card:
        table.say("aside", " ".join(reasons))
    elif reasons:
        table.say("why", why=reasons)
    if not forewarned:
        cases.strike(table, focus, spec.harm, plot.threshold, "Taken by surprise.")


def _guess_culprit(table: Table, case: Case, haunter: Haunter) -> bool:
    people = (one for one in cases.suspects(table, case) if one.id not in case.cleared)
    suspects = {person.id: f"{person.name}, {cases.role(case, person)}" for person in people}
    prompt = "You are going in without proof. Whom do you expect to find?"
    guess = table.ask(Choice("suspect", prompt, DRAFT, suspects, seat=haunter.id))
    right = guess == cases.foe(table, case).id
    verdict = "You are right." if right else "You are wrong, and the foe will strike first."
    table.say("result", f"You expect {table.get(Person, guess).short}. {verdict}")
    return right


def finish(table: Table, case: Case) -> None:
    """End the case once the foe is Taken Out. A written case's card has both endings."""
    card, haunter, plot = table.one(Script).card, actor(table), table.get(Plot, case.id)
    words, _, spared = card.get("mercy", "I show mercy.").partition(" => ")
    options, choice = {"mercy": words, "end": "I finish it."}, ""
    if "why" in cases.known(table, case):
        prompt = "It is over, and you know why it began. What now?"
        routine = "won" not in card  # since they are about to be asked in their own words
        question = Choice("mercy", prompt, "mercy", options, seat=haunter.id, routine=routine)
        choice = table.ask(question)
    if "won" in card:
        speak(table, haunter, options.get(choice, ""))
        tell(table, "ending", spared if spared and choice == "mercy" else card["won"])
    else:
        prompt = "It is over. How does it end?"
        words = table.ask(Text("last_word", prompt, options[choice or "mercy"], seat=haunter.id))
        speak(table, haunter, words)
        brief = (
            "End the case in up to twenty sentences. Carry out the player's line, and close on "
            "their own people. Explain nothing that they know already, and lean on nothing that "
            f"they have not been told. For your own use, this is what really happened: {plot.story}"
        )
        tell(table, "ending", Cue(brief=brief), plot.saved)
    cases.end(table, case, won=True)
    if "won" not in card:
        brief = "The case has just ended. Pick whatever of their Arc its ending has played, if any."
        prompt, options = "GM, what of the Arc did that play?", arcs.claimable(table, haunter)
        played = Picks("played", prompt, [], options, seat=GM, brief=brief, improvise=True)
        arcs.earn(table, haunter, table.ask(played), unasked=True)
