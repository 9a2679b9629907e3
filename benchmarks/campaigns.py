"""Long campaigns to measure, played by taking every suggestion and never letting the story end."""

from shenk import Seating
from shenk.campaign.loop import Campaign
from shenk.campaign.start import new_log
from shenk.gm.seats import Seats
from shenk.plugins.registry import Plugins
from shenk.saves.format import encode_file

GOING_ON = {"new-rat", "again"}


def begun(game, seed=1):
    plugins = Plugins()
    return resumed(new_log(plugins.game(game), seed), plugins)


def resumed(log, plugins=None):
    plugins = plugins or Plugins()
    campaign = Campaign(log, plugins, Seats(plugins.gm(Seating())))
    campaign.resume()
    return campaign


def answer(campaign):
    decision = campaign.decision
    campaign.answer("yes" if decision.key in GOING_ON else decision.suggestion)


def save(campaign, path):
    log = campaign.history.log
    path.write_bytes(b"".join(encode_file(log.header, log.entries)))


def grow(game, sizes, folder):
    """One campaign, saved after each of these numbers of a player's answers."""
    paths = {size: folder / f"{game}-{size}.jsonl" for size in sizes}
    if missing := [size for size, path in paths.items() if not path.exists()]:
        campaign = begun(game)
        for answers in range(1, max(missing) + 1):
            answer(campaign)
            if answers in missing:
                save(campaign, paths[answers])
    return list(paths.values())
