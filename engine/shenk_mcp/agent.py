"""The chat app as GM. It gets a model's prompts, without the story that its chat already holds."""

from typing import Any

from shenk.campaign.loop import Campaign
from shenk.core.decisions import Decision
from shenk.core.oracles import Fitting
from shenk.core.prose import SKIP, Passage
from shenk.core.style import Style
from shenk.gm.seats import Briefing, GameMaster
from shenk_llm import schemas, tasks
from shenk_llm.knowledge import Knowledge
from shenk_llm.memory import Memory
from shenk_llm.style import sentences_for

BUDGET = 12_000  # tokens
PLACEHOLDER = "(This was told in the chat.)"


class Agent(GameMaster):
    """A passage is answered at once with its draft, which the app's own words later replace."""

    name = "agent"

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.passages: list[dict[str, str]] = []  # each answered passage's draft, text and brief

    def takes(self, decision: Decision[Any]) -> bool:
        if isinstance(decision, Passage):
            return decision.leads_on or bool(decision.brief)
        return not isinstance(decision, Fitting) and bool(
            decision.brief and schemas.fields_of(decision)
        )

    def answer(self, decision: Decision[Any], briefing: Briefing) -> str:
        assert isinstance(decision, Passage)
        if decision.leads_on:
            return Passage.LATER
        brief = self.memory.templates.render(
            "prose",
            decision=decision,
            brief=Knowledge(briefing).cleared(decision.brief),
            sentences=sentences_for(decision, Style.of(briefing.world)),
            offered=decision.offered[:5],
            **dict.fromkeys(("said", "told", "fault", "draft"), ""),
        )
        draft = PLACEHOLDER if decision.suggestion == SKIP else decision.suggestion
        text = "" if decision.improvise else draft
        self.passages.append({"draft": draft, "text": text, "brief": brief})
        return draft

    def guidance(self, campaign: Campaign) -> str:
        """How to run this game, and all that is known of this campaign but its secrets."""
        return str(self.memory.prompt(_knowledge(campaign), "chat", "", in_chat=True))

    def question(self, campaign: Campaign, decision: Decision[Any]) -> dict[str, Any]:
        """The prompt and the schema of one of the GM's decisions."""
        known = _knowledge(campaign)
        decision = schemas.without_barred(decision, known.safety)
        prompt = tasks.authoring(known, decision, self.memory, in_chat=True)
        schema = schemas.reply_schema(decision)["properties"]["answer"]
        return {"prompt": prompt.task[prompt.shared :].strip(), "schema": _compact(schema)}


def _knowledge(campaign: Campaign) -> Knowledge:
    world, past = campaign.world, campaign.past()
    return Knowledge(Briefing(game=campaign.game, world=world, past=past, stream=lambda text: None))


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    """Strip a schema's descriptions, which the prompt already has."""
    bare = {key: value for key, value in schema.items() if key != "description"}
    if "properties" in bare:
        bare["properties"] = {name: _compact(one) for name, one in bare["properties"].items()}
    return bare | ({"items": _compact(bare["items"])} if "items" in bare else {})
