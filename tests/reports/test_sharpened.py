"""Sharpened scores, from a campaign with a budget or from imported files, to every format."""

import json
from dataclasses import replace

import numpy as np
import pytest

from annotation.actions.importing.files import import_new
from annotation.formats.records import Hints
from annotation.formats.texts import Texts
from annotation.reports.criteria import sharpened
from annotation.reports.document import build_report
from annotation.reports.outline import all_tables
from annotation.reports.settings import Settings
from tests.building import annotators, make_campaign, upload
from tests.reports.rendering import saved
from tests.reports.test_files import readable

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("error::RuntimeWarning")]

CHANCE = np.random.default_rng(0)
NAMES, LINES = ["good", "poor"], 200
# Each output garbles this many of its reference's twelve words, and loses 8 points for each.
GARBLED = CHANCE.integers(0, 8, (2, LINES)) + np.array([[0], [1]])
RATINGS = 90 - 8 * GARBLED + CHANCE.integers(-4, 5, GARBLED.shape)
WORDS = CHANCE.integers(10**7, 10**8, (3, LINES, 12)).astype(str).tolist()
OUTPUTS = {
    name: [
        " ".join([name, *WORDS[system][line][:count], *WORDS[2][line][count:]])
        for line, count in enumerate(GARBLED[system])
    ]
    for system, name in enumerate(NAMES)
}
RATING_OF = dict(zip([*OUTPUTS["good"], *OUTPUTS["poor"]], RATINGS.ravel().tolist(), strict=True))
SOME = CHANCE.choice(LINES, 50, replace=False)


def report_of(campaign, **settings):
    return json.loads(json.dumps(build_report(campaign, Settings(**settings)), allow_nan=False))


def only_criterion(report):
    [criterion] = report["criteria"].values()
    return criterion


def note(report):
    return " ".join(table.note for _, table in all_tables(report))


def score_file(name, scores, lines=range(LINES), names=NAMES):
    rows = (
        f"{system}\t{value if line in lines else None}\n"
        for system, values in zip(names, scores, strict=True)
        for line, value in enumerate(values)
    )
    return upload(f"{name}.seg.score", "".join(rows))


def imported(lines, *metrics):
    source = replace(upload("source.en", "A line.\n" * LINES), role="source")
    files = [source, score_file("en-de.da", RATINGS, lines), *metrics]
    return import_new("study", files, Hints())[0]


def judged():
    references = {"ref": [" ".join(words) for words in WORDS[2]]}
    texts = Texts(OUTPUTS, references, [f"source {line}" for line in range(LINES)])
    campaign = make_campaign("da", texts, budget=40, overlap=0)
    [annotator, *_] = annotators(campaign)
    annotator.work(lambda task: {"da": [RATING_OF[one["text"]] for one in task["outputs"]]})
    return campaign


def test_texts_alone_sharpen_a_campaign_with_a_budget_in_every_format(monkeypatch):
    campaign = judged()

    report = report_of(campaign)

    criterion = only_criterion(report)
    found = criterion["sharpened"]
    for plain, sharp, truth in zip(criterion["systems"], found["systems"], RATINGS, strict=True):
        low, high = sharp["score"]["interval"]
        assert low < truth.mean() < high
        assert high - low < 0.8 * np.ptp(plain["interval"])
    low, high = found["systems"][0]["gap_to_next"]["interval"]
    assert low < np.mean(RATINGS[0] - RATINGS[1]) < high
    assert (found["judgements"], found["caution"]) == (80, None)
    worth = found["judgements_saved"]["gaps"]
    assert 80 <= worth == min(round(80 * (found["gain"]["gaps"] - 1)), RATINGS.size - 80)
    score = found["systems"][0]["score"]["value"]
    for format in ("html", "latex"):
        assert f"{score:.2f}" in readable(report, format)
        assert f"{worth} for the gaps" in readable(report, format)
    assert "Judgements saved" in readable(report, "xlsx")
    assert f"sharpened,good,sharpened_score,{score}" in saved(report, "csv").decode()
    assert f"judgements_saved,{worth}" in saved(report, "csv").decode()

    assert sharpened.PROCEDURE in note(report_of(campaign, procedure="wmt23"))
    campaign.adapted = True
    assert sharpened.ADAPTED in note(report_of(campaign))
    campaign.adapted = False
    monkeypatch.setattr(sharpened, "MOST_COMPARED", 100)
    assert sharpened.NO_PREDICTORS in note(report_of(campaign))


