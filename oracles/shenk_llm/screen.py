"""The screen: telltale wording that shows a sentence to be dishonest. It understands nothing.

docs/measurements.md has how much it catches, and how often it is wrong.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from shenk import Safety, keywords
from shenk_llm import telltales

_QUOTED = re.compile(r"""“[^”]*(?:”|$)|"[^"]*(?:"|$)|(?<!\w)['‘](?:[^'’]|['’]\w)+['’](?!\w)""")


@dataclass(frozen=True, kw_only=True)
class Screen:
    """`granted` is what the player and the draft have said already, which the model may repeat."""

    safety: Safety = field(default_factory=Safety)
    names: Sequence[str] = ()
    granted: str = ""
    outcome: str = ""
    averted: str = ""
    statistics: Sequence[str] = ()
    english: bool = True
    in_story: bool = True

    def fault(self, sentence: str) -> str:
        """`line`, `numbers`, `chatter`, `outcome` or `acts`, or nothing if it may be shown."""
        if self.safety.crosses(sentence):
            return "line"
        if not self.in_story:
            return ""
        sentence = sentence.strip()
        narration = _QUOTED.sub("“”", sentence).replace("’", "'")
        if self._invents_numbers(sentence):
            return "numbers"
        if not self.english:
            return ""
        if telltales.CHATTER.search(narration):
            return "chatter"
        if self._reverses(narration):
            return "outcome"
        return "acts" if self._acts(narration, " ".join(_QUOTED.findall(sentence))) else ""

    def _invents_numbers(self, sentence: str) -> bool:
        found = [*telltales.MECHANICS.finditer(sentence)]
        for name in self.statistics:
            found += re.finditer(telltales.STATISTIC.replace("NAME", re.escape(name)), sentence)
        return any(hit[0].lower() not in self.granted.lower() for hit in found)

    def _reverses(self, narration: str) -> bool:
        wrong = {"failure": telltales.SUCCESS, "success": telltales.FAILURE}.get(self.outcome)
        for clause in re.split(r"[;:—]|\bbut\b", narration) if wrong else ():
            hit = wrong and wrong.search(clause)
            asserted = hit and not telltales.DENIAL.search(clause[: hit.start()])
            if hit and asserted and hit[0].lower() not in self.granted.lower():
                return True
            stake = keywords(self.averted) - keywords(" ".join(self.names))
            told = len(stake) > 1 and 3 * len(stake & keywords(clause)) >= 2 * len(stake)
            denied = telltales.DENIAL.search(clause) and not telltales.DENIAL.search(self.averted)
            if told and not denied and stake & keywords(clause) - keywords(self.granted):
                return True
        return False

    def _acts(self, narration: str, speech: str) -> bool:
        granted = set(map(_stem, re.findall(r"[a-z]+", self.granted.lower())))
        feelings = (hit[hit.lastindex or 0] for hit in telltales.FEELING.finditer(narration))
        if any(_stem(feeling) not in granted for feeling in feelings):
            return True
        subject = "|".join(["[Yy]ou", "I", *map(re.escape, self.names)])
        for hit in re.finditer(telltales.DEED.replace("WHO", subject), narration):
            verb = _stem(hit["verb"])
            if speech and verb in _SPEAKING:
                if 2 * len(keywords(speech) - keywords(self.granted)) >= len(keywords(speech)):
                    return True
            elif verb not in _PASSIVE and not granted & _alike(verb):
                return True
        return False


def _stem(word: str) -> str:
    word = telltales.IRREGULAR.get(word := word.lower(), word)
    return re.sub(r"(?<=\w{2})(ies|ied|ing|ed|es|e|s|y)$", "", word)[:5]


def _alike(verb: str) -> set[str]:
    return {verb}.union(*(group for group in _GROUPS if verb in group))


_PASSIVE = set(map(_stem, telltales.PASSIVE.split()))
_GROUPS = [set(map(_stem, line.split())) for line in telltales.ALIKE.splitlines()]
_SPEAKING = _GROUPS[0]
