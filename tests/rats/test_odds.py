from collections import Counter
from fractions import Fraction
from operator import itemgetter

import icepool
import pytest

from shenk import Pool, chances, percent
from shenk.core.dice import keyed
from shenk_rats.rules.dice import contest_odds, d12, odds_against, ruin

D12, LOVE_DIE = d12(7), d12(7, love=True)

PLAIN = icepool.d12.map(lambda face: int(face >= 7))
LOVE = icepool.d12.reroll(range(1, 7), depth="inf").map(lambda face: int(face >= 7))


def exact(margin):
    return tuple(margin.probability(sign, 0) for sign in (">", "==", "<"))


@pytest.mark.parametrize(
    ("plain", "love", "gm", "expected"),
    [
        (1, 0, 1, "1/4 1/2 1/4"),
        (4, 0, 4, "93/256 35/128 93/256"),
        (2, 0, 4, "7/64 15/64 21/32"),
        (0, 2, 3, "1/2 3/8 1/8"),
        (3, 2, 5, "163/256 7/32 37/256"),
    ],
)
def test_reference_odds(plain, love, gm, expected):
    odds = contest_odds([Pool(plain, D12), Pool(love, LOVE_DIE)], [Pool(gm, D12)])
    assert " ".join(map(str, odds)) == expected


@pytest.mark.parametrize("plain", range(8))
def test_contest_odds_equal_icepool(plain):
    for love in range(4):
        mine, pools = plain @ PLAIN + love @ LOVE, [Pool(plain, D12), Pool(love, LOVE_DIE)]
        for gm in range(8):
            assert contest_odds(pools, [Pool(gm, D12)]) == exact(mine - gm @ PLAIN)
            best = icepool.highest(gm @ PLAIN, 3 @ PLAIN)
            assert contest_odds(pools, [Pool(gm, D12)], [Pool(3, D12)]) == exact(mine - best)
    assert odds_against(Pool(plain, D12), 2) == exact(plain @ PLAIN - 2)


def test_love_lost_on_a_change():
    lost = chances(Pool(5, D12), score=itemgetter("lose"))
    assert [chance * 243 for chance in lost.values()] == [32, 80, 80, 40, 10, 1]


@pytest.mark.parametrize("hate", range(1, 8))
def test_the_risk_to_love_equals_icepool(hate):
    die = icepool.d12.map(lambda face: icepool.Vector((int(5 <= face <= 8), int(face in (1, 12)))))
    for love in range(1, 6):
        left = (hate @ die).map(lambda lost, gained, love=love: max(0, love - lost) + gained)
        assert ruin(love, Pool(hate, D12)) == left.probability(0)


def test_keyed_dice_are_fair():
    counts = Counter(face for key in range(2000) for face in keyed(Pool(6, D12), str(key)))
    chi_squared = sum((counts[face] - 1000) ** 2 / 1000 for face in range(1, 13))
    assert chi_squared < 24.7  # the 1% point, for 11 degrees of freedom


def test_only_the_certain_is_shown_as_certain():
    shown = [percent(Fraction(n, 10_000)) for n in (0, 1, 350, 5000, 9960, 9999, 10_000)]
    assert shown == ["0%", "under 0.1%", "3.5%", "50%", "99.6%", "over 99.9%", "100%"]
