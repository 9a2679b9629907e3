"""Nailing down: what a Rat's Succeeds make true, and which old fact each one replaces."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from shenk import (
    Fact,
    Illegal,
    Lines,
    Named,
    Table,
    Thread,
    Timeline,
    facts,
    fold,
    mentioned,
    plural,
)
from shenk_rats import deaths, rules, words
from shenk_rats.intent import Intent
from shenk_rats.state import Hatred, Link, Options, Rat, kind_of
from shenk_rats.words import line

DESCRIPTORS = ("love", "profession")
SPOKEN_FOR = (*DESCRIPTORS, "death", "unwritten")
"""Facts that only their own rule replaces."""

_ENDS = (
    r"\b(kill|murder|destroy|demolish|abolish|poison|drown|shoot|burn)(s|ed)?"
    r"( down)? (the |my )?{}",
    r"{} (dies|died|drowns|drowned|burns down|burned down|burnt down|never existed)\b",
    r"{} (is|are|was|were|has been) (long |now )?"
    r"(dead|gone|killed|murdered|destroyed|demolished|abolished|never (born|built|founded))\b",
)
_SAVES = (r"\b(save|revive)s? {}", r"{} (lives|survives|survived|is alive|never died)\b")
_SUICIDE = re.compile(r"suicide|(i )?kill myself")


class Claims:
    """One Rat's claims in one Change."""

    def __init__(self, table: Table, intent: Intent, rat: Rat) -> None:
        self.table, self.intent, self.rat = table, intent, rat
        self.timeline = Timeline(table)
        self.made: list[Fact] = []
        self.nailed: set[str] = set()  # descriptors
        self.free = False  # the First Time, when the sheet may not change
        self._drafts: dict[str, tuple[str, Fact | None]] = {}  # a subject, and what is replaced
        subjects = (intent.hatred.id, rat.id)
        near = [fact for fact in self._loose() if fact.subject in subjects]
        self._listed = dict(zip(ascii_lowercase, near[:3] + near[3:][-3:], strict=False))

    def first_time(self) -> None:
        self.free, self.nailed = True, set(DESCRIPTORS)
        self._claim_fact(self._draft_result())

    def ask(self, count: int, targets: Sequence[str]) -> None:
        if not count:
            self.table.say("result", "Nothing is nailed down. The past is the GM's to mend.")
            return
        rat, victims = self.rat, {*targets, self.intent.rat.id} - {self.rat.id}

        def check(claims: list[str]) -> None:
            for claim in claims:
                self._check(claim, victims)

        if not rat.rival:
            self.table.teach(rules.NAILING)
        keep = ', or say "love" or "profession" to keep that safe' * (rat is self.intent.rat)
        question = Lines(
            "claims",
            f"Make {plural(count, 'thing')} true{keep}. "
            + 'Start with a letter ("a: …") to overwrite that fact:' * bool(self._listed),
            self._suggest(count),
            count,
            words.FACT + 20,
            [[letter, words.told(self.table, fact)] for letter, fact in self._listed.items()],
            seat=rat.seat,
            check=check,
        )
        for claim in self.table.ask(question):
            self._claim(claim)

    def _suggest(self, count: int) -> list[str]:
        table, rat, hatred = self.table, self.rat, self.intent.hatred
        if rat.rival and rat.hatreds:
            hatred = table.get(Hatred, rat.hatreds[0])
        hold = next((fact for fact in facts(table, hatred.id) if fact.aspect == "hold"), None)

        def drafted(name: str, subject: str, old: Fact | None = None) -> str:
            text = line(table, name, rat, hatred=hatred.name, rival=self.intent.rat.short)
            self._drafts[text] = subject, old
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

    def _check(self, claim: str, victims: set[str]) -> None:
        if _SUICIDE.fullmatch(_word(claim)) and not self.table.one(Options).suicide:
            raise Illegal(
                "Suicide is off in this campaign. It needs --set suicide=on at the start."
            )
        if _descriptor(claim) and self.rat is not self.intent.rat:
            raise Illegal("Your Love and Profession are safe in another's Change. Claim a fact.")
        victim = self._rat_in(claim, _ENDS)
        if victim and not victim.fate and victim.id not in victims:
            raise Illegal(
                f"{victim.short} was not a target of this Change, and had no chance to Interfere. "
                "To kill a Rat, name them in the intent."
            )

    def _claim(self, claim: str) -> None:
        table = self.table
        if descriptor := _descriptor(claim):
            self.nailed.add(descriptor)
        elif _SUICIDE.fullmatch(_word(claim)):
            self.made += deaths.suicide(table, self.rat)
        elif (victim := self._rat_in(claim, _ENDS)) and not victim.fate:
            self.made.append(deaths.murder(table, victim, self.rat, self.intent.year))
        elif (saved := self._rat_in(claim, _SAVES)) and deaths.revocable(table, saved):
            self.made.append(deaths.revoke(table, saved))
        else:
            self._claim_fact(claim)
        for fact in self.made:
            fact.nailed, fact.by = True, self.rat.id

    def _claim_fact(self, claim: str) -> None:
        if claim in self._drafts:
            subject, old = self._drafts[claim]
        elif (lettered := re.match(r"(?i)([a-z]) ?[:)] *(.+)", claim)) and (
            old := self._listed.get(lettered[1].lower())
        ):
            claim, subject = lettered[2], old.subject
        else:
            subject, old = self._place(claim)
        old = old if old in self._loose() else None
        aspect = old.aspect if old else "life"
        hatred = self.table.find(Hatred, subject)
        if hatred and claim not in self._drafts and _says(claim, hatred, _ENDS):
            aspect = "end"
            old = next((f for f in self._loose(subject) if f.aspect in ("standing", "end")), None)
        elif aspect in ("end", "won", "lost"):
            aspect = "standing" if aspect == "end" else "life"
        fact = Fact(subject=subject, text=words.sentence(claim), aspect=aspect, nailed=True)
        fact.year, fact.by = self.intent.year, self.rat.id
        self.made.append(replace(self.table, old, fact))

    def _place(self, claim: str) -> tuple[str, Fact | None]:
        """Guess what a typed claim is about, and which fact it overturns."""
        table, personal = self.table, words.in_first_person(claim)
        hatreds = mentioned(claim, table.all(Hatred))
        rats = mentioned(claim, table.all(Rat)) or [self.rat] * personal
        subject = [*hatreds, *rats, self.intent.hatred][0]
        names = " ".join(named.name for named in (*hatreds, *rats))
        said = words.keywords(claim) - words.keywords(names)
        if subject in rats:
            usual = "home" if said & {"home", "house", "flat", "live", "lives"} else ""
        elif kind_of(table, table.get(Hatred, subject.id)) == "legacy":
            usual = "end" if _says(claim, subject, _SAVES) else ""
        else:
            usual = "hold" if rats else "standing"
        ids = {hatred.id for hatred in hatreds}
        links = {link.id for link in table.all(Link) if ids.issuperset(link.ends)}

        def likeness(fact: Fact) -> float:
            shared = len(said & words.keywords(fact.text))
            if fact.subject == subject.id:
                return shared + 1.5 * (fact.aspect == usual)
            return shared + 2 if fact.subject in links else shared - 1.5

        best = max(self._loose(), key=likeness, default=None)
        if best and likeness(best) >= 1 and not (hatreds and _says(claim, subject, _ENDS)):
            return best.subject, best
        return subject.id, None

    def _loose(self, subject: str | None = None) -> list[Fact]:
        loose = (fact for fact in self.timeline.loose() if fact.aspect not in SPOKEN_FOR)
        return [fact for fact in loose if subject in (None, fact.subject)]

    def _rat_in(self, claim: str, patterns: Sequence[str]) -> Rat | None:
        others = (rat for rat in self.table.all(Rat) if rat is not self.rat)
        return next((rat for rat in others if _says(claim, rat, patterns)), None)


def replace(table: Table, old: Fact | None, new: Fact) -> Fact:
    """Make a fact true, in the place of an old one if there is one."""
    if old is None:
        return Timeline(table).add(new)
    if thread := table.find(Thread, old.id):
        thread.open = False
    return Timeline(table).supersede(old, new)


def _word(claim: str) -> str:
    return fold(claim).strip(".!\"'“”")


def _descriptor(claim: str) -> str:
    word = _word(claim).removeprefix("my ")
    return next((name for name in DESCRIPTORS if word and name.startswith(word)), "")


def _says(claim: str, named: Named, patterns: Sequence[str]) -> bool:
    """Whether the claim fits a pattern with this name in it, and does not deny it."""
    names = "|".join(re.escape(fold(name)) for name in (named.name, *named.aliases))
    name = rf"(?<!\w)({names})(?!\w|'s| \w+'s)"
    denied = r"(?<!never )(?<!not )(?<!n't )(?<!nobody )"
    return any(re.search(denied + pattern.format(name), fold(claim)) for pattern in patterns)
