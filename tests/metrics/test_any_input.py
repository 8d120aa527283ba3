"""Whatever the rows, a result is plain data, explains its gaps and ignores the rows' order."""

import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metrics.agreement import alpha, wmt_kappa
from metrics.correlation import JudgedPairs, segment_correlations, system_correlations
from metrics.ranking import Ranking, rank_comparisons, rank_ratings

pytestmark = pytest.mark.filterwarnings("error")


@st.composite
def campaigns(draw):
    systems, segments, annotators = (draw(st.sampled_from([1, 2, n])) for n in (5, 25, 30))
    values = draw(st.lists(st.sampled_from([-1, 0, 0.1, 1, 25]), min_size=1, max_size=6))
    rng = draw(st.randoms(use_true_random=True))
    return [
        (
            f"s{rng.randrange(systems)}",
            rng.randrange(segments),
            rng.randrange(annotators),
            rng.choice(values),
            rng.choice(values),
        )
        for _ in range(draw(st.sampled_from([0, 1, 2, 5, 20, 40, 150])))
    ]


def results(rows):
    system, segment, annotator, value, metric = ([row[i] for row in rows] for i in range(5))
    outcome = [(v > 0) - (v < 0) for v in value]
    rival = [f"s{int(s[1]) + 1 + a % 2}" for s, a in zip(system, annotator, strict=True)]
    return [
        rank_ratings(system, segment, annotator, value, bounds=(-1, 25)),
        rank_ratings(system, segment, annotator, value, document=[s // 2 for s in segment]),
        rank_comparisons(system, rival, outcome, segment),
        *(alpha(segment, value, level) for level in ("nominal", "ordinal", "interval")),
        alpha(system, value, "interval", segment=segment),
        wmt_kappa(segment, outcome),
        wmt_kappa(system, outcome, segment=segment),
        *system_correlations(value, metric).values(),
        *segment_correlations(segment, value, metric).values(),
        *JudgedPairs(segment, outcome, metric).estimates().values(),
    ]


@given(campaigns())
def test_any_campaign(rows):
    found = results(rows)
    assert found == results(rows[::-1])
    for result in found:
        json.dumps(asdict(result), allow_nan=False)
        assert "np." not in repr(result)
        if isinstance(result, Ranking):
            figures = [(s.score, s.interval) for s in result.systems] or [(None, None)]
        else:
            figures = [(result.value, result.interval)]
        for value, interval in figures:
            if interval is None:
                assert result.reason
            else:
                assert interval[0] <= value <= interval[1]
                assert interval[1] - interval[0] > 1e-6
