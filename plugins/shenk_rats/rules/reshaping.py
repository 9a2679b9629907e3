"""Reshaping the Present: the GM spends Succeeds on whatever was not nailed down."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from shenk import (
    DRAFT,
    GM,
    Authored,
    Decision,
    Fact,
    Form,
    Illegal,
    Number,
    Person,
    Picks,
    Table,
    Text,
    Timeline,
    Verb,
    called,
    fold,
    mentioned,
    set_stage,
)
from shenk_rats import grammar
from shenk_rats.rules import citations, deaths, descriptors
from shenk_rats.rules.answers import Arrival, Ripple
from shenk_rats.rules.claims import Claims, replace_fact
from shenk_rats.rules.dice import gm_roll
from shenk_rats.rules.reach import Reach
from shenk_rats.rules.speaking import lost_love_brief
from shenk_rats.state import FACT, Hatred, Ledger, Options, Rat, Setting, Situation, living

LOVE = "love"
MOST_LISTED, MOST_FOLLOWING = 60, 30
FollowingRipples: Any = Annotated[list[Ripple], Meta(max_length=MOST_FOLLOWING)]


def gm_succeeds(table: Table, hate: int) -> int:
    """The GM rolls twice the Rat's Hate, and may add Challenge Points."""
    pool, dice = table.one(Ledger).challenge, 2 * hate
    paid = min(dice, pool) if table.one(Options).change_dice_from_pool else 0
    prompt = f"GM, you roll {dice}. Add how many from {pool - paid} Challenge Points?"
    draft = min(max(0, 4 - dice), pool - paid)  # so that even a spent Rat's Change has ripples
    extra = table.ask(Number("gm-dice", prompt, draft, 0, pool - paid, seat=GM))
    succeeds, row = gm_roll(table, paid + extra, dice - paid)
    why = f"The GM rolled 2 × Hate {hate}, and {extra} more from Challenge Points."
    table.say("roll", rows=[row], why=[why], rules=[citations.RESHAPING])
    return succeeds


