"""Nailing down: what a Rat's Succeeds make true, and which old fact each one replaces."""

import re
from collections.abc import Collection
from string import ascii_lowercase

from shenk import (
    DRAFT,
    Authored,
    Fact,
    Illegal,
    Lines,
    Person,
    Table,
    Text,
    Thread,
    Timeline,
    World,
    called,
    facts,
    fold,
    known,
    listing,
    plural,
    sentences,
)
from shenk_rats import grammar
from shenk_rats.rules import citations, deaths
from shenk_rats.rules.answers import Claim, Intent
from shenk_rats.rules.scenes import by_id, hatreds_of
from shenk_rats.state import FACT, Hatred, Link, Options, Rat, living

DESCRIPTORS = ("love", "profession")
PROTECTED = (*DESCRIPTORS, "death", "revival", "unwritten")
"""Aspects of facts that a claim cannot replace, because each has a rule of its own."""
_LETTERED = re.compile(r"(?is)([a-z]) ?[:)] *(.+)")


class Claims:
    """The claims in one Change. `rat` makes them: the traveller, or whoever beat them."""

    def __init__(self, table: Table, intent: Intent, traveller: Rat, rat: Rat) -> None:
        self.table, self.intent, self.traveller, self.rat = table, intent, traveller, rat
        self.made: list[Fact] = []
        self.nailed: set[str] = set()  # "love" and "profession", if nailed down
        self.fought = False  # whether anybody Interfered
        self.is_first_time = False  # if so, no sheet may change
        self.exposed: list[Rat] = []  # the Rats who had the chance to Interfere
        near = self.loose(facts(table, intent.hatred))
        near = near[:3] + near[3:][-2:] + self.loose(facts(table, rat.id))[-2:]
        # The tables need to be told what a claim replaces, and an author can see for itself.
        is_listed = intent.stock and not intent.unread
        self._by_letter = dict(zip(ascii_lowercase, near if is_listed else (), strict=False))

    def first_time(self) -> None:
        self.is_first_time, self.nailed = True, set(DESCRIPTORS)
        text, effect = self.intent.result, self.intent.effect
        if self.intent.unread:
            prompt = "It works. What is true now?"
            text = self.table.ask(Text("claim", prompt, text, 3 * FACT, seat=self.rat.seat))
            if effect.effect == "fact" and not effect.by_person:
                effect = self._interpret([text])[0]
        self._make(text, effect)

    def ask(self, count: int, targets: Collection[Rat]) -> None:
        table, rat = self.table, self.rat
        if not count:
            if not self.traveller.rival and self.intent.stock:  # or the aftermath will tell it
                table.narrate("mishap", DRAFT, brief="")
            table.say("result", "Nothing is nailed down. The GM has a free hand.")
            return
        self.exposed = [one for one in (*targets, self.traveller) if one is not rat]
        if not rat.rival:
            table.teach(citations.NAILING)
        special = [*DESCRIPTORS] if rat is self.traveller else []
        special += [f"kill {one.short}" for one in self.exposed if self.intent.stock]
        special += ["suicide"] if table.one(Options).suicide else []
        prompt = f"Make {plural(count, 'thing')} true, in your own words."
        if special:
            prompt += f" Or say {listing((f'“{word}”' for word in special), 'or')}."
        if self._by_letter:
            prompt += "\nTo replace one of these, start with its letter (b: …)."
        rows = [[letter, grammar.told(table, fact)] for letter, fact in self._by_letter.items()]
        question = Lines(
            "claims", prompt, DRAFT, count, 3 * FACT, rows, seat=rat.seat, context=self
        )
        texts = table.ask(question)
        split_texts = [part.strip() for text in texts for part in sentences(text)]
        # Several sentences in one line are several claims, if there are Succeeds to spare.
        self._make_all(split_texts if len(split_texts) <= count else texts)

    def loose(self, among: list[Fact]) -> list[Fact]:
        """Keep only the facts that a claim could replace."""
        return [one for one in Timeline(self.table).loose(among) if one.aspect not in PROTECTED]

    def _make_all(self, texts: list[str]) -> None:
        for text, claim in zip(texts, self._interpret(texts) if texts else [], strict=True):
            if not (reason := self._refusal(claim)):
                self._make(text, claim)
            elif not self.rat.rival:  # a rival's is dropped, since no player could mend it
                raise Illegal(reason)

    def _interpret(self, texts: list[str]) -> list[Claim]:
        table, rat = self.table, self.rat

        def check(readings: list[Claim]) -> None:
            if len(readings) != len(texts):
                raise Illegal(f"That reads {len(readings)} claims, and there are {len(texts)}.")
            for claim in readings:
                resolve_replaced_fact(table, claim)

        others = [one for one in living(table) if one is not rat]
        brief = (
            f"{rat.name} nails these down. Say what each one means, in order.\n"
            + "".join(f"- {text}\n" for text in texts)
            + f"Hatreds: {by_id(hatreds_of(table, rat))}. Other Rats: {by_id(others)}.\n"
            + " ".join(f"[{fact.id}] {fact.text}" for fact in self._by_letter.values())
        )
        if self.is_first_time or {*texts} <= {*DESCRIPTORS, *self.intent.own_words}:
            brief = ""  # the GM has read these already
        context = self, texts
        return table.ask(
            Authored("nailing", list[Claim], brief=brief, context=context, check=check)
        )

    def _refusal(self, claim: Claim) -> str:
        if claim.refusal:
            return claim.refusal
        if claim.effect == "suicide":
            return deaths.suicide_refusal(self.table)
        if claim.effect in DESCRIPTORS and self.rat is not self.traveller:
            return "Your Love and Profession are safe in another's Change. Claim a fact."
        killed = claim.subject if claim.effect == "ends" else ""
        for other in (deaths.find_rat(self.table, name) for name in (claim.strikes, killed)):
            if other and not other.fate and other is not self.rat and other not in self.exposed:
                return (
                    f"{other.short} was not a target, and had no chance to Interfere. To strike "
                    "at another Rat, their Love or their hatreds, say so in the intent."
                )
        return ""

    def _make(self, text: str, claim: Claim) -> None:
        table, rat = self.table, self.rat
        other = deaths.find_rat(table, claim.subject)
        other = None if other is rat or self.is_first_time else other
        if claim.effect in DESCRIPTORS and not self.is_first_time:
            self.nailed.add(claim.effect)
        elif claim.effect == "suicide" and not rat.fate:
            self._nail(deaths.suicide(table, rat))
        elif claim.effect == "ends" and other and not other.fate:
            if table.confirm("murder", f"Kill {other.name}?", seat=rat.seat):
                self._nail(deaths.murder(table, other, rat, max(other.born, self.intent.year)))
                return
            instead = Text("claim", "What instead?", DRAFT, FACT, seat=rat.seat, context=self)
            self._make_all([table.ask(instead)])
        elif claim.effect == "revives" and other and (death := deaths.revocable(table, other)):
            self._nail(deaths.revoke_death(table, other, death))
        else:
            self._nail(self._record_fact(text, claim))

    def _nail(self, fact: Fact) -> None:
        fact.nailed, fact.by = True, self.rat.id
        self.made.append(fact)

    def _record_fact(self, text: str, claim: Claim) -> Fact:
        table, subject = self.table, self._subject_id(claim.subject)
        old = table.find(Fact, claim.replaces.strip("[] "))
        lettered = _LETTERED.match(text)
        if lettered and (listed := self._by_letter.get(lettered[1].lower())):
            text, old = lettered[2], listed
        if claim.effect == "revives":
            old = next(iter(table.where(Fact, subject=subject, aspect="end", until=None)), old)
        if old and claim.by_person and not self.loose([old]):
            table.say("warning", f"This stays, being nailed down or out of reach: {old.text}")
        old = next(iter(self.loose([old])), None) if old and not old.secret else None
        aspect = old.aspect if old and old.aspect not in ("won", "lost") else "life"
        aspect = "standing" if aspect == "end" else aspect
        if claim.effect == "ends" and (table.find(Hatred, subject) or table.find(Person, subject)):
            if subject in self.rat.hatreds and not self.is_first_time:
                table.teach(citations.ELIMINATING)
            if old and claim.by_person:  # as well as the subject's own standing
                Timeline(table).erase(old)
            own = self.loose(facts(table, subject))
            aspect, old = "end", next((f for f in own if f.aspect in ("standing", "end")), None)
        subject = old.subject if old else subject
        fact = Fact(subject=subject, text=grammar.sentence(text), aspect=aspect)
        fact.year = self.intent.year
        return replace_fact(table, old, fact)

    def _subject_id(self, name: str) -> str:
        if any(self.table.find(kind, name) for kind in (Hatred, Rat, Person, Link)):
            return name
        one = called(self.table, name, Hatred, Rat)
        return one.id if one else self.intent.hatred


def resolve_replaced_fact(world: World, claim: Claim) -> None:
    """Turn a human GM's words for the replaced fact into its id. Exactly one fact must match."""
    if not (claim.by_person and claim.replaces):
        return
    words = fold(claim.replaces).strip("[]. ")
    loose = [one for one in known(world) if one.aspect not in PROTECTED]
    found = [one for one in loose if one.id == words]
    found = found or [one for one in loose if not words.isdecimal() and words in fold(one.text)]
    if len(found) != 1:
        raise Illegal(
            f"{plural(len(found), 'fact')} that may be replaced would fit “{claim.replaces[:80]}”. "
            "Give the number that /fact shows, or words from just one."
        )
    claim.replaces = found[0].id


def replace_fact(table: Table, old: Fact | None, new: Fact) -> Fact:
    """Make a fact true, in the place of an old one if there is one."""
    if old is None:
        return Timeline(table).add(new)
    if thread := table.find(Thread, old.id):
        thread.open = False
    return Timeline(table).supersede(old, new)
