"""Reshaping the Present: the GM spends Succeeds on whatever was not nailed down."""

from collections.abc import Mapping
from typing import Any

from shenk import GM, Fact, Form, Number, Picks, Table, Text, Timeline, listing
from shenk_rats import deaths, descriptors, rules, views, web, words
from shenk_rats.claims import Claims, replace
from shenk_rats.dice import gm_roll
from shenk_rats.drafts import FACT, draw, line
from shenk_rats.intent import Intent
from shenk_rats.state import (
    Echoed,
    Hatred,
    Ledger,
    Link,
    Options,
    Rat,
    Setting,
    actor,
    kind_of,
    living,
)

LOVE = "love"

BEYOND_THE_GM = ("reason", "end", "death", "revival", "unwritten", "profession")


def gm_succeeds(table: Table, hate: int) -> int:
    """The GM rolls twice the Rat's Hate, and may add Challenge Points."""
    pool, dice = table.one(Ledger).challenge, 2 * hate
    paid = min(dice, pool) if table.one(Options).change_dice_from_pool else 0
    prompt = f"GM, you roll {dice}. Add how many from {pool - paid} Challenge Points?"
    draft = min(max(0, 4 - dice), pool - paid)  # so that even a spent Rat's Change has ripples
    extra = table.ask(Number("gm-dice", prompt, draft, 0, pool - paid, seat=GM))
    succeeds, row = gm_roll(table, paid + extra, dice - paid)
    why = f"The GM rolled 2 × Hate {hate}, and {extra} more from Challenge Points."
    table.say("roll", rows=[row], why=[why], rules=[rules.RESHAPING])
    return succeeds