def test_preferences_are_not_sharpened():
    texts = Texts(OUTPUTS, sources=[f"source {line}" for line in range(LINES)])
    campaign = make_campaign("pairwise", texts, budget=25, overlap=0)
    annotators(campaign)[0].work(lambda task: {"preference": [1, 2]})

    assert only_criterion(report_of(campaign))["sharpened"] is None


def test_a_goal_widens_sharpened_intervals_as_much_as_plain_ones():
    campaign = judged()
    fixed = only_criterion(report_of(campaign))
    campaign.watched_since = campaign.created_at

    report = report_of(campaign)

    def reaches(criterion):
        [sharp, _], [plain, _] = criterion["sharpened"]["systems"], criterion["systems"]
        estimates = plain["figures"]["mean"], sharp["score"], sharp["gap_to_next"]
        return np.array([one["value"] - one["interval"][0] for one in estimates])

    plain, *sharp = reaches(only_criterion(report)) / reaches(fixed)
    assert plain > 1.5
    assert sharp == pytest.approx([plain, plain])
    assert "widened to allow for stopping early" in note(report)


def test_an_imported_sample_is_sharpened_with_a_caution_by_a_metric_that_favours_the_worst():
    metric = score_file("flatterer", -GARBLED + np.array([[0], [9]]))

    report = report_of(imported(SOME, metric))

    found = only_criterion(report)["sharpened"]
    assert found["predictors"] == ["flatterer"]
    scores = [one["score"]["value"] for one in found["systems"]]
    assert scores == pytest.approx(RATINGS.mean(axis=1), abs=1.5)
    assert sharpened.NOT_OUR_SAMPLE in note(report)


@pytest.mark.parametrize(
    ("lines", "metric", "scored", "reason"),
    [
        (range(50), GARBLED, range(LINES), "not a random sample"),
        (SOME[:10], GARBLED, range(LINES), "at least 20 segments"),
        (SOME, GARBLED[:, ::-1], range(LINES), "predict too little"),
        (SOME, GARBLED, range(0, LINES, 2), "scores for every segment"),
    ],
)
def test_the_report_says_why_it_cannot_help(lines, metric, scored, reason):
    report = report_of(imported(lines, score_file("metric", metric, scored)))

    assert only_criterion(report)["sharpened"]["systems"] == []
    assert reason in note(report)
    assert "sharpened" not in [table.key for _, table in all_tables(report)]


def test_a_fully_judged_campaign_has_nothing_to_sharpen():
    report = report_of(imported(range(LINES), score_file("metric", GARBLED)))

    assert only_criterion(report)["sharpened"] is None
    assert "sharpened" not in note(report)


def test_a_judged_reference_whose_texts_came_with_its_ratings_does_not_mark_the_sample():
    texts = {name: "\n".join(lines) for name, lines in OUTPUTS.items()}
    files = [upload(f"{name}.de", text, name) for name, text in texts.items()]
    files.append(
        replace(upload("ref.de", "\n".join(map(" ".join, WORDS[2])), "refA"), role="reference")
    )
    ratings = score_file("en-de.da", [*RATINGS, [90] * LINES], SOME, [*NAMES, "refA"])
    metric = score_file("metric", [*GARBLED, [0] * LINES], names=[*NAMES, "refA"])

    report = report_of(import_new("study", [*files, ratings, metric], Hints())[0])

    assert only_criterion(report)["sharpened"]["gain"]["gaps"] > 2
