"""Making one Haunter. Quick creation is guided creation with every suggestion taken."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from shenk import Choice, Decision, Illegal, Lines, Number, Picks, Someone, Table, Text, Verb, fold
from shenk_haunters import rulebook
from shenk_haunters.rulebook import ARCS, ARRAYS, BONDS, KNACKS, ORIGINS
from shenk_haunters.rules import arcs, characters, citations
from shenk_haunters.rules.answers import ArcSpec, ComplicationSpec, MonsterSpec
from shenk_haunters.state import LINE, NAME, Archetype, Complication, Haunter, Options, archetypes
from shenk_haunters.table_gm.draw import Card, draw, draw_person, is_free, items

T = TypeVar("T")
URGE_PROMPTS = {
    "canny": "What are you obsessed with? It should be out of reach.",
    "grotesque": "Where do you go for Solace?",
    "savage": "What do you thirst for? Choose something that you are willing to see played out.",
}


@dataclass
class Sheet:
    """Asks the questions of character creation, and holds the result as `spec`.

    `wishes` replace the suggestions where they are legal: by question key, in the order asked.
    """

    table: Table
    guided: bool
    wishes: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.asked: list[Decision[Any]] = []
        self.answers: dict[str, list[Any]] = {}
        options = self.table.one(Options)
        kinds = archetypes(self.table)
        labels = {key: f"The {kind.name}: {kind.about}" for key, kind in kinds.items()}
        archetype = self._choose("archetype", "Which Archetype?", fold(options.archetype), labels)
        kind = self._kind = kinds[archetype]
        origins = {key: f"{origin.name}: {origin.about}" for key, origin in ORIGINS.items()}
        origin = self._choose("origin", "Which Origin?", options.origin, origins)
        if self.table.find(Archetype, archetype):
            self._card = self._card_for(kind)
        else:
            self._card = self._draw_unused(f"monster/{archetype}/{origin}", "text")
        traits, abilities = self._ask_traits(), self._ask_abilities(kind.powers)
        urge = self._ask_text("urge", URGE_PROMPTS.get(archetype, f"What is your {kind.urge} for?"))
        origin_is = self._ask_text("origin", f"What is your {ORIGINS[origin].trait}?")
        skills = items(self._card["skills"])
        if origin_is != self._card["origin"]:
            prompt = "Which two of these is it good for?"
            skills = self._ask(Picks("skills", prompt, skills, rulebook.SKILLS, 2, 2))
        examples = [key for key, arc in ARCS.items() if arc.origin == origin]
        haunter = self._haunter = Haunter(
            name="",
            archetype=archetype,
            abilities=abilities,
            urge_is=urge,
            origin=origin,
            origin_is=origin_is,
            skills=skills,
            arc=arcs.choose(self._ask, origin, self.table.random.choice(examples)),
        )
        self._ask_bond(options.bond)
        self._ask_complications()
        self._ask_dice(traits)
        self._ask_name()
        arc, colour = haunter.arc, haunter.colour
        self.spec = MonsterSpec(
            name=haunter.name,
            short=haunter.short,
            concept=haunter.concept,
            archetype=archetype,
            traits=traits,
            abilities=abilities,
            urge=urge,
            urges=[text for key, text in colour.items() if key.startswith("urge")],
            origin=origin,  # type: ignore[arg-type]
            origin_is=origin_is,
            arc=ArcSpec(arc.title, arc.triggers, arc.conclusion, arc.key),
            bond=haunter.bond,  # type: ignore[arg-type]
            bond_is=haunter.bond_is,
            contact=self.contact,
            knacks=haunter.knacks,
            complications=[
                ComplicationSpec(kind, one.name, one.rating)  # type: ignore[arg-type]
                for kind, one in haunter.complications.items()
            ],
            dice=list(haunter.dice.values()),
            skills=skills,
            crafts={key: text for key, text in colour.items() if not key.startswith("urge")},
        )

    def _ask(self, decision: Decision[T]) -> T:
        given = self.answers.setdefault(decision.key, [])
        with suppress(LookupError, Illegal):
            wish = decision.accept(self.wishes[decision.key][len(given)])
            decision = replace(decision, suggestion=wish)
        self.asked.append(decision)
        given.append(answer := self.table.ask(decision) if self.guided else decision.suggestion)
        return answer

    def _choose(self, key: str, prompt: str, wanted: str, options: Mapping[str, str]) -> str:
        draft = wanted if wanted in options else self.table.random.choice(list(options))
        return self._ask(Choice(key, prompt, draft, options))

    def _ask_text(self, field: str, prompt: str) -> str:
        return self._ask(Text(f"{field}_is", prompt, self._card[field], LINE)).rstrip(".") or "."

    def _draw_unused(self, name: str, field: str) -> Card:
        """Draw a card whose person is not in the story yet, or else rename them."""
        for _ in range(8):
            if is_free(self.table, (card := draw(self.table, name))[field], card["short"]):
                return card
        other = draw(self.table, f"name/{self.table.random.choice(['she', 'he'])}")
        return {
            **card,
            "text": card["text"].replace(card[field], other["name"]),
            field: other["name"],
            "short": other["short"],
        }

    def _card_for(self, kind: Archetype) -> Card:
        """Make up a monster's card for an Archetype from a file, which has none ready-made."""
        someone = draw_person(self.table, "", "", ())
        return {
            "text": someone.name,
            "short": someone.name.split()[0],
            "concept": f"a {kind.name}, {kind.about}"[:LINE],
            "traits": ", ".join(self.table.random.sample(kind.traits, 2)),
            "abilities": ", ".join(random_abilities(self.table, kind)),
            "urge": kind.urge_for or "what was taken from you",
            "origin": "the life that you have led",
            "skills": "talk, streets",
            "bane": "Iron",
            "flaw": "Single-Minded",
            **dict(zip(("urge 1", "urge 5", "urge 10"), kind.lines, strict=True)),
        }

    def _ask_traits(self) -> list[str]:
        options = {trait: trait.title() for trait in self._kind.traits}
        prompt, draft = "Which two Monstrous Traits?", items(self._card["traits"])
        return self._ask(Picks("traits", prompt, draft, options, 2, 2, rule=citations.TRAITS))

    def _ask_abilities(self, archetype: str) -> list[str]:
        draft, own = items(self._card["abilities"]), self._kind.abilities
        if archetype == "canny":
            options = {word: f"{word.title()} (a Mastery)" for word in rulebook.MASTERIES}
            options |= {word: f"{word.title()} (a Matter)" for word in rulebook.MATTERS}
            options = {word: label for word, label in options.items() if word in (own or options)}
            prompt = "Which three keywords does your magic have?"
            check, rule = characters.check_keywords, citations.KEYWORDS
            return self._ask(
                Picks("keywords", prompt, draft, options, 3, 3, check=check, rule=rule)
            )
        if archetype == "grotesque":
            options = {
                key: f"The {key.title()}: {one.tag}-5" for key, one in rulebook.TORMENTS.items()
            }
            options = {key: label for key, label in options.items() if key in (own or options)}
            torment = Choice("torment", "Which Torment?", draft[0], options, rule=citations.TORMENT)
            return [self._ask(torment)]
        prompt = "In which two circumstances are you most dangerous?"
        options = {one: one for one in own} or rulebook.CIRCUMSTANCES
        question = Picks(
            "circumstances", prompt, draft, options, 2, 2, rule=citations.CIRCUMSTANCES
        )
        if not isinstance(chosen := self._ask(question.or_else(own="write your own")), Verb):
            return chosen
        prompt, draft = "Two Territories, Threats or Triggers:", [options[c] for c in draft]
        typed = Lines("own_circumstances", prompt, draft, 2, NAME, rule=citations.CIRCUMSTANCES)
        while len(set(written := self._ask(typed))) != 2:
            self.table.say("warning", str(citations.CIRCUMSTANCES))
        known = {fold(label): key for key, label in rulebook.CIRCUMSTANCES.items()}
        return [known.get(fold(one), one) for one in written]

    def _ask_bond(self, wanted: str) -> None:
        haunter = self._haunter
        kinds = {key: f"{bond.name}: {bond.about}" for key, bond in BONDS.items()}
        haunter.bond = self._choose("bond", "What ties you to humanity?", wanted, kinds)
        card = self._bond_card = self._draw_unused(f"bond/{haunter.bond}", "contact")
        haunter.bond_is = self._ask(Text("bond_is", "Who or what is it?", card["text"], LINE))
        self.contact = Someone(card["contact"], card["short"], card["role"])
        if haunter.bond_is != card["text"]:
            name = self._ask(
                Text("contact", "Which one person stands for it?", card["contact"], NAME)
            )
            self.contact = Someone(name, short_name(name), f"who stands for {haunter.bond_is}")
        count = BONDS[haunter.bond].knacks
        options = {key: "{}, {} XP: {}".format(*knack) for key, knack in KNACKS.items()}
        cheap = self.table.random.choice([key for key, knack in KNACKS.items() if knack.price == 5])
        draft = [cheap, *self.table.random.sample([k for k in KNACKS if k != cheap], count - 1)]
        prompt = f"Which {count} Knacks can it offer? You buy them later, with XP."
        haunter.knacks = self._ask(
            Picks("knacks", prompt, draft, options, count, count, rule=citations.KNACK_COUNT)
        )

    def _ask_complications(self) -> None:
        taken, rule = self._haunter.complications, citations.COMPLICATION_CHOICE

        def check(kind: str) -> None:
            if kind in taken:
                raise rule.forbids(f"You already have a {kind.title()}.")

        kinds = {kind: f"{kind.title()}: {what}" for kind, what in rulebook.COMPLICATIONS.items()}
        kinds["none"] = "None"
        for prompt in ("A Complication? It earns XP, and raises your Urge.", "And a second?"):
            draft = self.table.random.choice([k for k in rulebook.COMPLICATIONS if k not in taken])
            kind = self._ask(Choice("complication", prompt, draft, kinds, check=check, rule=rule))
            if kind == "none":
                return
            drafted = {**self._card, **self._bond_card}[kind]
            name = self._ask(Text(kind, f"What is your {kind.title()}?", drafted, NAME))
            prompt = "Rated 1, 3 or 5? That is the XP, and the Urge, each time."
            rating = self.table.random.choice([*rulebook.RATINGS, 3])
            question = Number(
                "rating", prompt, rating, 1, 5, check=characters.check_rating, rule=rule
            )
            taken[kind] = Complication(name, self._ask(question))

    def _ask_dice(self, monstrous: list[str]) -> None:
        arrays = {
            " ".join(f"d{die}" for die in array): array for array in self._kind.arrays or ARRAYS
        }
        draft = self.table.random.choice(list(arrays))
        options = {name: name for name in arrays}
        left = list(
            arrays[self._ask(Choice("array", "Which dice?", draft, options, rule=citations.ARRAYS))]
        )
        for trait in (*monstrous, "origin", "bond"):
            options = {f"d{die}": f"d{die}" for die in left}
            prompt = f"Which is for {self._haunter.label(trait)}?"
            die = int(
                self._ask(Choice("die", prompt, f"d{left[0]}", options, rule=citations.ARRAYS))[1:]
            )
            self._haunter.dice[trait] = die
            left.remove(die)

    def _ask_name(self) -> None:
        def check(name: str) -> None:
            if name != card["text"] and not is_free(self.table, name, short_name(name)):
                raise Illegal(f"Someone already goes by {short_name(name)}. Choose a name apart.")

        haunter, card = self._haunter, self._card
        haunter.name = self._ask(
            Text("name", "What are you called?", card["text"], NAME, check=check)
        )
        haunter.aliases = [
            card["short"] if haunter.name == card["text"] else short_name(haunter.name)
        ]
        haunter.concept = self._ask_text("concept", "And what are you, in a line?")
        if (haunter.concept, haunter.urge_is) == (card["concept"], card["urge"]):
            fields = ("craft", "relic", "urge 1", "urge 5", "urge 10")
            haunter.colour = {field: card[field] for field in fields if field in card}


def random_abilities(table: Table, kind: Archetype) -> list[str]:
    """Pick a legal set of abilities for an Archetype, at random."""
    lists = {
        "canny": [*rulebook.MASTERIES, *rulebook.MATTERS],
        "grotesque": list(rulebook.TORMENTS),
    }
    among = kind.abilities or lists.get(kind.powers, list(rulebook.CIRCUMSTANCES))
    shuffled = table.random.sample(among, len(among))
    if kind.powers == "canny":  # a Canny needs a Mastery and a Matter
        groups = (rulebook.MASTERIES, rulebook.MATTERS)
        shuffled[:0] = (next(one for one in shuffled if one in group) for group in groups)
    return list(dict.fromkeys(shuffled))[: rulebook.ABILITIES[kind.powers]]


_HONORIFICS = (
    *("the", "a", "old", "mr", "mrs", "ms", "miss", "dr", "doctor", "sir", "lady", "lord"),
    *("father", "mother", "sister", "brother", "aunt", "uncle", "captain", "saint", "madame"),
)


def short_name(name: str) -> str:
    first = name.split()[0]
    return name if fold(first).strip(".") in _HONORIFICS else first.rstrip(",")
