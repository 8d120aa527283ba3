"""What a campaign is told, and where its next judgements go."""

from itertools import permutations

import numpy as np
import pytest

from metrics.planning.verdicts import Gaps, Goal, verdict

GOALS = [Goal("rank", 0.2), Goal("best", 0.2), Goal("baseline", 0.2, 0)]


def scores(means, units, seed=0):
    chance = np.random.default_rng(seed)
    return chance.normal(means, size=(units, len(means))) + chance.normal(size=(units, 1))


def told(ratings, goal, **options):
    return verdict(Gaps.of_ratings(ratings, **options), goal)


def campaign(ratings, goal, start):
    """After `start` whole units, rate the wanted systems, 20 units at a time, until it is over."""
    seen = np.full(ratings.shape, np.nan)
    seen[:start] = ratings[:start]
    for unit in range(start, len(ratings), 20):
        if (now := told(seen[:unit], goal)).status != "not yet":
            break
        seen[unit : unit + 20, now.wanted] = ratings[unit : unit + 20, now.wanted]
    return now, np.isfinite(seen).sum(axis=0)


def test_clear_gaps_settle_the_ranking_whichever_way_is_better():
    ratings = scores([0, 2, 1], 200)
    high, low = told(ratings, Goal()), told(-ratings, Goal(), higher_is_better=False)
    for one in high, low:
        assert (one.status, one.remaining, one.order) == ("settled", 0, [1, 2, 0])
        assert one.ranks.tolist() == [[3, 3], [1, 1], [2, 2]]
        assert (one.relation(1, 0), one.relation(0, 1)) == ("better", "worse")
        assert not one.wanted.any()


def test_each_goal_waits_only_for_its_own_questions():
    ratings = scores([0, 0, 1, 2], 300)
    assert told(ratings, Goal("best")).status == "settled"
    assert told(ratings, Goal("baseline", baseline=2)).status == "settled"
    for goal in Goal("rank"), Goal("baseline", baseline=0):
        waiting = told(ratings, goal)
        assert (waiting.status, waiting.pairs) == ("not yet", [(0, 1)])
        assert waiting.wanted.tolist() == [True, True, False, False]
    assert waiting.ranks.tolist() == [[3, 4], [3, 4], [2, 2], [1, 1]]


@pytest.mark.parametrize("goal", GOALS)
def test_equal_outputs_are_equal_only_after_enough_of_them(goal):
    same = np.tile(np.random.default_rng(0).integers(1, 6, (400, 1)) * 1.0, 2)
    assert told(same[:40], goal, bounds=(1, 5)).status == "not yet"
    enough = told(same, goal, bounds=(1, 5))
    assert (enough.status, enough.relation(0, 1)) == ("within margin", "equal")
    assert told(same, Goal(), bounds=(1, 5)).status == "not yet"


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("units", [0, 1, 500])
def test_without_evidence_everything_is_open(goal, units):
    """No error has been marked, so nothing says how large one might be."""
    nothing = told(np.zeros((units, 3)), goal, bounds=(0, None))
    assert (nothing.status, nothing.remaining, nothing.relation(0, 1)) == ("not yet", None, "open")
    assert nothing.wanted.all()


@pytest.mark.parametrize("goal", GOALS)
def test_a_late_system_reopens_the_verdict(goal):
    late = told(scores([0, 2, np.nan], 200), goal)
    assert (late.status, late.order, late.ranks[2].tolist()) == ("not yet", [1, 0, 2], [1, 3])
    assert late.wanted[2]


def test_a_system_gains_nothing_by_missing_the_hard_units():
    ratings = scores([0.5, 0, 0], 200)
    ratings[100:] -= 10
    ratings[100:, 1] = np.nan
    assert told(ratings, Goal("best")).order[0] == 0


@pytest.mark.parametrize("goal", GOALS)
def test_intervals_p_values_and_status_agree(goal):
    for seed in range(20):
        one = told(scores([0, 0.3, 0.5, 0.9], 40 + 30 * seed, seed), goal)
        for i, j in permutations(range(4), 2):
            assert (one.p[i, j] < 0.05) == (one.relation(i, j) in ("better", "worse"))
        if goal.aim == "best" and one.status != "not yet":
            assert one.low[one.order[0]].min() > -goal.margin


