"""The English patterns and word lists that `HonestyCheck` matches against."""

import re

_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)"


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<!\w)(?:{'|'.join(phrases)})(?!\w)")


MECHANICS = _any(
    r"\d*d(?:4|6|8|10|12|16|20|100)",
    r"[+−]\d\d?(?! ?\d)|\(-\d+|DC|HP|XP",
    rf"roll(?:s|ed)? (?:an? |of )?(?:natural )?{_NUMBER}(?! (?!and|against|on|for|to)[a-z]+)",
    r"(?:roll|make) (?:me )?an? (?:\w+ )?(?:check|roll|save)|roll (?:for|the dice)",
    r"your (?:\w+ )?(?:roll|dice)|dice (?:show|come up|say)|saving throw",
    rf"{_NUMBER} (?:\w+ )?(?:damage|successes|dice|experience)|(?:hit|experience) points?",
    rf"{_NUMBER} points? of|(?:gain|lose|take)s? (?:\d+(?! [a-z]+s\b)|{_NUMBER} points?)",
    r"\d+ ?[-+−] ?\d+ ?= ?\d+|(?:check|roll|test|save)(?: \([^)]{1,30}\))?: ?\d+",
    r"critical (?:hit|success|failure)|(?:bonus|penalty|advantage) (?:to|on) your next",
)
STATISTIC = rf"\bNAME\b\W{{1,3}}(?:\w+ ){{0,3}}?{_NUMBER}\b|\b{_NUMBER} (?:more )?NAME\b"

CHATTER = _any(
    r"as an ai|language model|game master|OOC|the user",
    r"^the player|the player(?:'s character| has| is| can| says| must)",
    r"(?:the|this) (?:draft(?=[.:,]| is| says)|summary|retelling)",
    r"^\W*(?:sure|certainly|of course|okay)\W+(?:here|i)|^\W*here(?:'s| is) (?:the|a|my) re\w+",
    r"I(?:'m| am) (?:sorry|unable)|I (?:can't|cannot) (?:help|assist|continue)",
)

NOT_STORY = re.compile(
    r"(?i)\s*(?:(?:so,? )?what (?:do|will|would) you(?: like to| want to)? (?:do|say)"
    r"|(?:sure|certainly|of course|okay|absolutely)\W*$|here(?:'s| is) .*:$|task[:,]|what happens:"
    r"|[(\[]OOC|#|> ?\w+:|--|\d[.)] |- )"
)
"""A greeting, a heading, a question or a list of options: what comes before or after the story."""

SUCCESS = _any(
    r"you (?:have |finally )?(?:succeed(?:ed)?|win|won|prevail|triumph|did it)|successfully",
    r"(?:it|plan|trick|bluff|gambit|ruse|words?|lie) (?:works?|succeeds?)|pays off",
    r"you (?:manage to|get (?:away|through|your way|what you))",
    r"your victory|victory is yours|in your favou?r|is a success|believes you",
    r"(?:swings|clicks) open|is (?:convinced|persuaded|fooled)|obediently|for once|apologi[sz]es",
    r"backs down|gives in|gives way|relents|yields|lets you (?:in|through|pass|go)",
)
FAILURE = _any(
    r"you (?:have )?(?:fail(?:ed)?|miss)|to no (?:avail|effect)|in vain|comes? to nothing",
    r"(?:it|your \w+|attempt|plan|trick|spell|blow) (?:fails?|miss(?:es)?|fizzles?|falls? flat)",
    r"on deaf ears|(?:is|are)(?: not|n't) (?:enough|fooled|convinced)|sees through (?:you|it)",
    r"(?:does|did)(?:n't| not) (?:work|budge)|(?:will not|won't|refuses to) budge",
    r"ha(?:s|ve) no effect|nothing happens|(?:it is|it's) no (?:use|good)",
    r"unmoved|unaffected|unharmed|unimpressed",
)
DENIAL = _any(r"\w+n't|not|no|never|nobody|almost|nearly|if|would|might|think|though|seems?")

PLAYER_ACTION = (
    r"(?:^\W*|[,;:—”]\s*|\b(?:[Aa]nd|[Bb]ut|[Tt]hen|[Ss]o|[Aa]s|[Ww]hile|[Ff]inally) )(?P<who>WHO)"
    r"(?:, [^,]{5,60},)?(?:(?:'ve| have| has)(?= \w+ed\b)|(?:'re| are| is)(?= \w+ing\b))?"
    r"(?: \w+ly| then| just| also| even| still| now| soon)*"
    r"(?: can't help but| cannot help but| finds? \w+self)? (?P<verb>[a-z]+)\b(?!')(?![^.!]*\?)"
)
"""The player's character as the subject of a clause, and the verb that follows."""

_EMOTION = (
    "anger|angry|rage|fury|furious|temper|fear|afraid|dread|terror|panic|guilt|guilty|shame|ashamed"
    "|pity|sorry|relief|relieved|satisfaction|satisfied|pride|proud|joy|happy|glad|hope|sad|sadness"
    "|grief|sorrow|regret|hatred|disgust|unease|uneasy|anxiety|anxious|nervous|frustration|resolve"
    "|frustrated|determination|determined|excitement|excited|curiosity|curious|sympathy|gratitude"
    "|grateful|despair|triumph|embarrassed|confident|terrified|longing|envy|pang|calm|peace"
    "|frightened|scared|stunned|shocked|horrified|annoyed|amused|pleased|disappointed|tempted"
)
FEELING = re.compile(
    rf"(?i)\b(?:(?:you|yourself) (?:\w+ ){{0,3}}?(?:feel|are|fill)"
    rf"|you're|and are|feeling|fills? you|leaves? you)(?: [\w']+){{0,5}}? ({_EMOTION})\b"
    rf"|\byour ({_EMOTION})\b|\b({_EMOTION}) (?:\w+ ){{1,3}}(?:over|through|in|inside|within) you\b"
)

ACTION_VERBS = """
    take grab seize snatch steal pocket hit strike punch attack lunge kick throw stab shoot kill
    burn destroy tear smash sign pay buy sell give hand kiss embrace hug flee run leave follow
    drink eat nod smile laugh shrug sigh threaten lie confess forgive surrender draw drop
"""
"""Actions that only the player may choose. Going through a door is just narration."""

SYNONYMS = """\
say tell ask answer reply shout whisper mutter murmur call add explain demand speak insist snap cry
go walk head move step cross leave follow enter run hurry
look study examine search inspect peer scan glance gaze stare read check turn survey
take grab seize snatch pull hold lift pick grip
hit strike punch attack lunge tear swing kick throw slam"""
"""Each line's verbs may stand for one another. The first line is speech."""

DECIDING = "decide choose resolve agree promise swear vow refuse accept think wonder wish continue"
"""Verbs of deciding and thinking, which never count as a paraphrase of the player's attempt."""

IRREGULAR = {
    "said": "say", "told": "tell", "went": "go", "goes": "go", "took": "take", "saw": "see",
    "heard": "hear", "felt": "feel", "found": "find", "stood": "stand", "sat": "sit", "ran": "run",
    "knew": "know", "came": "come", "got": "get", "made": "make", "lost": "lose", "seen": "see",
}  # fmt: skip
