"""Nailing down: what a Rat's Succeeds make true, and which old fact each one replaces."""

import re
from collections.abc import Collection
from string import ascii_lowercase

from shenk import (
    Fact,
    Illegal,
    Lines,
    Table,
    Text,
    Thread,
    Timeline,
    facts,
    keywords,
    listing,
    named_in,
    plural,
)
from shenk_rats import deaths, phrases, rules, web, words
from shenk_rats.drafts import FACT, line
from shenk_rats.intent import Intent, belongings
from shenk_rats.state import Hatred, Link, Options, Rat, kind_of, living

DESCRIPTORS = ("love", "profession")
SPOKEN_FOR = (*DESCRIPTORS, "death", "revival", "unwritten")
"""Facts that only their own rule replaces."""


class Claims:
    """One Rat's claims in one Change."""

    def __init__(self, table: Table, intent: Intent, rat: Rat) -> None:
        self.table, self.intent, self.rat = table, intent, rat
        self.made: list[Fact] = []
        self.nailed: set[str] = set()  # descriptors
        self.free = False  # the First Time, when no sheet may change
        self._exposed: list[Rat] = []  # who had the chance to Interfere
        self._drafts: dict[str, tuple[str, Fact | None]] = {}  # a subject, and what is replaced
        near = self._loose(intent.hatred.id)
        near = near[:3] + near[3:][-2:] + self._loose(rat.id)[-2:]
        self._listed = dict(zip(ascii_lowercase, near, strict=False))

    def first_time(self) -> None:
        self.free, self.nailed = True, set(DESCRIPTORS)
        self._claim(self._draft_result())

    def ask(self, count: int, targets: Collection[Rat]) -> None:
        if not count:
            if not self.intent.rat.rival:
                self.table.narrate("mishap", line(self.table, "botched"), brief="")
            self.table.say("result", "Nothing is nailed down. The GM has a free hand.")
            return
        rat = self.rat
        exposed = self._exposed = [one for one in (*targets, self.intent.rat) if one is not rat]

        def check(claims: list[str]) -> None:
            for claim in claims:
                self._check(claim)

        if not rat.rival:
            self.table.teach(rules.NAILING)
        special = [*DESCRIPTORS] * (rat is self.intent.rat) + [f"kill {r.short}" for r in exposed]
        special += ["suicide"] * self.table.one(Options).suicide
        prompt = f"Make {plural(count, 'thing')} true, in your own words."
        prompt += f" Or say {listing((f'“{word}”' for word in special), 'or')}."
        question = Lines(
            "claims",
            prompt
            + "\nTo replace one of these, start with its letter (b: …)." * bool(self._listed),
            self._suggest(count),
            count,
            2 * FACT,
            [[letter, words.told(self.table, fact)] for letter, fact in self._listed.items()],
            seat=rat.seat,
            check=check,
        )
        for claim in self.table.ask(question):
            self._claim(claim)

    def _suggest(self, count: int) -> list[str]:
        table, rat, hatred = self.table, self.rat, self.intent.hatred
        if rat.hatreds and hatred.id not in rat.hatreds:
            hatred = table.get(Hatred, rat.hatreds[0])
        hold = next((fact for fact in facts(table, hatred.id) if fact.aspect == "hold"), None)

        def drafted(name: str, subject: str, old: Fact | None = None) -> str:
            text = line(table, name, rat, hatred=hatred.name, rival=self.intent.rat.short)
            self._drafts[text] = subject, None if old and old.nailed else old
            return text

        if rat is not self.intent.rat:
            hits = (drafted("counter", self.intent.rat.id) for _ in range(count - 1))
            return [drafted("freed", hatred.id, hold), *hits]
        claims = [self._draft_result(), drafted("freed", hatred.id, hold), *DESCRIPTORS]
        return [*claims, *(drafted("boon", rat.id) for _ in range(count - len(claims)))][:count]

    def _draft_result(self) -> str:
        intent = self.intent
        if intent.replaces:
            self._drafts[intent.result] = intent.replaces.subject, intent.replaces
        elif intent.target:
            self._drafts[intent.result] = intent.target.id, None
        return intent.result

    def _check(self, claim: str) -> None:
        if claim in self._drafts:  # the intent has been checked already
            return
        deaths.check_suicide(self.table, claim)
        if (kept := phrases.kept(claim)) and self.rat is not self.intent.rat:
            raise Illegal("Your Love and Profession are safe in another's Change. Claim a fact.")
        if len(kept) > 1:
            raise Illegal("Love and Profession take a Succeed each. Give them a line each.")
        for other in living(self.table):
            spared = other is not self.rat and other not in self._exposed
            if spared and phrases.ended(claim, belongings(self.table, other)):
                raise Illegal(
                    f"{other.short} was not a target, and had no chance to Interfere. To strike "
                    "at another Rat, their Love or their hatreds, say so in the intent."
                )

    def _claim(self, claim: str) -> None:
        table, rat = self.table, self.rat
        victim = phrases.ended(claim, (other for other in living(table) if other is not rat))
        saved = phrases.saved(claim, [one for one in named_in(table, claim, Rat) if one is not rat])
        if kept := phrases.kept(claim):
            self.nailed.update(kept)
        elif phrases.is_suicide(claim) and not rat.fate:
            self._nail(deaths.suicide(table, rat))
        elif victim and table.confirm("murder", f"Kill {victim.name}?", seat=rat.seat):
            self._nail(deaths.murder(table, victim, rat, max(victim.born, self.intent.year)))
        elif victim:
            draft = line(table, "boon", rat)
            question = Text("claim", "What instead?", draft, FACT, seat=rat.seat, check=self._check)
            self._claim(table.ask(question))
        elif saved and (death := deaths.revocable(table, saved)):
            self._nail(deaths.revoke(table, saved, death))
        else:
            self._nail(self._state(claim))

    def _nail(self, fact: Fact) -> None:
        fact.nailed, fact.by = True, self.rat.id
        self.made.append(fact)

    def _state(self, claim: str) -> Fact:
        lettered = re.match(r"(?i)([a-z]) ?[:)] *(.+)", claim)
        if claim in self._drafts:
            subject, old = self._drafts[claim]
        elif lettered and (old := self._listed.get(lettered[1].lower())):
            claim, subject = lettered[2], old.subject
        else:
            subject, old = self._place(claim)
        old = old if old and old in self._loose(old.subject) else None
        aspect = old.aspect if old and old.aspect not in ("won", "lost") else "life"
        aspect = "standing" if aspect == "end" else aspect
        typed = claim not in self._drafts or words.in_first_person(claim)
        gone = typed and phrases.ended(claim, named_in(self.table, claim, Hatred))
        if gone:
            self.table.teach(*[rules.ELIMINATING] * (gone.id in self.rat.hatreds and not self.free))
            subject, aspect = gone.id, "end"
            old = next((f for f in self._loose(subject) if f.aspect in ("standing", "end")), None)
        fact = Fact(
            subject=subject, text=words.sentence(claim), aspect=aspect, year=self.intent.year
        )
        return replace(self.table, old, fact)

    def _place(self, claim: str) -> tuple[str, Fact | None]:
        """Guess what a typed claim is about, and which fact it overturns."""
        table = self.table
        hatreds = named_in(table, claim, Hatred)
        rats = named_in(table, claim, Rat) or [self.rat] * words.in_first_person(claim)
        subject = [*hatreds, *rats, self.intent.hatred][0]
        names = " ".join(named.name for named in (*hatreds, *rats))
        said = keywords(claim) - keywords(names)
        if subject in rats:
            usual = "home" if said & {"home", "house", "flat", "live", "lives"} else ""
        elif kind_of(table, table.get(Hatred, subject.id)) == "legacy":
            usual = "end" if phrases.saved(claim, [subject]) else ""
        else:
            usual = "hold" if rats else "standing"
        ids = {hatred.id for hatred in hatreds}
        links = {link.id for link in table.where(Link, ends=ids) if ids.issuperset(link.ends)}

        def likeness(fact: Fact) -> float:
            shared = len(said & keywords(fact.text))
            if fact.nailed and fact.aspect != "end":  # hard won, so only on a close match
                return shared - 1.5
            if fact.subject == subject.id:
                return shared + 1.5 * (fact.aspect == usual)
            return shared + 2 if fact.subject in links else shared - 1.5

        near = web.around(table, web.distances(table, [*ids, self.intent.hatred.id]))
        best = max(self._open(near), key=likeness, default=None)
        return (best.subject, best) if best and likeness(best) >= 1 else (subject.id, None)

    def _loose(self, subject: str) -> list[Fact]:
        return self._open(facts(self.table, subject))

    def _open(self, among: list[Fact]) -> list[Fact]:
        return [one for one in Timeline(self.table).loose(among) if one.aspect not in SPOKEN_FOR]


def replace(table: Table, old: Fact | None, new: Fact) -> Fact:
    """Make a fact true, in the place of an old one if there is one."""
    if old is None:
        return Timeline(table).add(new)
    if thread := table.find(Thread, old.id):
        thread.open = False
    return Timeline(table).supersede(old, new)