def test_those_who_trail_rest_while_the_lead_is_in_doubt():
    ratings = scores([0, 0, 0, 0], 20)
    ratings += [1, 1, 0.2, -2] - ratings.mean(axis=0)
    close = told(ratings, Goal("best"))
    assert close.unsettled.all()
    assert close.wanted.tolist() == [True, True, False, True]  # the last is all but settled


def test_the_best_system_recovers_from_a_bad_start_behind_two_twins():
    ratings = scores([0, 0, 0.3], 3000)
    ratings[:, 1] = ratings[:, 0]
    ratings[:20, 2] -= 0.9
    assert not told(ratings[:20], Goal("best")).wanted[2]
    last, _ = campaign(ratings, Goal("best"), 20)
    assert (last.status, last.order[0]) == ("settled", 2)


def test_settled_systems_get_no_more_work():
    last, work = campaign(scores([0, 0.1, 3], 9000), Goal(), 20)
    assert last.status == "settled"
    assert work[2] <= 60 < 300 < work[0] == work[1]


@pytest.mark.parametrize("goal", GOALS)
def test_the_forecast_is_near_what_it_then_takes(goal):
    off = []
    for seed in range(9):
        ratings = scores([0, 0.2, 0.4], 5000, seed)
        if forecast := told(ratings[:100], goal).remaining:
            off.append(forecast / (campaign(ratings, goal, 100)[1].sum() - 300))
    assert 0.5 < np.median(off) < 2


def preferences(results, goal, units=None):
    """`results` has each pair's wins, ties and losses."""
    rows = [
        (*pair, outcome)
        for pair, counts in results.items()
        for outcome in np.repeat([1, 0, -1], counts)
    ]
    first, second, outcome = np.array(rows).T
    unit = np.arange(len(rows)) // (units or 1)
    return verdict(Gaps.of_preferences(first, second, outcome, unit, 3), goal)


def test_the_least_clear_pair_is_asked_first_and_a_settled_one_not_at_all():
    results = {(0, 1): (55, 10, 35), (1, 2): (46, 10, 44), (0, 2): (85, 10, 5)}
    one = preferences(results, Goal())
    assert one.pairs == [(1, 2), (0, 1)]
    assert one.gap[2, 0] == pytest.approx(-0.8)
    assert one.high[0, 2] <= 1


def test_many_votes_on_a_few_segments_settle_nothing():
    results = {(0, 1): (150, 0, 50), (0, 2): (150, 0, 50)}
    assert preferences(results, Goal("best")).status == "settled"
    assert preferences(results, Goal("best"), units=25).status == "not yet"


def test_the_best_beats_every_rival_even_if_another_wins_more_often():
    results = {(0, 1): (600, 0, 400), (0, 2): (600, 0, 400), (1, 2): (990, 0, 10)}
    one = preferences(results, Goal("best"))
    assert (one.status, one.order) == ("settled", [0, 1, 2])


def test_a_circle_of_wins_has_no_best():
    results = dict.fromkeys([(0, 1), (1, 2), (2, 0)], (300, 0, 100))
    assert preferences(results, Goal("best")).status == "not yet"


@pytest.mark.parametrize("wrong", [("rank", -1), ("rank", np.nan), ("baseline", 0), ("best", 0, 1)])
def test_a_goal_must_make_sense(wrong):
    with pytest.raises(ValueError, match=r"margin|baseline"):
        Goal(*wrong)


@pytest.mark.parametrize(("units", "wanted"), [(3, 3), (4, 2)])
def test_a_system_can_rest_after_four_blocks(units, wanted):
    ratings = scores([0, 0, 0], units)
    ratings += [1, 1, -0.5] - ratings.mean(axis=0)
    assert told(ratings, Goal("best")).wanted.sum() == wanted


def test_a_system_that_rested_early_gets_twice_the_root_of_the_leaders_work():
    ratings = scores([0, 0, 0], 25)
    ratings[:, :2] += 1 - ratings[:, :2].mean(axis=0)
    ratings[:, 2] = ratings[:, :2].mean(axis=1) - 1.2

    def is_wanted(units):
        seen = ratings.copy()
        seen[units:, 2] = np.nan
        return told(seen, Goal("best")).wanted[2]

    assert (is_wanted(9), is_wanted(11)) == (True, False)
