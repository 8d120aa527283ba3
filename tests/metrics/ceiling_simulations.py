"""Seeded campaigns in which the perfect metric is known, for checking the ceilings."""

import numpy as np
from scipy.special import expit, ndtr

from metrics.correlation import (
    JudgedPairs,
    RatedOutputs,
    preference_ceilings,
    rating_ceilings,
    system_ceilings,
    system_correlations,
)
from tests.metrics.agreement_simulations import varied

OUTPUTS = 6


# Each takes the outputs' quality, and gives three annotators' ratings and their expected value.
def five_points(rng, quality, noise=0.8):
    given = np.clip(np.rint(3 + quality + rng.normal(0, noise, (3, len(quality)))), 1, 5)
    return given, sum(ndtr((quality - step) / noise) for step in (-1.5, -0.5, 0.5, 1.5))


def hundred_points(rng, quality):
    """Most lie near the top, as in direct assessment."""
    usual = np.linspace(-2, 2, 9)[:, None]
    given = np.rint(100 * expit(1.5 + quality + rng.normal(size=(3, len(quality)))))
    return given, np.exp(-(usual.T**2) / 2)[0] @ expit(1.5 + quality + usual)


def penalties(rng, quality):
    rate, size = np.exp(-quality - 0.5), (3, len(quality))
    return -rng.poisson(0.8 * rate, size) - 5.0 * rng.poisson(0.25 * rate, size), -rate


def errors_found(rng, quality):
    """Each annotator finds each of an output's minor and major errors by chance."""
    errors = rng.poisson(np.exp(-quality - 0.5)[:, None] * [1.2, 0.4])
    return -rng.binomial(errors, 0.6, (3, *errors.shape)) @ [1.0, 5.0], -errors @ [1.0, 5.0]


def rated(rng, segments, perfect=False, draw=five_points, people=2, uneven=False):
    """The full scores are the mean of so many `people`. If one, every fifth segment has two."""
    segment = np.arange(OUTPUTS * segments) // OUTPUTS
    spread = 0.7 * (rng.exponential(size=segments)[segment] ** 0.5 if uneven else 1)
    quality = 0.7 * rng.normal(size=segments)[segment] + spread * rng.normal(size=len(segment))
    given, expected = draw(rng, quality)
    rates = np.arange(3)[:, None] < np.maximum(people, 2 * (segment % 5 == 0))
    return ceilings_or_reached(segment, given, rates, expected if perfect else None)


def harsh(rng, segments, perfect=False, whole_segments=True):
    """Two annotators, 20 points apart, take segments or outputs by lot, and share every fifth."""
    segment = np.arange(OUTPUTS * segments) // OUTPUTS
    quality = 7 * rng.normal(size=segments)[segment] + 7 * rng.normal(size=len(segment))
    given = quality + rng.normal([[70], [50]], 7, (2, len(segment)))
    lot = rng.integers(2, size=len(segment))[segment if whole_segments else ...]
    rates = (np.arange(2)[:, None] == lot) | (segment % 5 == 0)
    return ceilings_or_reached(segment, given, rates, quality if perfect else None)


def ceilings_or_reached(segment, given, rates, metric=None):
    """`given` and `rates` have a row for each annotator and a column for each output."""
    if metric is not None:
        return RatedOutputs(segment, given.mean(axis=0, where=rates), metric).estimates()
    annotator, item = np.nonzero(rates)
    return rating_ceilings(segment[item], item, annotator, given[rates])


def preferred(rng, segments, perfect=False, noise=1.0, tie=0.4):
    """Two annotators judge three pairs of each segment."""
    segment, gap = np.arange(3 * segments) // 3, rng.normal(size=3 * segments)
    seen = gap + rng.normal(0, noise, (2, len(gap)))
    one, other = np.sign(seen) * (np.abs(seen) > tie)
    if perfect:
        expected = ndtr((gap - tie) / noise) - ndtr((-gap - tie) / noise)
        return JudgedPairs(segment, one, expected).estimates()
    annotator, pair = np.indices(seen.shape).reshape(2, -1)
    return preference_ceilings(segment[pair], pair, annotator, np.r_[one, other])


def ordered(rng, systems, perfect=False, noise=0.5):
    quality = rng.normal(size=systems)
    halves = quality + rng.normal(0, noise, (2, systems))
    if perfect:
        return system_correlations(halves.mean(axis=0), quality)
    return {key: one for key, one in system_ceilings([halves]).items() if "soft" not in key}


def excess(campaign):
    """In a very large campaign, how far each ceiling lies above what the perfect metric reaches."""
    size = campaign.population
    found, reached = (campaign(np.random.default_rng(0), size, one) for one in (False, True))
    return {key: found[key].value - reached[key].value for key in found}


CEILINGS = {
    "1-5 scale": (varied(rated, 20_000), [30, 200]),
    "1-5 scale, a fifth rated twice": (varied(rated, 50_000, people=1), [150, 500]),
    "A harsh annotator, by segment": (varied(harsh, 50_000), [150, 500]),
    "A harsh annotator, by output": (varied(harsh, 50_000, whole_segments=False), [150, 500]),
    "0-100 scale, uneven segments": (
        varied(rated, 20_000, draw=hundred_points, people=3, uneven=True),
        [30, 200],
    ),
    "MQM": (varied(rated, 20_000, draw=penalties), [30, 200]),
    "MQM, countable errors": (varied(rated, 20_000, draw=errors_found), [30, 200]),
    "Preferences": (varied(preferred), [30, 200]),
    "Preferences without ties": (varied(preferred, noise=0.4, tie=0), [30, 200]),
    "Systems": (varied(ordered, 4000), [12, 25]),
}
