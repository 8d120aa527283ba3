"""Seeded campaigns for checking intervals. The truth is a figure's value in a far larger one."""

import gzip
from collections import Counter, defaultdict
from functools import partial

import numpy as np

from metrics.agreement import Marks, Panel, alpha, character_f1, wmt_kappa
from metrics.correlation import (
    JudgedPairs,
    RatedOutputs,
    family_bias,
    system_correlations,
)

POPULATION = 60_000


def coverage(campaign, size, runs, seed=0):
    """By figure: the share of the intervals given that cover, and the share of runs with one."""
    rng = np.random.default_rng(seed)
    large = getattr(campaign, "population", POPULATION)
    truth = {key: one.value for key, one in campaign(rng, large).items()}
    hits = {key: [] for key in truth}
    for _ in range(runs):
        for key, one in campaign(rng, size).items():
            if one.interval:
                hits[key].append(one.interval[0] <= truth[key] <= one.interval[1])
    return {key: (np.mean(found), len(found) / runs) for key, found in hits.items()}


def scale(rng, difficulty):
    return np.clip(np.rint(3 + 0.7 * difficulty + rng.normal(0, 0.8, difficulty.shape)), 1, 5)


def penalties(rng, difficulty):
    """MQM penalties with a mean of 1.3; about half are 0."""
    rate = np.exp(0.7 * difficulty - 0.7**2 / 2)
    return rng.poisson(0.55 * rate) + 5.0 * rng.poisson(0.15 * rate)


def errors_found(rng, units, annotators=3, recall=0.6):
    """Each annotator finds each of an output's minor and major errors by chance."""
    errors = rng.poisson([0.8, 0.25], (units, 2)).repeat(annotators, axis=0)
    unit = np.arange(annotators * units) // annotators
    return {"alpha": alpha(unit, rng.binomial(errors, recall) @ [1, 5], "interval")}


def real_mqm(reference_data):
    """Outputs drawn from Google's English-German ratings, with three annotators each."""
    [path] = (reference_data / "mqm-3raters-ende").glob("*.tsv.gz")
    outputs = defaultdict(Counter)
    for line in gzip.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")[1:]:
        system, _, _, segment, rater, _, _, _, severity, *_ = line.split("\t")
        outputs[system, segment][rater] += {"Major": 5, "Minor": 1}.get(severity, 0)
    table = np.array([list(penalties.values()) for penalties in outputs.values()])

    def campaign(rng, units):
        value = table[rng.integers(len(table), size=units)]
        return {"alpha": alpha(np.indices(value.shape)[0].ravel(), value.ravel(), "interval")}

    return campaign


def panel(rng, segments, outputs=1):
    """Three annotators, one of them harsh, who each rate everything."""
    unit, annotator = np.indices((segments * outputs, 3)).reshape(2, -1)
    difficulty = rng.normal(size=segments)[unit // outputs] + rng.normal(size=len(unit))[unit]
    value = scale(rng, 0.7 * difficulty - 0.5 * (annotator == 0))
    people = Panel(unit, annotator, value, "ordinal", segment=unit // outputs)
    found = people.overall()
    found["wmt_kappa"] = wmt_kappa(unit, np.sign(value - 3), segment=unit // outputs)
    found |= {f"pair {key}": one for key, one in people.by_pair()[0, 1].items()}
    return found | {f"rest {key}": one for key, one in people.against_the_rest()[0].items()}


def marked(rng, units):
    """Three annotators each find an error with chance 0.6, and are unsure where it ends."""
    error = np.repeat(np.arange(units), rng.poisson(1.5, units))
    start, length = rng.integers(150, size=len(error)), rng.geometric(0.1, len(error))
    at, annotator = np.nonzero(rng.random((len(error), 3)) < 0.6)
    end = start[at] + length[at] + rng.integers(6, size=len(at))
    marks = Marks(3 * error[at] + annotator, 0 * at, start[at], end)
    return {"character_f1": character_f1(np.arange(3 * units) // 3, marks)}


def scored(rng, segments, draw=scale):
    segment = np.arange(6 * segments) // 6
    quality = 0.7 * rng.normal(size=segments)[segment] + 0.7 * rng.normal(size=len(segment))
    human, metric = draw(rng, quality), quality + rng.normal(0, 0.7, len(segment))
    outcome, gap = np.sign(human[::2] - human[1::2]), metric[::2] - metric[1::2]
    pairs = JudgedPairs(segment[::2], outcome, gap).estimates()
    found = RatedOutputs(segment, human, metric).estimates()
    return found | {f"preference {key}": one for key, one in pairs.items()}


def systems(rng, count, noise=0.7):
    human, member = rng.normal(size=count), np.arange(count) % 4 == 0
    metric = human + noise * rng.normal(size=count)
    bias = family_bias(human, metric + member, member)
    return system_correlations(human, metric) | {"family_bias": bias}


def soft(rng, count):
    """Systems rated on 50 segments."""
    system, segment = np.indices((count, 50)).reshape(2, -1)
    merit = 0.3 * rng.normal(size=count)
    human = scale(rng, merit[system] + rng.normal(size=len(system)))
    metric = (merit + 0.15 * rng.normal(size=count))[system] + rng.normal(size=len(system))
    return {"soft_accuracy": RatedOutputs(segment, human, metric, system=system).soft_accuracy()}


def varied(campaign, population=POPULATION, **settings):
    changed = partial(campaign, **settings)
    changed.population = population
    return changed


# By name: the campaign, and its sizes.
CAMPAIGNS = {
    "MQM, 3 annotators": (errors_found, [15, 30, 100, 300]),
    "MQM, 2 annotators": (varied(errors_found, 600_000, annotators=2), [30, 100, 300]),
    "1-5 scale": (panel, [30, 200]),
    "1-5 scale, 8 outputs a segment": (varied(panel, 20_000, outputs=8), [15, 50]),
    "Spans": (marked, [30, 200]),
    "Metric against a scale": (scored, [15, 30, 200]),
    "Metric against MQM": (varied(scored, draw=penalties), [30, 200]),
    "Systems": (varied(systems, 4000), [6, 12, 25]),
    "Systems, with r = 0.98": (varied(systems, 4000, noise=0.2), [6, 12, 25]),
    "Soft accuracy": (varied(soft, 800), [6, 12, 25]),
}