class Reshaping:
    """One Reshaping, narrated to the player's Rat `felt_by`, who had `love` before the Change."""

    def __init__(self, table: Table, claims: Claims, felt_by: Rat, love: int) -> None:
        self.table, self.claims, self.felt_by, self._love_before = table, claims, felt_by, love
        self.rat, self.intent = claims.traveller, claims.intent
        struck = [fact.subject for fact in claims.made if table.find(Hatred, fact.subject)]
        self.reach = Reach(table, [self.intent.hatred, *struck], felt_by)
        self.loose: dict[str, Fact] = {}
        self.picks: list[str] = []
        self.drafted: list[str] = []  # the tables' own picks
        self.succeeds = 0
        self._captions: dict[str, str] = {}  # by the new fact's id
        self._explanations: dict[str, str] = {}  # by the new fact's id
        self._erased: list[str] = []

    def play(self, succeeds: int) -> None:
        table, self.succeeds = self.table, succeeds
        deaths.offer_reversals(table, self.rat)
        self.loose = {fact.id: fact for fact in self.reach.loose() if not self._is_nailed(fact)}
        options = {id: self._labelled(fact) for id, fact in self.loose.items()}
        if self._love_is_loose:
            options[LOVE] = f"{self.rat.short}'s Love itself"
        # The tables and a person pick the facts and then word them. A model does both at once.
        prompt = f"GM, change up to {succeeds} of these. The rest add new facts, or go unspent."
        picking = Picks("ripples", prompt, DRAFT, options, 0, succeeds, seat=GM, context=self)
        self.picks = table.ask(picking)
        answers = table.ask(self._form())
        arrival: Arrival = answers["arrival"]
        self._erase_doubted(arrival.doubted)
        for ripple in (*answers["follows"], *answers["ripples"]):
            self._apply_ripple(self._ask_explanation(ripple))
        self._rename_descriptors(answers, arrival)
        table.say("reshape", "The present reshapes")
        folded = self._show_changes(fold=bool(arrival.situation))
        self._narrate_arrival(arrival, answers["ripples"])
        if folded:
            table.say("aside", "/why lists what has changed, and how.", why=folded)

    def may_change_profession(self) -> list[Rat]:
        """The Rats whose Profession the GM may change."""
        if self.claims.is_first_time:
            return []
        kept = self.rat if "profession" in self.claims.nailed else None
        return [rat for rat in living(self.table) if rat is not kept]

    @property
    def kept_drafted_picks(self) -> bool:
        """Whether to draft extra changes, which is only if the GM kept the tables' picks."""
        return set(self.picks) == set(self.drafted)

    @property
    def _love_is_loose(self) -> bool:
        return LOVE not in self.claims.nailed and not self.rat.fate

    def _labelled(self, fact: Fact) -> str:
        """A fact's text, with its hatred's name added if the text does not mention it."""
        hatred = self.table.find(Hatred, fact.subject)
        if hatred and not mentioned(fact.text, [hatred]):
            return f"{fact.text} ({hatred.name})"
        return fact.text

    def _is_nailed(self, fact: Fact) -> bool:
        return fact.subject == self.rat.id and fact.aspect in self.claims.nailed

    def _form(self) -> Form:
        follows = "each fact that the nailed ones make untrue, put right"
        ripples = f"up to {self._ripples_wanted} surprising consequences"
        fields: list[Decision[Any]] = [
            Authored("follows", FollowingRipples, prompt="What follows:", brief=follows),
            Authored("ripples", list[Ripple], prompt="The ripples:", brief=ripples),
        ]
        if self._love_is_loose:
            brief = f"empty, or rarely a new Love for {self.rat.short}, in place of one ripple"
            prompt = f"{self.rat.short}'s new Love:"
            fields.append(Text(LOVE, prompt, DRAFT, FACT, optional=True, brief=brief))
        for rat in self.may_change_profession():
            brief = f"empty, or {rat.short}'s new trade if the act would have changed it"
            key, prompt = f"profession-{rat.id}", f"{rat.short}'s Profession:"
            brief = brief if rat is self.felt_by else ""
            fields.append(Text(key, prompt, DRAFT, FACT, optional=True, brief=brief))
        brief = f"where {self.felt_by.short} is left"
        fields.append(Authored("arrival", Arrival, prompt="The arrival:", brief=brief))
        shared: dict[str, Any] = {"brief": self._brief(), "check": self._check, "context": self}
        prompt = "GM, the new present. Or give each new fact, with ; between, or none."
        shared["own_words"] = self._parse_facts
        return Form.of("reshape", prompt, *fields, seat=GM, improvise=True, **shared)

    def _parse_facts(self, words: str) -> dict[str, Any]:
        """Parse a GM's typed facts. The first ones replace the picked facts, in order."""
        said = [one.strip() for one in words.split(";")]
        picks = [id for id in self.picks if id != LOVE] + [""] * len(said)
        ripples = [
            Ripple(was=id, now=now)
            for id, now in zip(picks, said, strict=False)
            if fold(now).strip(".") not in ("", "-", "none", "nothing")
        ]
        kept = {f"profession-{rat.id}": rat.trade for rat in self.may_change_profession()}
        kept |= {LOVE: ""} if self._love_is_loose else {}
        return {"follows": [], "ripples": ripples, "arrival": Arrival(), **kept}

    def _check(self, answers: dict[str, Any]) -> None:
        if len(answers["ripples"]) + bool(answers.get(LOVE)) > self.succeeds:
            raise Illegal(f"The GM has only {self.succeeds} Succeeds to spend.")
        if answers["follows"] and not self.claims.made:
            raise Illegal("Nothing is nailed down, so nothing follows from that.")
        if not all(ripple.was for ripple in answers["follows"]):
            raise Illegal("What follows must put an old fact right.")
        ids = [
            _old_id(ripple) for ripple in (*answers["follows"], *answers["ripples"]) if ripple.was
        ]
        for id in ids:
            if id not in self.loose or ids.count(id) > 1:
                raise Illegal(f"Fact {id[:20]} is not one that may change, or is changed twice.")

    def _outcome(self) -> str:
        """The part of a brief that says what the Rat tried, and what came of it."""
        claims, year = self.claims, self.table.one(Setting).date(self.intent.year)
        tried = f"{self.rat.name} went back to {year} to do this: {self.intent.act}\n"
        if claims.rat is not self.rat:
            tried += (
                f"{claims.rat.name} fought them in the walls and won, so none of it came true. "
            )
        elif not (claims.made or claims.nailed):
            tried += "It failed, and what they wanted is not so. Only their meddling left a mark. "
        else:
            tried += "It worked as far as what is nailed down, and the rest is the GM's to say. "
        nailed = " ".join(grammar.told(self.table, fact) for fact in claims.made)
        return f"{tried}Nailed down, never to be contradicted: {nailed}" if nailed else tried

    def _brief(self) -> str:
        def rank(fact: Fact) -> tuple[bool, bool, float]:
            is_far = self.reach.owner(fact) not in (self.felt_by, None)
            return not fact.unsettled, is_far, min(2, self.reach.distance(fact.subject))

        newest_first = reversed(self.loose.values())
        listed = sorted(newest_first, key=rank)[:MOST_LISTED]
        return (
            f"Reshape the present. {self._outcome()}\nThink through the years since, and take the "
            "player's exact words at their letter, loopholes and all. The ripples are one chain, "
            "each caused by the act or the ripple before. They are the price of meddling, so "
            "make it bitter and fitting, and never take back what is nailed. Let the act plainly "
            "transform the present, above all who the Love now is to them, but keep to the people "
            "already met and start no new plot. "
            "Change what befell the player's Rat, and invent no grave choice of theirs. "
            "What the player has won, confessed or learned stays so wherever it can. "
            "Settle the threads that it ends, and put no fact in the record. "
            "Only these facts may be overturned:\n"
            + "\n".join(f"[{fact.id}] {fact.text}" for fact in listed)
        )

    @property
    def _ripples_wanted(self) -> int:
        """How many ripples to ask for. It is capped so that the player can follow the chain."""
        if self.rat is self.felt_by:
            return min(self.succeeds, 4)
        return min(self.succeeds, 1 if self.claims.rat is self.felt_by else 2)  # 1 if it was foiled

    def _erase_doubted(self, doubted: Mapping[str, bool]) -> None:
        """Ask the player which doubted facts the Change has undone, and erase those."""
        table = self.table
        options = {id: grammar.told(table, self.loose[id]) for id in doubted if id in self.loose}
        prompt, likely = "Which of these are no longer true?", [id for id in options if doubted[id]]
        for id in table.ask(Picks("untrue", prompt, likely, options, seat=self.felt_by.id)):
            Timeline(table).erase(self.loose[id])
            self._erased.append(options[id])

    def _ask_explanation(self, ripple: Ripple) -> Ripple:
        """Put a ripple's question to the player, if it has one, and use the answer as its fact."""
        if not ripple.question.prompt or self.felt_by.fate:
            return ripple
        prompt = f"{ripple.how} {ripple.question.prompt}"
        asked = Text("detail", prompt, "", FACT, seat=self.felt_by.id)
        how = self.table.ask(asked.or_else("skip", skip="leave it unexplained for now"))
        if isinstance(how, Verb):
            return ripple
        return Ripple(how=ripple.how, now=f"{ripple.question.label}: {how}")

    def _apply_ripple(self, ripple: Ripple) -> Fact:
        table, old = self.table, self.loose.get(_old_id(ripple))
        new = Fact(subject=self.felt_by.id, text=grammar.sentence(ripple.now), aspect="life")
        if old:
            aspects = {"won": "unwritten", "lost": "unwritten", "end": "standing"}
            new.subject, new.aspect = old.subject, aspects.get(old.aspect, old.aspect)
            new.year = old.year if old.aspect == "reason" else None
        caption = self.reach.caption(old or new)
        dead = called(table, ripple.dead, Hatred, Rat) if ripple.dead else None
        is_structural = new.aspect in ("link", LOVE)  # which the web and the sheet rely on
        if dead and dead.mortal and is_structural:
            Timeline(table).add(Fact(subject=dead.id, text=f"{dead.name} is dead.", aspect="end"))
        elif dead and dead.mortal:
            new.subject, new.aspect = dead.id, "end"
        replace_fact(table, old, new)
        self._captions[new.id], self._explanations[new.id] = caption, ripple.how
        return new

    def _rename_descriptors(self, answers: Mapping[str, Any], arrival: Arrival) -> None:
        def rename(rat: Rat, trait: str, key: str) -> None:
            row = arrival.renamed.get(key, {})
            if fact := descriptors.rename(self.table, rat, trait, answers[key], row):
                self._explanations[fact.id] = row.get("how", "")

        if answers.get(LOVE):
            rename(self.rat, LOVE, LOVE)
        for rat in self.may_change_profession():
            if (trade := answers[key := f"profession-{rat.id}"]) in ("", rat.trade):
                continue
            prompt = f"{rat.short}'s Profession would go from {rat.trade} to {trade}. Allow it?"
            if rat is self.rat or self.table.confirm("permit", prompt, seat=rat.seat):
                rename(rat, "profession", key)

    def _show_changes(self, *, fold: bool) -> list[str]:
        """Show was, how and now rows for what the Rat nailed down, then for the ripples.

        If the ripples are about to be narrated, `fold` returns their rows instead of showing them.
        """
        table, claims, timeline = self.table, self.claims, Timeline(self.table)
        new = table.where(Fact, since=timeline.number)
        groups: dict[str, list[list[str]]] = {"Nailed down": []}
        groups["No longer true"] = [["was", text] for text in self._erased]
        for fact in new:
            caption = self._captions.get(fact.id) or self.reach.caption(fact)
            caption = "" if fold else caption
            rows = groups.setdefault("Nailed down" if fact.nailed else caption, [])
            if old := timeline.was(fact):
                rows.append(["was", grammar.told(table, old)])
            if how := self._explanations.get(fact.id):
                rows.append(["how", how])
            rows.append(["now", grammar.told(table, fact)])
        for trait in [] if claims.is_first_time else sorted(claims.nailed):
            groups["Nailed down"].append(["kept", f"{self.rat.short}'s {trait.title()}"])
        folded = groups.pop("", [])
        for caption, rows in groups.items():
            if rows:
                table.say("timeline", caption, rows)
        if any(fact.aspect == "profession" and fact.subject == self.rat.id for fact in new):
            table.teach(citations.DESCRIPTORS)
        return [f"{label.title()}: {words}" for label, words in folded]

    def _narrate_arrival(self, arrival: Arrival, ripples: list[Ripple]) -> None:
        table, rat = self.table, self.felt_by
        for someone in arrival.roles:
            if isinstance(person := called(table, someone.name), Person) and someone.role:
                person.role = someone.role
        if rat.fate:
            return
        table.one(Situation).idea = arrival.idea
        if arrival.place:
            set_stage(table, arrival.place, arrival.people, Rat, Hatred)
        first = ""
        if self.claims.fought:
            first = f"Begin with a glimpse of the struggle, and invent no deed for {rat.short}. "
        elif rat is self.rat and not self.claims.is_first_time:
            first = "Begin by playing the act itself out, with all that the player said they do. "
        chain = " ".join(f"{one.how} {one.now}" for one in ripples if arrival.situation)
        chain = (
            chain
            and f"Tell what came of it since, in a short, plain paragraph for each step: {chain}\n"
        )
        brief = (
            f"{self._outcome()}\n{first}{chain}Then bring {rat.short} into the new present, which "
            "everyone but the Rats takes to have always been so. Play a scene in which it matters, "
            "with something from before that is now turned about, and stop where they must act. "
            f"Take about {20 if chain else 10} sentences in all. "
            + lost_love_brief(rat, self._love_before)
        )
        table.narrate("aftermath", arrival.situation or DRAFT, brief, context=self)


def _old_id(ripple: Ripple) -> str:
    return ripple.was.strip("[] ")
