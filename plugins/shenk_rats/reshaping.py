"""Reshaping the Present: the GM spends Succeeds on whatever was not nailed down."""

from collections.abc import Mapping

from shenk import GM, NOTED, Fact, Form, Number, Picks, Table, Text, Timeline
from shenk_rats import deaths, descriptors, rules, words
from shenk_rats.claims import Claims, replace
from shenk_rats.dice import gm_roll
from shenk_rats.drafts import FACT, draw, line
from shenk_rats.intent import Intent
from shenk_rats.ripples import BEYOND_THE_GM, Ripples
from shenk_rats.state import Echoed, Hatred, Ledger, Options, Rat, Setting, actor, living

LOVE = "love"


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
        self.table, self.intent, self.claims, self.rat = table, intent, claims, intent.rat
        self.timeline = Timeline(table)
        # A rival's Change is told as the player feels it.
        self.felt_by = intent.target or intent.rat
        struck = [fact.subject for fact in claims.made if table.find(Hatred, fact.subject)]
        self.ripples = Ripples(table, [intent.hatred.id, *struck], self.felt_by)
        self._rows: dict[str, Mapping[str, str]] = {}  # those that suggested descriptors
        self._renamed: dict[str, str] = {}  # how each new descriptor came about, by its fact

    def play(self, succeeds: int) -> None:
        deaths.offer_reversals(self.table, self.rat)
        loose = {fact.id: fact for fact in self.ripples.ranked() if not self._kept(fact)}
        picks = self._choose(loose, succeeds)
        targets = {f"fact-{id}": loose[id] for id in picks if id != LOVE}
        twists = [f"new-{n + 1}" for n in range(succeeds - len(picks))]
        answers = self._word(targets, twists, love=LOVE in picks)

        captions = {key: self.ripples.caption(fact) for key, fact in targets.items()}
        captions = {
            self._rewrite(old, answers[key]).id: captions[key] for key, old in targets.items()
        }
        for key in twists:
            text = words.sentence(answers[key])
            self.timeline.add(Fact(subject=self.felt_by.id, text=text, aspect="life"))
        self._rename(answers)
        self._show(captions)

    def _kept(self, fact: Fact) -> bool:
        return fact.subject == self.rat.id and fact.aspect in self.claims.nailed

    def _choose(self, loose: Mapping[str, Fact], succeeds: int) -> list[str]:
        """Most Succeeds follow the damage. One reaches another Rat, and one comes home."""
        options = {id: fact.text for id, fact in loose.items()}
        if LOVE not in self.claims.nailed and not self.rat.fate:
            options[LOVE] = f"{self.rat.short}'s Love itself"
        others = [rat for rat in living(self.table) if rat is not self.rat]
        reserved = []
        if succeeds >= 2:
            reserved += [id for id, fact in loose.items() if self.ripples.owner(fact) in others][:1]
        if succeeds >= 4:
            home = [id for id, fact in loose.items() if fact.subject == self.felt_by.id]
            home = [id for id in home if loose[id].aspect != NOTED]
            home += [LOVE] if LOVE in options and not self.rat.rival else []
            # A blank keeps the Succeed back for something new.
            reserved.append(
                self.table.random.choice(["", "", *(id for id in home if id not in reserved)])
            )
        draft = [id for id in loose if id not in reserved][: succeeds - len(reserved)]
        draft += filter(None, reserved)
        prompt = f"GM, change up to {succeeds} of these. Each Succeed left over adds a new fact."
        brief = f"{self._brief()}\nWhich of these would then be otherwise? Up to {succeeds}."
        return self.table.ask(
            Picks("ripples", prompt, draft, options, 0, succeeds, seat=GM, brief=brief)
        )

    def _word(
        self, targets: Mapping[str, Fact], twists: list[str], *, love: bool
    ) -> dict[str, str]:
        """All the new facts, and any new descriptors, as one answer."""
        fields = []
        for key, old in targets.items():
            brief = f"one short sentence that is true instead of: {old.text}"
            draft = self.ripples.draft(old)
            fields.append(Text(key, f"Instead of “{old.text}”", draft, FACT, brief=brief))
        for key in twists:
            brief = f"one short sentence: a new complication in {self.felt_by.short}'s life"
            draft = self.ripples.twist()
            fields.append(Text(key, "Something new:", draft, FACT, brief=brief))
        brief = (
            f"{self._brief()}\nSay what else is different today because of it. Make each a "
            "surprising complication, in the third person and the present tense."
        )
        if love:
            fields.append(Text(LOVE, f"{self.rat.short}'s Love:", self._roll(LOVE, LOVE), FACT))
        fields += map(self._profession, self._employable())
        form = Form.of("reshape", "GM, the new present.", *fields, seat=GM, brief=brief)
        # A Succeed has to change something, so a fact that comes back as it was gets its draft.
        stale = {old.text for old in targets.values()}
        return {k: form.suggestion[k] if v in stale else v for k, v in self.table.ask(form).items()}

    def _brief(self) -> str:
        nailed = " ".join(f"“{fact.text}”" for fact in self.claims.made) or "nothing."
        return (
            f"{self.rat.name} went back to {self.intent.year} to do this: {self.intent.act}. "
            f"Now true, in their words, and never to be contradicted: {nailed}"
        )

    def _employable(self) -> list[Rat]:
        """Those whose Profession the GM may change."""
        kept = self.rat if "profession" in self.claims.nailed else None
        return [] if self.claims.free else [rat for rat in living(self.table) if rat is not kept]

    def _profession(self, rat: Rat) -> Text:
        key, chance = f"profession-{rat.id}", 0.3 if rat is self.rat else 0.15
        changes = rat is self.felt_by and self.table.random.random() < chance
        draft = self._roll(key, "profession") if changes else rat.trade
        return Text(key, f"{rat.short}'s Profession:", draft, FACT)

    def _roll(self, key: str, trait: str) -> str:
        self._rows[key] = draw(self.table, trait)
        return self._rows[key]["text"]

    def _rewrite(self, old: Fact, text: str) -> Fact:
        aspect = "unwritten" if old.aspect in ("won", "lost") else old.aspect
        year = self.table.random.randint(self.intent.year, self.table.one(Setting).year)
        new = Fact(subject=old.subject, text=words.sentence(text), aspect=aspect, year=year)
        return replace(self.table, old, new)

    def _rename(self, answers: Mapping[str, str]) -> None:
        table = self.table
        if LOVE in answers:
            self._change(self.rat, LOVE, answers[LOVE], self._rows[LOVE])
        for rat in self._employable():
            key = f"profession-{rat.id}"
            if (trade := answers[key]) == rat.trade:
                continue
            prompt = f"{rat.short}'s Profession would go from {rat.trade} to {trade}. Allow it?"
            if rat is self.rat or table.confirm("permit", prompt, seat=rat.seat):
                self._change(rat, "profession", trade, self._rows.get(key))

    def _change(self, rat: Rat, trait: str, name: str, row: Mapping[str, str] | None) -> None:
        how = self.ripples.explain("beloved" if trait == LOVE else trait, rat)
        if fact := descriptors.rename(self.table, rat, trait, name, row):
            self._renamed[fact.id] = how

    def _show(self, captions: Mapping[str, str]) -> None:
        """Was, how and now: first what the Rat nailed down, then what the world did about it."""
        table, claims, number = self.table, self.claims, self.timeline.number
        new = table.where(Fact, since=number)
        groups: dict[str, list[list[str]]] = {"Nailed down": []}
        for fact in new:
            caption = captions.get(fact.id) or self.ripples.caption(fact)
            rows = groups.setdefault("Nailed down" if fact.nailed else caption, [])
            if old := self.timeline.was(fact):
                rows.append(["was", words.told(table, old)])
            if how := self._how(fact):
                rows.append(["how", words.told(table, Fact(subject="", text=how))])
            rows.append(["now", words.told(table, fact)])
        for trait in [] if claims.free else sorted(claims.nailed):
            groups["Nailed down"].append(["kept", f"{self.rat.short}'s {trait.title()}"])
        table.say("reshape", "The present reshapes")
        for caption, rows in groups.items():
            if rows:
                table.say("timeline", caption, rows)
        if any(fact.aspect == "profession" and fact.subject == self.rat.id for fact in new):
            table.teach(rules.DESCRIPTORS)
        self._come_back([fact for fact in new if fact.aspect not in BEYOND_THE_GM])

    def _how(self, fact: Fact) -> str:
        """The chain of events behind a new fact, as long as it is the tables' own."""
        how = self.ripples.hows.get(fact.text) or self._renamed.get(fact.id, "")
        return words.shorten(self.table, how)

    def _come_back(self, new: list[Fact]) -> None:
        """Land on one new fact: a complication if there is one, and the nearer home the better."""
        rat = actor(self.table)
        felt = [fact for fact in new if self.ripples.owner(fact) is rat]
        if rat.fate or not felt:
            return
        fact = max(felt, key=lambda fact: (not fact.nailed, fact.subject == rat.id))
        self.table.add(Echoed(id=fact.id))
        name = "arrival" if rat is self.rat or rat is self.claims.rat else "tremor"
        brief = "The past has just changed, and everyone else takes this to have always been so."
        draft = line(self.table, name, fact=words.told(self.table, fact))
        self.table.narrate("aftermath", words.run_on(draft), brief)
