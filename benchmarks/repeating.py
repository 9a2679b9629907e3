"""How often the table GM repeats itself: `python benchmarks/repeating.py`.

Every suggestion is taken for 25 scenes. A sentence of the GM's, in a scene, in narration or in a
Reshaping, is a repeat if the same words have come before.
"""

from collections import Counter
from statistics import mean

from shenk import Seating, Spotlight, sentences
from shenk.campaign.loop import Campaign
from shenk.campaign.start import new_log
from shenk.gm.seats import Seats
from shenk.plugins.options import Amendment
from shenk.plugins.registry import Plugins

SCENES = 25
SETTINGS = ("modern", "medieval", "japan", "colonial", "moon", "own")
GAMES = [("rats", {"setting": setting}) for setting in SETTINGS]
GAMES += [("haunters", {"archetype": archetype}) for archetype in ("canny", "grotesque", "savage")]


def played(game, options, seed):
    """All that is shown in the first scenes, and each question with its suggestion."""
    plugins, seating, asked = Plugins(), Seating(gm="tables"), []
    log = new_log(plugins.game(game), seed, Amendment(settings=dict(options)))
    campaign = Campaign(log, plugins, Seats(plugins.gm(seating), False, seating))
    campaign.resume()
    while (decision := campaign.decision) and campaign.world.one(Spotlight).scene <= SCENES:
        asked.append(f"{decision.prompt} {decision.hint()}")
        campaign.answer(decision.read(""))
    return campaign.history.shown(), asked


def repeated(events):
    """The share of the GM's sentences that are repeats."""
    told = [event.text for event in events if event.kind in ("scene", "narration")]
    told += [row[1] for event in events for row in event.rows if row[0] in ("how", "now")]
    said = Counter(sentence.strip() for text in told for sentence in sentences(text))
    return 1 - len(said) / said.total()


if __name__ == "__main__":
    for game, seeds in (("rats", 10), ("haunters", 20)):
        shares = [
            repeated(played(game, options, seed)[0])
            for name, options in GAMES
            if name == game
            for seed in range(seeds)
        ]
        print(f"{game}: {len(shares)} campaigns, mean {mean(shares):.1%}, most {max(shares):.1%}")
