"""The honesty check: pattern matching for sentences that a narrator must not write.

docs/measurements.md has how much it catches, and how often it is wrong.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from shenk import Safety, keywords
from shenk_llm import honesty_patterns

_QUOTED = re.compile(r"""“[^”]*(?:”|$)|"[^"]*(?:"|$)|(?<!\w)['‘](?:[^'’]|['’]\w)+['’](?!\w)""")


@dataclass(frozen=True, kw_only=True)
class HonestyCheck:
    """Checks narrated sentences. The model may repeat what the player `said` or the `draft` has."""

    safety: Safety = field(default_factory=Safety)
    names: Sequence[str] = ()
    said: str = ""
    draft: str = ""
    outcome: str = ""
    averted: str = ""
    statistics: Sequence[str] = ()
    english: bool = True
    in_story: bool = True

    @property
    def allowed(self) -> str:
        return f"{self.said} {self.draft}"

    def fault(self, sentence: str, *, first: bool = False) -> str:
        """The sentence's fault: `line`, `veil`, `numbers`, `chatter`, `outcome`, `acts` or ""."""
        if self.safety.crosses(sentence):
            return "line"
        if not self.in_story:
            return ""
        if self.safety.bars(sentence):
            return "veil"
        sentence = sentence.strip()
        narration = _QUOTED.sub("“”", sentence).replace("’", "'")
        if self._invents_numbers(sentence):
            return "numbers"
        if not self.english:
            return ""
        if (chatter := honesty_patterns.CHATTER.search(narration)) and self._is_invented(chatter):
            return "chatter"
        if self._reverses_outcome(narration):
            return "outcome"
        # An outcome may open by showing the attempt, in words that the player did not use.
        shared = keywords(self.said) & keywords(narration) - keywords(" ".join(self.names))
        attempt = self.said and (len(shared) > 1 or (first and bool(self.outcome or shared)))
        speech = " ".join(_QUOTED.findall(sentence))
        return "acts" if self._acts_for_player(narration, speech, bool(attempt)) else ""

    def _is_invented(self, words: re.Match[str]) -> bool:
        return words[0].lower() not in self.allowed.lower()

    def _invents_numbers(self, sentence: str) -> bool:
        found = [*honesty_patterns.MECHANICS.finditer(sentence)]
        for name in self.statistics:
            found += re.finditer(
                honesty_patterns.STATISTIC.replace("NAME", re.escape(name)), sentence
            )
        return any(map(self._is_invented, found))

    def _reverses_outcome(self, narration: str) -> bool:
        opposites = {"failure": honesty_patterns.SUCCESS, "success": honesty_patterns.FAILURE}
        wrong = opposites.get(self.outcome)
        for clause in re.split(r"[;:—]|\bbut\b", narration) if wrong else ():
            hit = wrong and wrong.search(clause)
            asserted = hit and not honesty_patterns.DENIAL.search(clause[: hit.start()])
            if hit and asserted and self._is_invented(hit):
                return True
            stake = keywords(self.averted) - keywords(" ".join(self.names))
            told = len(stake) > 1 and 3 * len(stake & keywords(clause)) >= 2 * len(stake)
            denied = honesty_patterns.DENIAL.search(clause) and not honesty_patterns.DENIAL.search(
                self.averted
            )
            if told and not denied and stake & keywords(clause) - keywords(self.allowed):
                return True
        return False

    def _acts_for_player(self, narration: str, speech: str, attempt: bool) -> bool:
        allowed = _stems(self.allowed)
        feelings = (hit[hit.lastindex or 0] for hit in honesty_patterns.FEELING.finditer(narration))
        if any(_stem(feeling) not in allowed for feeling in feelings):
            return True
        # Allow synonyms, but only of verbs that the player or the draft gave to the character.
        theirs = " ".join(re.findall(r"(?i)\byou\b[^.;]*", self.draft))
        allowed.update(*(group for group in _SYNONYMS if group & _stems(f"{self.said} {theirs}")))
        subject = "|".join(["[Yy]ou", "I", *map(re.escape, self.names)])
        for hit in re.finditer(honesty_patterns.PLAYER_ACTION.replace("WHO", subject), narration):
            verb = _stem(hit["verb"])
            if speech and verb in _SPEECH_VERBS:
                if 2 * len(keywords(speech) - keywords(self.allowed)) >= len(keywords(speech)):
                    return True
            elif hit["who"] in self.names and hit["who"] not in self.draft:
                if verb not in allowed:  # the model has taken the character for its own
                    return True
            elif verb in _CHOICES and verb not in allowed and (verb in _DECIDING or not attempt):
                return True
        return False


def _stem(word: str) -> str:
    word = honesty_patterns.IRREGULAR.get(word := word.lower(), word)
    return re.sub(r"(?<=\w{2})(ies|ied|ing|ed|es|e|s|y)$", "", word)[:5]


def _stems(text: str) -> set[str]:
    return set(map(_stem, re.findall(r"[a-z]+", text.lower())))


_SYNONYMS = list(map(_stems, honesty_patterns.SYNONYMS.splitlines()))
_SPEECH_VERBS, _DECIDING = _SYNONYMS[0], _stems(honesty_patterns.DECIDING)
_CHOICES = _DECIDING | _stems(honesty_patterns.ACTION_VERBS)
