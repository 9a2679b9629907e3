"""Making one Rat. A quick Rat is a guided one who takes every suggestion."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import msgspec

from shenk import Choice, Decision, Illegal, Number, Spread, Table, Text, Verb, fold, named_in
from shenk_rats import grammar
from shenk_rats.names import aliases, given_name, guess_kind, love_kind
from shenk_rats.rules import characters, citations
from shenk_rats.rules.answers import HatredSpec, RatSpec
from shenk_rats.rules.characters import COSTS, POINTS_PER_HATE, RIVAL_HATE
from shenk_rats.state import FACT, KINDS, NAME, Hatred, Options, Rat, Setting
from shenk_rats.table_gm.draw import draw, file_row, line, new_home, unused_name

T = TypeVar("T")


class Description(NamedTuple):
    """A Rat as the player described them. Each hatred is a name, a kind and a reason."""

    name: str
    age: int
    love: str
    profession: str
    hatreds: list[tuple[str, str, str]]


@dataclass
class Sheet:
    """Builds a Rat who is not in the game yet, asking the player if `guided`."""

    table: Table
    guided: bool
    rival: bool = False
    description: Description | None = None
    hatreds: list[tuple[Hatred, Mapping[str, str]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rat = self._choose_name_and_age()
        self._choose_hatreds()
        self._choose_descriptors()
        self._buy_traits()

    def spec(self) -> RatSpec:
        """The Rat, with the rest of their life rolled."""
        table, rat, hatreds = self.table, self.rat, []
        now = table.one(Setting).year
        for hatred, row in self.hatreds:
            years = [now - table.random.randint(3, min(20, now - rat.born - 5))]
            for _ in range(3):
                years.append(table.random.randint(years[-1], now))
            fields = {**row, "short": "", "aliases": hatred.aliases, "year": years[0]}
            hatreds.append(msgspec.convert(fields | {"years": years[1:3]}, HatredSpec))
        return RatSpec(
            name=rat.name,
            short=rat.short,
            age=now - rat.born,
            profession=rat.trade,
            love=rat.loves,
            love_kind="person" if rat.love_kind == "person" else "thing",
            bond=line(table, f"bond/{rat.love_kind}", rat),
            hatreds=hatreds,
            home=new_home(table, rat),
            skills=rat.skills,
            pools=rat.pools,
        )

    def _ask(self, decision: Decision[T]) -> T:
        if self.description and decision.key in Description._fields:
            return decision.accept(getattr(self.description, decision.key))
        return self.table.ask(decision) if self.guided else decision.suggestion

    def _typed_or_rolled(self, key: str, prompt: str, name: str) -> tuple[str, Mapping[str, str]]:
        """The answer, and the row that it came from if it was rolled."""
        while True:
            row = draw(self.table, name, self.rat)
            question = Text(key, prompt, row["text"], NAME).or_else(roll="suggest another")
            if not isinstance(answer := self._ask(question), Verb):
                return answer, row if answer == row["text"] else {}

    def _choose_name_and_age(self) -> Rat:
        def check(name: str) -> None:
            characters.check_name(self.table, given_name(name))

        name: str | Verb = Verb("roll")
        while isinstance(name, Verb):
            rolled = unused_name(self.table)["name"]
            prompt = f"What is {'this rival' if self.rival else 'your Rat'} called?"
            question = Text("name", prompt, rolled, NAME, check=check)
            name = self._ask(question.or_else(roll="suggest another"))
        prompt = "How old? A Rat can go back as far as their birth."
        age = self._ask(Number("age", prompt, self.table.random.randint(28, 60), 10, 100))
        return Rat(
            name=name,
            aliases=[given_name(name)],
            born=self.table.one(Setting).year - age,
            rival=self.rival,
            changed=self.rival,
        )

    def _choose_hatreds(self) -> None:
        options = self.table.one(Options)
        least = most = RIVAL_HATE if self.rival else options.hate
        if self.guided and not self.rival:
            most = max(least, options.max_hate)
            kinds = "a person or group, an idea, an object, an activity or a place"
            self.table.say("aside", f"Name {least} to {most} hatreds. Each is {kinds}.")
        for name, kind, reason in self.description.hatreds if self.description else ():
            if not self._is_taken(name := grammar.as_theirs(self.rat, name)):
                self._add_hatred(self._generic_row(name, kind) | {"reason": reason})
        while len(self.hatreds) < most:
            row = self._roll_hatred()
            verbs = {"roll": "suggest another", "edit": "take this one, and write its reason"}
            if len(self.hatreds) >= least:
                verbs["done"] = "that is all of them"
            question = Text(
                "hatred",
                f"Hatred {len(self.hatreds) + 1}: who or what?",
                row["name"],
                NAME,
                check=self._check_hatred,
                preview=lambda name, row=row: row["reason"] if name == row["name"] else "",  # type: ignore[misc]
            )
            match self._ask(question.or_else("done" if "done" in verbs else "", **verbs)):
                case Verb("done"):
                    return
                case Verb("edit"):
                    self._add_hatred(self._write_hatred(row["name"], row["kind"]))
                case str(name) if name == row["name"]:
                    self._add_hatred(row)
                case str(name):
                    self._add_hatred(self._write_hatred(name, guess_kind(name)))

    def _check_hatred(self, name: str) -> None:
        """Refuse a hatred that this Rat has already. One that another Rat has is shared."""
        name = fold(grammar.as_theirs(self.rat, name))
        if any(fold(hatred.name) == name for hatred, _ in self.hatreds):
            raise Illegal("That is in the web already. Name something else.")

    def _is_taken(self, name: str) -> bool:
        hatreds = (*named_in(self.table, name, Hatred), *(hatred for hatred, _ in self.hatreds))
        return any(fold(hatred.name) == fold(name) for hatred in hatreds)

    def _roll_hatred(self) -> Mapping[str, str]:
        """Roll a hatred: a person first, then a spread of kinds."""
        if own := file_row(self.table, "hatred", lambda row: not self._is_taken(row["name"])):
            own = {key: text.replace("{rat}", self.rat.short) for key, text in own.items()}
            return self._generic_row(own["name"], own["kind"]) | own
        kinds = Counter(hatred.kind for hatred, _ in self.hatreds)
        for _ in range(40):
            row = draw(self.table, "hatred", self.rat)
            wanted = kinds[row["kind"]] <= kinds.total() // 4 if kinds else row["kind"] == "person"
            if wanted and not self._is_taken(row["name"]):
                return row
        name = unused_name(self.table)["name"]  # the setting has run out of hatreds
        return self._generic_row(
            f"{name} {kinds.total()}" if self._is_taken(name) else name, "person"
        )

    def _generic_row(self, name: str, kind: str) -> dict[str, str]:
        """A row for a hatred that is in no table."""
        row = {"name": name, "kind": kind}
        for aspect in ("reason", "standing", "hold"):
            row[aspect] = line(self.table, f"{aspect}/{kind}", self.rat, hatred=name)
        return row

    def _write_hatred(self, name: str, kind: str) -> Mapping[str, str]:
        kind = self._ask(Choice("kind", "What sort of hatred is that?", kind, KINDS))
        row = self._generic_row(grammar.as_theirs(self.rat, name), kind)
        prompts = {"reason": "Why the hatred?", "standing": "And what is true of it today?"}
        for aspect, prompt in prompts.items():
            row[aspect] = grammar.sentence(self._ask(Text(aspect, prompt, row[aspect], FACT)))
        return row

    def _add_hatred(self, row: Mapping[str, str]) -> None:
        hatred = Hatred(name=row["name"], kind=row["kind"], reason=row["reason"])
        hatred.aliases = aliases(hatred.name, hatred.kind)
        if short := row.get("short"):
            hatred.aliases = list(dict.fromkeys([short, *hatred.aliases]))
        self.hatreds.append((hatred, row))

    def _choose_descriptors(self) -> None:
        rat = self.rat
        love, row = self._typed_or_rolled("love", "Who or what is the one Love?", "love")
        rat.loves = grammar.as_theirs(rat, love)
        guess = love_kind(love)
        kinds = {"person": "Someone", "thing": "Something: an object, place, idea or activity"}
        rat.love_kind = row.get("kind") or self._ask(Choice("kind", "Which is that?", guess, kinds))
        rat.trade, row = self._typed_or_rolled("profession", "What Profession?", "profession")
        rat.skills = row.get("skills", "").split()

    def _buy_traits(self) -> None:
        hate = len(self.hatreds)
        points, safe = POINTS_PER_HATE * hate, characters.safe_love(hate)

        def check(bought: Mapping[str, int]) -> None:
            if not bought.get("love"):
                raise Illegal("Love starts at 1 or more: a Rat without it is finished.")

        def caution(bought: Mapping[str, int]) -> str:
            if bought["love"] >= safe:
                return ""
            return f"Love below {safe} is fragile at Hate {hate}: a Change or two may end it."

        if self.guided:
            self.table.teach(citations.POINT_BUY)
        bought = self._ask(
            Spread(
                "traits",
                f"Spend {points} points: Love costs 5, Ability 2 and Profession 1.",
                characters.usual_pools(hate),
                {pool: points // cost for pool, cost in COSTS.items()},
                points,
                points,
                COSTS,
                check=check,
                preview=caution,
            )
        )
        if warning := caution(bought):
            self.table.say("warning", f"{warning} /undo spends them again.")
        self.rat.pools = {pool: bought.get(pool, 0) for pool in COSTS}
