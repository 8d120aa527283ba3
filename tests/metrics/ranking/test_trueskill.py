import math
import random
from statistics import NormalDist

import numpy as np
import pytest

from benchmarks.ranking_coverage import Case, preferences
from metrics.ranking import rank_comparisons, trueskill
from metrics.ranking.contests import Contests

NORMAL = NormalDist()


def one_run(rows, systems, chance):
    """WMT's procedure, one match at a time."""
    results = {}
    for first, second, outcome in rows:
        results.setdefault((first, second), []).append(outcome)
        results.setdefault((second, first), []).append(-outcome)
    mu, variance, beta = [0.0] * systems, [0.25] * systems, 0.5 * (len(rows) + 1) / 40
    for _ in range(len(rows) + 1):
        a = max(range(systems), key=lambda one: (variance[one], chance.random()))
        appeal = [((a, b) in results) * math.exp(-abs(mu[a] - mu[b])) for b in range(systems)]
        [b] = chance.choices(range(systems), appeal)
        if (outcome := chance.choice(results[a, b])) < 0:
            a, b = b, a
        c = math.sqrt(2 * beta**2 + variance[a] + variance[b])
        t, e = (mu[a] - mu[b]) / c, NORMAL.inv_cdf(0.625) * math.sqrt(2) * beta / c
        if outcome:
            v = NORMAL.pdf(t - e) / NORMAL.cdf(t - e)
            w = v * (v + t - e)
        else:
            draw = NORMAL.cdf(e - t) - NORMAL.cdf(-e - t)
            v = (NORMAL.pdf(e + t) - NORMAL.pdf(e - t)) / draw
            w = v**2 + ((e - t) * NORMAL.pdf(e - t) + (e + t) * NORMAL.pdf(e + t)) / draw
        for system, sign in ((a, 1), (b, -1)):
            mu[system] += sign * variance[system] * v / c
            variance[system] *= 1 - variance[system] * w / c**2
    return mu


@pytest.mark.parametrize(("systems", "segments"), [(4, 30), (2, 400), (6, 300)])
def test_batches_of_matches_equal_single_ones(systems, segments):
    case = Case("preferences", "pairs with ties", systems, segments)
    rows, *_ = preferences(
        np.random.default_rng(0), case, np.linspace(-0.7, 0.7, systems), segments
    )
    judged, chance = np.transpose(rows[:3]).tolist(), random.Random(0)
    runs = np.array([one_run(judged, systems, chance) for _ in range(200)])
    found = {one.name: one for one in rank_comparisons(*rows, procedure="wmt15").systems}
    error = runs.std(axis=0).max() * np.sqrt(1 / 200 + 1 / 1000)
    assert [found[one].score for one in range(systems)] == pytest.approx(
        runs.mean(axis=0), abs=3 * error
    )


@pytest.mark.parametrize(
    ("design", "systems", "segments", "reach"),
    [("rankings", 6, 30, 0), ("pairs", 2, 30, 0), ("rankings", 5, 40, 2), ("pairs", 30, 16, 0)],
)
def test_intervals_cover(monkeypatch, design, systems, segments, reach):
    monkeypatch.setattr(trueskill, "affordable_runs", lambda systems: 30)
    rng, case = np.random.default_rng(1), Case("preferences", design, systems, segments)
    strength = np.linspace(-reach, reach, systems)
    large = Contests(*preferences(rng, case, strength, 500 * segments)[0], None)
    large.results /= 500
    truth = trueskill.play(large, strength, 300, rng).mu.mean(axis=0)
    hits = [
        low <= truth[one.name] <= high
        for _ in range(400 // systems)
        for one in rank_comparisons(*preferences(rng, case, strength, segments)[0]).systems
        for low, high in [one.measures["trueskill"].interval]
    ]
    assert 0.92 <= np.mean(hits) <= 0.98


def test_the_seed_decides_the_runs():
    rows = list("abc") * 20, list("bca") * 20, [1, 1, 0, -1] * 15, range(60)
    first, again, other = (rank_comparisons(*rows, seed=seed).systems for seed in (1, 1, 2))
    assert first == again != other
    assert [one.score for one in first] == [one.score for one in other]


def test_past_its_limit_of_systems_it_says_so():
    ranking = rank_comparisons(range(101), range(1, 102), [1] * 101, range(101))
    assert "2 to 100 systems" in ranking.systems[0].measures["trueskill"].reason
