"""The opening sentences say no more than the tests and intervals do."""

import itertools
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.actions import scoring
from annotation.reports.document import build_report
from annotation.reports.prose.summary import agreement_sentence, summarise
from tests.building import annotators, make_campaign, numbered_texts
from tests.importing.conftest import Importer
from tests.reports.rendering import judged_report, saved


def estimate(value, interval=None):
    return {"value": value, "interval": interval, "n": 40, "reason": None if interval else "Why."}


def opening(names="ABCD", tests=None, entered="", **more):
    """`tests` says of each tested pair, such as "AB", whether the first is significantly better."""
    criterion = {
        "systems": [{"name": name, "score": -place} for place, name in enumerate(names)],
        "differences": [
            {"better": better, "worse": worse, "significant": significant}
            for (better, worse), significant in (tests or {}).items()
        ],
        "note": None,
        "procedure": None,
        "sequential": None,
        "verdict": None,
        "agreement": {"alpha": estimate(None)},
        "correlation": {},
    }
    about = {"judgements": 1, "systems": [*names, *entered]}
    return summarise({"campaign": about, "criteria": {"q": criterion | more}})[0]["text"]


def all_pairs(*significant):
    return {a + b: a + b in significant for a, b in itertools.combinations("ABCD", 2)}


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ({}, "The systems cannot be compared yet."),
        (all_pairs(), "The systems cannot be told apart: no test between them is"),
        (
            all_pairs("AB", "AC", "AD"),
            "A is significantly better than each of the other 3 systems.",
        ),
        (
            all_pairs("AC", "AD", "BC", "BD"),
            "A has the best score, but cannot be told apart from B."
            " A and B are significantly better than C and D.",
        ),
        (
            all_pairs("AD"),
            "A has the best score, but cannot be told apart from B and C."
            " A is significantly better than D.",
        ),
        (
            {"BC": True, "BD": True, "CD": False},
            "A cannot be tested yet, so what follows is about the others."
            " B is significantly better than each of the other 2 systems.",
        ),
        ({"AB": True, "CD": True}, "A is significantly better than B. Agreement"),
    ],
)
def test_systems(tests, expected):
    assert opening(tests=tests).startswith(expected)


@given(st.lists(st.sampled_from([True, False, None]), min_size=6, max_size=6))
def test_every_claim_about_systems_has_its_test(outcomes):
    pairs = zip(all_pairs(), outcomes, strict=True)
    tests = {pair: outcome for pair, outcome in pairs if outcome is not None}
    for sentence in opening(tests=tests).split(". "):
        for claim, outcome in [("significantly better than", True), ("told apart from", False)]:
            before, found, after = sentence.partition(claim)
            first = re.findall(r"\b[A-D]\b", before)
            second = (
                set("".join(tests)) - set(first)
                if "other" in after
                else re.findall(r"[A-D]", after)
            )
            if found:
                assert all(tests[a + b] is outcome for a in first for b in second), sentence


def test_systems_without_judgements_are_named():
    assert opening("A", entered="BC").startswith(
        "Only A has been judged, so there is nothing to compare. Not judged: B and C."
    )


@pytest.mark.parametrize(
    ("alpha", "expected"),
    [
        (estimate(None), "cannot be measured. Why."),
        (estimate(0.95), "too little evidence"),
        (estimate(1.0), "agreed on every item"),
        (estimate(0.6, [-0.1, 0.9]), "not shown to agree more than by chance"),
        (estimate(0.2, [0.1, 0.3]), "is low:"),
        (estimate(0.85, [0.7, 0.9]), "is moderate to high:"),
        (estimate(0.9, [0.85, 0.95]), "is high: Krippendorff’s α is 0.90 (95% interval 0.85 to"),
    ],
)
def test_agreement_is_judged_by_its_interval(alpha, expected):
    assert expected in agreement_sentence(alpha)


@pytest.mark.parametrize(
    ("interval", "significant", "expected"),
    [
        ([0.3, 0.7], True, "significantly above that of m2"),
        ([0.3, 0.7], False, "cannot be told apart from m2"),
        ([0.3, 0.7], None, "too little data in common to be tested against m2"),
        ([-0.1, 0.7], True, "not shown to be above zero"),
        (None, True, "too little data to say which metric"),
    ],
)
def test_a_metric_is_best_only_by_a_test(interval, significant, expected):
    p = {True: 0.001, False: 0.5, None: None}[significant]
    correlation = {"m1": estimate(0.5, interval), "m2": estimate(0.4), "m3": estimate(None)}
    ranking = {
        "metrics": [{"name": "m1", "rank": [1, 2]}, {"name": "m2"}],
        "pairs": [{"better": "m1", "worse": "m2", "significant": bool(significant), "p": p}],
    }
    text = opening(
        correlation={name: {"system_pearson": one} for name, one in correlation.items()},
        metric_ranking={"system_pearson": ranking},
    )
    assert expected in text
    assert ("m1 follows people best" in text) == ("significantly" in expected)
    assert ("leaves out m3" in text) == bool(interval)


@pytest.mark.django_db
@pytest.mark.parametrize(("noise", "is_warned"), [(100, True), (1, False)])
def test_an_accuracy_that_comes_from_ties_is_called_so(noise, is_warned):
    """Segments differ, which any metric sees, but only a tenth of the outputs stand out."""
    chance, rows = random.Random(0), ["segment,system,annotator,quality,comet"]
    for segment, system in itertools.product(range(1, 41), "ABCD"):
        quality = segment + (chance.random() < 0.1)
        rows.append(f"{segment},{system},Kim,{quality},{10 * quality + noise * chance.random()}")
    imported = Importer()
    imported("ties", ("ratings.csv", "\n".join(rows)))
    report = imported.report("ties")
    assert ("calling every pair a tie would reach" in report["summary"][0]["text"]) == is_warned
    assert b"correlation,Calling every pair a tie,segment_acc_eq" in saved(report, "csv")


@pytest.mark.django_db
def test_the_scores_of_a_reference_against_itself_are_marked():
    texts = numbered_texts(3)
    texts.outputs["human"] = texts.references["ref"]
    campaign = make_campaign("da", texts)
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    assert b"the correlations leave out: human." in saved(build_report(campaign), "html")


@pytest.mark.django_db
def test_a_clear_campaign_says_who_won():
    report = judged_report("da", ["good", "fair"], segments=40, judgements_per_item=2)
    assert report["summary"][0]["text"].startswith("good is significantly better than fair.")


@pytest.mark.django_db
def test_constant_ratings_support_nothing():
    campaign = make_campaign("da", numbered_texts(12), judgements_per_item=2)
    assert build_report(campaign)["summary"] == []
    for annotator in annotators(campaign):
        annotator.work(lambda task: {"da": [50]})
    [paragraph] = build_report(campaign)["summary"]
    assert "better" not in paragraph["text"]
    assert "Agreement between annotators cannot be measured." in paragraph["text"]


@pytest.mark.django_db
def test_the_opening_matches_the_clusters_that_wmt21_published(reference_data):
    imported = Importer()
    imported("da", reference_data / "da-wmt21-xh-zu" / "ad-good-raw-redup.csv", lang="xh-zu")
    [paragraph] = imported.report("da", procedure="wmt21")["summary"]
    assert paragraph["text"] == (
        "HuaweiTSC.2 has the best score, but cannot be told apart from TRANSSION.3 and GTCOM.1."
        " HuaweiTSC.2, TRANSSION.3 and GTCOM.1 are significantly better than each of the other 3."
        " These tests follow WMT, and are not corrected for the number of pairs."
        " Agreement between annotators cannot be measured. No item was judged more than once."
    )
