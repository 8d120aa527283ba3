import json
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from metrics.ranking import best_worst_scores, position_bias, rank_comparisons


def test_gec_expected_wins(reference_data):
    folder = reference_data / "rank-gec2015"
    check = json.loads((folder / "expected.json").read_text())["checks"]["expected_wins"]
    rows = []
    for item in ElementTree.parse(folder / "judgments.xml").iter("ranking-item"):
        ranks = [(name, int(t.get("rank"))) for t in item for name in t.get("system").split()]
        rows += [
            (a, b, (i < j) - (i > j), item.get("src-id"))
            for (a, i), (b, j) in combinations(ranks, 2)
        ]
    table = rank_comparisons(*zip(*rows, strict=True)).systems
    found = {standing.name: standing.measures["expected_wins"].value for standing in table}
    assert found == pytest.approx(check["values"], abs=check["tolerance"])


def test_two_systems_by_hand():
    outcome = [1] * 30 + [0] * 8 + [-1] * 12
    a, b = rank_comparisons(["a"] * 50, ["b"] * 50, outcome, range(50)).systems
    assert a.score == pytest.approx(np.log(34.5 / 16.5) / 2) == -b.score
    found = [a.measures[key].value for key in ("bradley_terry", "expected_wins", "mean")]
    assert found == pytest.approx([a.score, 30 / 42, 34 / 50])
    assert (a.n, a.rank, b.rank) == (50, (1, 1), (2, 2))


def test_strengths_equal_zermelos_iteration():
    rng = np.random.default_rng(0)
    first = rng.integers(5, size=200)
    second = (first + rng.integers(1, 3, 200)) % 5
    outcome = np.sign(np.rint(first - second + rng.normal(0, 2, 200)))
    earned = (1 - np.eye(5)) / 4 / 2
    np.add.at(earned, (first, second), (1 + outcome) / 2)
    np.add.at(earned, (second, first), (1 - outcome) / 2)
    p = np.ones(5)
    for _ in range(2000):
        p = earned.sum(axis=1) / ((earned + earned.T) / (p[:, None] + p)).sum(axis=1)
    found = {s.name: s.score for s in rank_comparisons(first, second, outcome, range(200)).systems}
    assert found == pytest.approx(dict(enumerate(np.log(p) - np.log(p).mean())))


def test_copies_of_a_judgement_add_no_evidence():
    outcome = np.repeat([1] * 12 + [-1] * 8, 10)
    table = rank_comparisons(["a"] * 200, ["b"] * 200, outcome, np.arange(200) // 10).systems
    assert [s.cluster for s in table] == [1, 1]


@pytest.mark.parametrize(("segments", "cluster"), [(5, 1), (40, 2)])
def test_an_unbeaten_system_has_no_interval(segments, cluster):
    ranking = rank_comparisons(["a"] * segments, ["b"] * segments, [1] * segments, range(segments))
    a, b = ranking.systems
    assert (a.name, a.interval, b.cluster) == ("a", None, cluster)
    assert ranking.reason


def test_systems_that_never_met_are_not_ranked_against_each_other():
    ranking = rank_comparisons(list("ac") * 30, list("bd") * 30, [1, 1, 0] * 20, range(60))
    assert {(s.score, s.rank, s.cluster) for s in ranking.systems} == {(None, (1, 4), 1)}
    assert "never compared" in ranking.reason


def test_the_largest_group_keeps_its_scores():
    ranking = rank_comparisons(list("abx") * 30, list("bcy") * 30, [1, 0] * 45, range(90))
    assert [s.name for s in ranking.systems if s.score is not None] == ["a", "b", "c"]


def test_head_to_head_has_wilsons_interval():
    outcome = [1] * 30 + [0] * 8 + [-1] * 12
    won, lost = rank_comparisons(["a"] * 50, ["b"] * 50, outcome, range(50)).head_to_head
    assert (won.system, won.wins, won.ties, won.losses, won.share.n) == ("a", 30, 8, 12, 42)
    assert won.share.interval == pytest.approx(
        stats.binomtest(30, 42).proportion_ci(method="wilson")
    )
    assert lost.share.value == pytest.approx(12 / 42)


def test_best_worst_scores_by_hand():
    scores = best_worst_scores(
        list("abc") * 10, [1, 0, -1] * 7 + [-1, 1, 0] * 3, np.arange(30) // 3
    )
    assert [one.value for one in scores.values()] == pytest.approx([0.4, 0.3, -0.7])
    assert all(-1 <= one.interval[0] < one.value < one.interval[1] <= 1 for one in scores.values())


@pytest.mark.parametrize("bias", [0, 0.1])
def test_a_good_system_that_stands_first_is_not_position_bias(bias):
    rng = np.random.default_rng(0)
    good_first = rng.random(3000) < 0.8
    outcome = np.sign(np.where(good_first, 0.8, 0.2) + bias - rng.random(3000))
    found = position_bias(good_first, ~good_first, outcome, range(3000))
    assert found.interval[0] < 0.5 + bias < found.interval[1] < found.interval[0] + 0.05


def test_position_bias_needs_both_orders():
    assert "both orders" in position_bias(["a"] * 20, ["b"] * 20, [1] * 20, range(20)).reason


@pytest.mark.parametrize(("systems", "segments", "upsets"), [(2, 10, 0), (4, 20, 1), (8, 100, 1)])
def test_systems_that_nearly_always_win_are_told_apart(systems, segments, upsets):
    pairs = list(combinations("abcdefgh"[:systems], 2))
    rows = [(*pair, -1 if at < upsets else 1, at) for at in range(segments) for pair in pairs]
    ranking = rank_comparisons(*zip(*rows, strict=True), with_trueskill=False)
    assert [one.cluster for one in ranking.systems] == list(range(1, systems + 1))
    exact = stats.binomtest(upsets, segments).pvalue
    assert ranking.differences[0].p == pytest.approx(exact * len(pairs))


@pytest.mark.parametrize("segments", [10, 12, 16, 20])
def test_a_separated_pair_has_an_interval_above_0_that_still_covers(segments):
    wins, ends = np.arange(1, segments), []
    for won in wins:
        rows = [("a", "b", 1 if at < won else -1, at) for at in range(segments)]
        [pair] = rank_comparisons(*zip(*rows, strict=True), with_trueskill=False).differences
        assert pair.interval[0] > 0 or not pair.significant
        ends.append(sorted(np.multiply(pair.interval, 1 if pair.better == "a" else -1)))
    low, high = np.transpose(ends)
    for gap in np.arange(0, 2, 0.1):
        chances = stats.binom.pmf(wins, segments, 1 / (1 + np.exp(-gap)))
        assert chances[(gap < low) | (gap > high)].sum() < 0.07


def test_a_gap_between_systems_does_not_widen_the_interval_of_position_bias():
    earlier = np.arange(400) % 2

    def width(wins_of_the_better):
        better_won = np.arange(400) < wins_of_the_better
        outcome = np.where(better_won == earlier, 1, -1)
        return np.ptp(position_bias(earlier, 1 - earlier, outcome, range(400)).interval)

    assert width(360) / width(200) == pytest.approx((0.9 * 0.1 / 0.25) ** 0.5, abs=0.01)