class Reshaping:
    def __init__(self, table: Table, intent: Intent, claims: Claims) -> None:
        self.table, self.intent, self.claims = table, intent, claims
        self.timeline = Timeline(table)
        self.rat = intent.rat
        self.felt_by = (
            intent.target or intent.rat
        )  # a rival's Change is told as the player feels it
        self.links = {link.id: link for link in table.all(Link)}
        struck = [fact.subject for fact in claims.made if table.find(Hatred, fact.subject)]
        self._distances = web.distances(table, [intent.hatred.id, *struck])
        self._rows: dict[str, Mapping[str, str]] = {}  # those that suggested descriptors

    def play(self, succeeds: int) -> None:
        table = self.table
        deaths.offer_reversals(table, self.rat)
        loose = {fact.id: fact for fact in self._ranked()}
        captions = {id: self._caption(fact) for id, fact in loose.items()}
        targets = self._choose(loose, succeeds)
        twists = [f"new-{n + 1}" for n in range(succeeds - len(targets))]
        answers = self._word(loose, targets, twists)
        changed: dict[str, str] = {}  # the caption for each new fact
        for id in targets:
            if id in loose:
                changed[self._rewrite(loose[id], answers[f"fact-{id}"]).id] = captions[id]
        for key in twists:
            text = words.sentence(answers[key])
            self.timeline.add(Fact(subject=self.felt_by.id, text=text, aspect="life"))
        self._rename(answers)
        self._show(changed)

    def _ranked(self) -> list[Fact]:
        """What may change: first what this Change unsettled, then outward along the web."""

        def rank(fact: Fact) -> tuple[bool, bool, bool, float]:
            ends = self.links[fact.subject].ends if fact.subject in self.links else [fact.subject]
            far = sum(map(self._far, ends)) / len(ends)
            # A hatred's own facts come before its links, and what was once nailed down comes last.
            far += 0.4 * (fact.aspect != "standing") + 0.6 * self.table.random.random()
            return fact.nailed, fact.unsettled != self.timeline.number, not fact.unsettled, far

        def open_to_gm(fact: Fact) -> bool:
            rat = self.table.find(Rat, fact.subject)
            kept = fact.aspect == LOVE and rat is self.rat and LOVE in self.claims.nailed
            return fact.aspect not in BEYOND_THE_GM and not kept and not (rat and rat.fate)

        return sorted(filter(open_to_gm, self.timeline.loose()), key=rank)

    def _choose(self, loose: Mapping[str, Fact], succeeds: int) -> list[str]:
        """Most Succeeds follow the damage. One reaches another Rat, and one comes home."""
        random, alive = self.table.random, {rat.id for rat in living(self.table)}
        love = LOVE not in self.claims.nailed and self.rat.id in alive
        own = [id for id, fact in loose.items() if fact.subject == self.felt_by.id]
        home = ["", "", *own, *[LOVE] * (love and not self.rat.rival)]  # "" is for something new
        theirs = [id for id, fact in loose.items() if self._owner(fact) in alive - {self.rat.id}]
        reserved = theirs[:1] * (succeeds >= 2) + [random.choice(home)] * (succeeds >= 4)
        reserved = list(dict.fromkeys(reserved))
        draft = [id for id in loose if id not in reserved][: succeeds - len(reserved)]
        draft += filter(None, reserved)
        options = {id: fact.text for id, fact in loose.items()}
        if love:
            options[LOVE] = f"{self.rat.short}'s Love itself"
        prompt = f"GM, change up to {succeeds} of these. Each Succeed left over adds a new fact."
        return self.table.ask(Picks("ripples", prompt, draft, options, 0, succeeds, seat=GM))

    def _word(
        self, loose: Mapping[str, Fact], targets: list[str], twists: list[str]
    ) -> Mapping[str, str]:
        """All the new facts, and any new descriptors, as one answer."""
        table, rat = self.table, self.rat
        fields: list[Any] = []
        for fact in (loose[id] for id in targets if id in loose):
            brief = f"one short sentence that is true instead of: {fact.text}"
            prompt = f"Instead of: {fact.text}"
            draft = self._draft(fact)
            draft = self._draft(fact) if draft == fact.text else draft
            fields.append(Text(f"fact-{fact.id}", prompt, draft, FACT, brief=brief))
        for key in twists:
            brief = f"one short sentence: a new complication in {self.felt_by.short}'s life"
            draft = line(table, "twist", self.felt_by)
            fields.append(Text(key, "Something new:", draft, FACT, brief=brief))
        if LOVE in targets:
            fields.append(Text(LOVE, f"{rat.short}'s Love:", self._roll(rat, LOVE), FACT))
        for other in [] if self.claims.free else living(table):
            if other is rat and "profession" in self.claims.nailed:
                continue
            odds = (0.3 if other is rat else 0.15) if other is self.felt_by else 0
            draft = self._roll(other, "profession") if table.random.random() < odds else other.trade
            fields.append(
                Text(f"profession-{other.id}", f"{other.short}'s Profession:", draft, FACT)
            )
        nailed = " ".join(fact.text for fact in self.claims.made) or "nothing."
        brief = (
            f"{rat.name} went back to {self.intent.year} to do this: {self.intent.act}. "
            f"Now true, and never to be contradicted: {nailed}\n"
            "Say what else is different today because of it. Make each a surprising complication, "
            "in the third person and the present tense."
        )
        brief *= any(field.brief for field in fields)
        form = Form.of("reshape", "GM, the new present.", *fields, seat=GM, brief=brief)
        # A Succeed has to change something, so a fact that comes back as it was gets its draft.
        stale = {fact.text for fact in loose.values()}
        return {k: form.suggestion[k] if v in stale else v for k, v in table.ask(form).items()}

    def _draft(self, fact: Fact) -> str:
        table = self.table
        if fact.subject in self.links:
            return web.describe(table, self.links[fact.subject])
        rat = table.get(Rat, self._owner(fact))
        if fact.aspect in ("won", "lost"):
            return line(table, "unwritten", rat)
        if hatred := table.find(Hatred, fact.subject):
            aspect = "standing" if fact.aspect == "standing" else "hold"
            return line(table, f"{aspect}/{kind_of(table, hatred)}", rat, hatred=hatred.name)
        if fact.aspect == "home":
            return f"{rat.short}'s home is {line(table, 'home')}."
        return line(table, f"strain/{rat.love_kind}" if fact.aspect == LOVE else "twist", rat)

    def _roll(self, rat: Rat, trait: str) -> str:
        self._rows[f"{trait}-{rat.id}"] = row = draw(self.table, trait)
        return row["text"]

    def _rewrite(self, old: Fact, text: str) -> Fact:
        aspect = "unwritten" if old.aspect in ("won", "lost") else old.aspect
        year = self.table.random.randint(self.intent.year, self.table.one(Setting).year)
        new = Fact(subject=old.subject, text=words.sentence(text), aspect=aspect, year=year)
        return replace(self.table, old, new)

    def _rename(self, answers: Mapping[str, str]) -> None:
        table = self.table
        if LOVE in answers:
            row = self._rows[f"love-{self.rat.id}"]
            descriptors.rename(table, self.rat, LOVE, answers[LOVE], row)
        for rat in living(table):
            trade = answers.get(key := f"profession-{rat.id}", rat.trade)
            prompt = f"{rat.short}'s Profession would go from {rat.trade} to {trade}. Allow it?"
            if trade != rat.trade and (
                rat is self.rat or table.confirm("permit", prompt, seat=rat.seat)
            ):
                descriptors.rename(table, rat, "profession", trade, self._rows.get(key))

    def _far(self, subject: str) -> int:
        """How many links lie between the Change and a subject. A Rat is off the web."""
        return self._distances.get(subject, 9)

    def _owner(self, fact: Fact) -> str:
        """The Rat whose life a fact is part of. A link is nobody's."""
        hatred = self.table.find(Hatred, fact.subject)
        return hatred.rat if hatred else fact.subject

    def _caption(self, fact: Fact) -> str:
        """How the Change reached a fact, and what the fact is about."""
        table = self.table
        if link := self.links.get(fact.subject):
            return f"Along the web: {listing(table.get(Hatred, end).name for end in link.ends)}"
        owner = table.get(Rat, self._owner(fact))
        if not (hatred := table.find(Hatred, fact.subject)):
            return "Close to home" if owner is self.felt_by else f"In {owner.short}'s life"
        near = fact.unsettled == self.timeline.number or not self._far(hatred.id)
        way = "It follows" if near else "Along the web"
        if fact.aspect in ("won", "lost"):
            return f"{way}: the day you {fact.aspect}"
        if fact.aspect != "standing":
            return f"{way}: {owner.short} and {hatred.name}"
        whose = f", which is {owner.short}'s concern" * (owner is not self.felt_by)
        return f"{way}: what became of {hatred.name}{whose}"

    def _show(self, changed: Mapping[str, str]) -> None:
        table, claims, number = self.table, self.claims, self.timeline.number
        new = [fact for fact in table.all(Fact) if fact.since == number]
        kept = [] if claims.free else sorted(claims.nailed)
        groups: dict[str, list[list[str]]] = {"Nailed down": []}
        for fact in new:
            caption = "Nailed down" if fact.nailed else changed.get(fact.id) or self._caption(fact)
            groups.setdefault(caption, []).extend(views.was_now(table, fact))
        groups["Nailed down"] += [["kept", f"{self.rat.short}'s {name.title()}"] for name in kept]
        table.say("reshape", "The present reshapes")
        for caption, rows in groups.items():
            if rows:
                table.say("timeline", caption, rows)
        if any(fact.aspect == "profession" and fact.subject == self.rat.id for fact in new):
            table.teach(rules.DESCRIPTORS)
        self._come_back(new)

    def _come_back(self, new: list[Fact]) -> None:
        """Land on one new fact: a complication if there is one, and the nearer home the better."""
        rat = actor(self.table)
        felt = [f for f in new if self._owner(f) == rat.id and f.aspect not in BEYOND_THE_GM]
        if rat.fate or not felt:
            return
        fact = max(felt, key=lambda fact: (not fact.nailed, fact.subject == rat.id))
        self.table.add(Echoed(id=fact.id))
        name = "arrival" if rat is self.rat else "echo/changed"
        brief = (
            f"The past has changed, and only {rat.name} remembers the old one. Show them finding "
            f"that this has always been true: {fact.text} Two or three sentences."
        )
        draft = line(self.table, name, fact=words.told(self.table, fact))
        self.table.narrate("aftermath", words.run_on(draft), brief)
