"""The human ceiling on designs that can mislead it."""

from itertools import combinations

import numpy as np
import pytest

from tests.importing.conftest import imported  # noqa: F401
from tests.reports.test_agreement_sections import ratings, scores

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("error::RuntimeWarning")]
METRIC = scores(lambda item, system: item * system, 6)
PAIRS = [*combinations(range(6), 2)]


@pytest.fixture
def criterion(imported):  # noqa: F811
    def of(judgements, name="study"):
        imported(name, judgements, METRIC)
        [found] = imported.report(name)["criteria"].values()
        return found

    return of


def rated(given, names=("kim", "lee", "max", "noa")):
    """By annotator, segment and system. NaN is not rated."""
    places = np.argwhere(~np.isnan(given)).tolist()
    return ratings((names[p], i + 1, f"s{s}", float(given[p, i, s])) for p, i, s in places)


def preferred(outcomes, pairs=PAIRS, names=("kim", "lee", "max", "noa")):
    """By annotator, segment and pair."""
    header = "srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id,system2rank,rankingID"
    rows = (
        f"eng,deu,{i + 1},{i + 1},{names[p]},s{pairs[at][0]},2,s{pairs[at][1]},{2 + one},{row}"
        for row, ((p, i, at), one) in enumerate(np.ndenumerate(outcomes))
    )
    return "pairs.csv", "\n".join([f"srclang,trglang,{header}", *rows])


def values(found):
    return {key: one["value"] for key, one in found["ceiling"].items() if "soft" not in key}


@pytest.mark.parametrize("kind", ["ratings", "preferences"])
def test_renaming_annotators_changes_no_ceiling(criterion, kind):
    rng = np.random.default_rng(0)
    given = rng.integers(4, size=(4, 12, 6)) + np.arange(6.0) + np.arange(4)[:, None, None]
    if kind == "ratings":
        given[rng.random(given.shape) < 0.3] = np.nan
        written = rated
    else:
        first, second = np.transpose(PAIRS)
        given, written = np.sign(given[..., first] - given[..., second]).astype(int), preferred
    one, other = (criterion(written(given, names=order), order) for order in ("abcd", "cabd"))
    assert None not in values(one).values()
    assert values(one) == pytest.approx(values(other))


def test_harshness_lowers_only_the_pooled_ceiling(criterion):
    rng = np.random.default_rng(0)
    given = rng.normal(50, 7, (2, 12, 6)) + 5 * np.arange(6)
    given[0, :4] = given[1, 4:8] = np.nan
    offsets = {"even": 0, "harsh": np.array([20, 0])[:, None, None]}
    even, harsh = (values(criterion(rated(given + by), name)) for name, by in offsets.items())
    for key in ("segment_pearson", "segment_spearman", "segment_kendall"):
        assert harsh.pop(key) < even.pop(key) - 0.1
    assert harsh == pytest.approx(even)


def test_the_system_ceiling_allows_for_harshness_as_the_scores_do(criterion):
    rng = np.random.default_rng(0)
    given = rng.normal(50, 7, (3, 12, 6)) + 2 * np.arange(6)
    given[rng.integers(3, size=(12, 6)) == np.arange(3)[:, None, None]] = np.nan
    mild, harsh = (
        values(criterion(rated(given + by * np.arange(3)[:, None, None]), f"by{by}"))
        for by in (5, 20)
    )
    assert harsh["system_pearson"] == pytest.approx(mild["system_pearson"])


VARIED = np.random.default_rng(0).integers(1, 6, (12, 6)) * 1.0


@pytest.mark.parametrize(
    ("judgements", "reason"),
    [
        (rated(np.full((2, 12, 6), 3.0)), "answers that vary"),
        (rated(np.array([VARIED, 0 * VARIED + 3])), "answers that vary"),
        (rated(np.array([VARIED, 6 - VARIED])), "no more than by chance"),
        (preferred(np.zeros((2, 12, 15), int)), "answers that vary"),
    ],
    ids=["constant", "one constant", "opposed", "ties"],
)
def test_without_agreement_there_is_no_ceiling(criterion, judgements, reason):
    found = criterion(judgements)
    assert set(values(found).values()) == {None}
    assert reason in found["ceiling"]["segment_acc_eq"]["reason"]


def test_groups_that_never_met_have_no_system_ceiling(criterion):
    pairs = [(a, b) for a, b in PAIRS if a // 3 == b // 3]
    outcomes = np.ones((2, 12, 6), int)
    outcomes[1, :, :2] = 0
    found = criterion(preferred(outcomes, pairs))
    assert values(found)["system_pearson"] is None
    assert "never compared" in found["correlation"]["comet"]["system_pearson"]["reason"]
    assert values(found)["segment_acc_eq"] == pytest.approx((4 / 6) ** 0.5)
