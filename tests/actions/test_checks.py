"""Hidden checks, from the screens that annotators get to what reports and organisers see."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from scipy.stats import binom

from annotation.actions import assessing
from annotation.actions.importing.files import import_new
from annotation.actions.running import excluding, sharing
from annotation.actions.running.withdrawing import withdraw
from annotation.actions.setup import archives, campaigns, gold
from annotation.actions.setup.planning import Plan
from annotation.errors import InputError
from annotation.formats.records import Hints
from annotation.formats.suggestions import Suggestion
from annotation.models import Assessment, Campaign, GoldItem, Output, Task
from annotation.protocols.design import Design
from annotation.reports.desk.progress import progress
from annotation.reports.document import build_report
from annotation.reports.exports.archive import archive_chunks
from annotation.reports.exports.judgements import records
from metrics.agreement.checks import check_verdict
from tests.building import make_campaign, signed_in, upload
from tests.crowd import hire, made_up_texts, work_in_turns

pytestmark = pytest.mark.django_db
TEXTS = made_up_texts(60, 4)


def run(protocol, kinds, screens, texts=TEXTS, **choices):
    choices = {"check_rate": 50, "overlap": 0} | choices
    campaign = make_campaign(protocol, texts, annotators=len(kinds), **choices)
    campaign = sharing.change_sharing(campaign, quota=screens)
    workers = hire(campaign, kinds, texts)
    work_in_turns(workers)
    return campaign, workers


def verdicts(campaign):
    return [one["checks"] for one in build_report(campaign)["annotators"]]


@pytest.fixture
def always_careful(monkeypatch):
    monkeypatch.setattr("tests.crowd.CARE", 1)


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise", "mqm"])
def test_a_small_crowd_is_sorted_out_and_the_work_gets_done(protocol, always_careful):
    texts = made_up_texts(44 if protocol == "pairwise" else 22, 4)
    kinds = ["careful", "constant", "vanishing", "careful"]
    campaign, workers = run(protocol, kinds, 50, texts, check_rate=40, judgements_per_item=2)
    found = verdicts(campaign)
    assert (found[0], found[3]) == ("passed", "passed")
    # Always choosing one side is a toss of a coin, which sometimes passes.
    assert found[1] == "failed" or protocol == "pairwise"
    assert [assessing.verdict(one) for one in campaign.annotators] == found
    assessing.catch_up(campaign)
    stored = list(Assessment.objects.order_by("annotator"))
    assert [one.verdict for one in stored] == found
    assert stored[0].signals == []
    assert {"rushing", "constant answers"} <= set(stored[1].signals)
    assert ("side bias" in stored[1].signals) == (protocol == "pairwise")

    excluding.exclude(campaign, "a02")
    sharing.change_sharing(campaign, quota=None)
    work_in_turns(workers)
    done = progress(campaign)
    assert done.complete
    assert done.scored == done.wanted == 2 * 88
    assert verdicts(campaign)[1] == found[1]


@pytest.mark.parametrize(
    ("protocol", "choices"),
    [
        ("cesa", {}),
        ("best-worst", {}),
        ("post-edit", {}),
        ("da", {"document_score": True}),
        ("pairwise", {"whole_documents": True}),
    ],
)
def test_every_layout_can_be_checked(protocol, choices, always_careful):
    texts = replace(TEXTS, documents=[f"doc{line // 3}" for line in range(60)])
    campaign, _ = run(protocol, ["careful"], 28, texts, **choices)
    quality = assessing.details(campaign.annotators[0])
    assert quality["verdict"] == "passed"
    assert quality["hits"] == quality["checks"]
    assert all(item["text"] != item["damaged_text"] for item in quality["items"])


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise", "mqm"])
def test_by_default_a_hundred_screens_tell_the_careless_from_the_careful(protocol):
    campaign, _ = run(protocol, ["careful"], 100, check_rate=None, checks=True)
    tests = assessing.details(campaign.annotators.get())["checks"]
    passing = [hits for hits in range(tests + 1) if check_verdict(hits, tests) == "passed"]
    # A guesser who never ties hits half of the checks, and none does better.
    assert binom.pmf(passing, tests, 0.5).sum() <= 0.05
    assert binom.pmf(passing, tests, 0.9).sum() >= 0.95


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise"])
def test_checks_look_like_any_screen_and_stay_out_of_the_results(protocol):
    campaign, [worker] = run(protocol, ["careful"], 100, check_rate=None, checks=True)
    made = Counter(campaign.tasks.exclude(purpose="").values_list("purpose", flat=True))
    tests, references = (20, 2) if protocol == "pairwise" else (19, 1)
    assert made == {"damaged": tests, "repeat": 3, "reference": references}
    assert len(worker.seen) == len({task["id"] for task in worker.seen}) == 100
    shapes = {(*task, *(tuple(one) for one in task["outputs"])) for task in worker.seen}
    assert len(shapes) == 1
    assert (
        worker.submit(worker.seen[0], worker.answers(worker.seen[0])).json()["status"] == "scored"
    )

    report = build_report(campaign)
    assert report["campaign"]["systems"] == list(TEXTS.outputs)
    assert report["campaign"]["judgements"] == progress(campaign).scored == 100 - made.total()
    assert report["record"]["exclusions"]["checks"] == made.total()
    criterion = next(iter(report["criteria"].values()))
    assert criterion["repeats"]["raw_agreement"]["n"] == 3
    assert criterion["repeats"]["raw_agreement"]["value"] == 1
    campaign.tasks.exclude(purpose="").delete()
    assert (
        next(iter(build_report(campaign)["criteria"].values()))["systems"] == criterion["systems"]
    )


def test_a_damaged_copy_comes_before_its_original_as_well_as_after():
    campaign, _ = run("da", ["careful"], 80)
    first = Counter()
    shown = campaign.annotators[0].assignments.order_by("pk").values_list("task__slots", flat=True)
    outputs = Output.objects.select_related("system").in_bulk()
    seen = set()
    for output in (outputs[slots[0][0]] for slots in shown):
        key = output.segment_id, output.system.name
        if output.system.purpose:
            first[key not in seen] += 1
        seen.add(key)
    assert min(first[True], first[False]) >= 4


def test_a_reference_that_is_on_the_screen_is_never_a_check():
    campaign, _ = run("da", ["careful"], 32, show="both")
    assert set(campaign.tasks.values_list("purpose", flat=True)) == {"", "damaged", "repeat"}


def test_pre_filled_spans_move_with_the_damage():
    texts = made_up_texts(8, 2)
    spans = [
        Suggestion(
            system=system, segment=line, start=len(text) - 1, end=len(text), severity="minor"
        )
        for system, column in texts.outputs.items()
        for line, text in enumerate(column, 1)
    ]
    _, [worker] = run("esa", ["careful"], 10, texts, suggestions=spans)
    copies = [
        one for task in worker.seen for one in task["outputs"] if one["text"] not in worker.quality
    ]
    assert copies
    for copy in copies:
        [span] = copy["suggestions"]
        assert copy["text"][span["start"] : span["end"]] == span["text"] == "."


def test_gold_items_are_shown_once_and_count_as_checks(always_careful):
    campaign = make_campaign("da", TEXTS, annotators=2, check_rate=50)
    sharing.change_terms(campaign, "a02", own_systems=["sys0"])
    output = Output.objects.get(system__name="sys0", segment__number=1)
    for slots, typed, right in [
        ([[output.pk]], None, 25),
        ([[]], {"source": "s", "outputs": ["t"]}, 100),
    ]:
        task = Task.objects.create(
            **{"campaign": campaign, "block": 0, "columns": 1, "wanted": 0, "vacancies": 0},
            **{"purpose": "gold", "slots": slots, "texts": typed},
            expected={"answers": {"da": [right]}},
        )
        GoldItem.objects.create(campaign=campaign, task=task, material={})
    work_in_turns(hire(sharing.change_sharing(campaign, quota=30), ["careful"] * 2, TEXTS))

    def outcomes(name):
        items = assessing.details(campaign.annotators.get(name=name))["items"]
        return {item["text"]: item["outcome"] for item in items if item["kind"] == "gold"}

    assert outcomes("a01") == {output.text: "hit", "t": "miss"}
    assert outcomes("a02") == {"t": "miss"}
    GoldItem.objects.all().delete()
    assert outcomes("a01") == {}


def test_a_withdrawn_segment_is_not_shown_as_a_gold_item():
    campaign = make_campaign("da", TEXTS, annotators=1, check_rate=50)
    for segment in "12":
        gold.add(campaign, gold.Draft(use="gold", segment=segment, answers={"da": [50]}))
    withdraw(campaign, "1")
    work_in_turns(hire(sharing.change_sharing(campaign, quota=20), ["careful"], TEXTS))
    items = assessing.details(campaign.annotators.get())["items"]
    assert [item["segment"] for item in items if item["kind"] == "gold"] == ["2"]


@pytest.mark.parametrize("protocol", ["da", "pairwise"])
def test_verdicts_survive_an_archive_and_an_export(protocol, always_careful):
    campaign, [worker, _] = run(protocol, ["careful", "random"], 30)
    for task in worker.seen[:6]:  # among them checks, whose damaged texts must stay apart
        worker.submit(task, worker.answers(task))
    report = build_report(campaign)
    restored = archives.restore("restored", upload("a.zip", b"".join(archive_chunks(campaign))))
    assert build_report(restored)["record"]["data_version"] == report["record"]["data_version"]
    assert {"damaged", "repeat", "superseded test"} <= {row["status"] for row in records(campaign)}
    exported = (
        signed_in(campaign, "organiser")
        .get("/api/v1/campaigns/study/export/?format=jsonl")
        .getvalue()
    )
    imported, _ = import_new("imported", [upload("all.jsonl", exported)], Hints())
    for other in (restored, imported):
        assert verdicts(other) == verdicts(campaign)
        assessing.catch_up(other)
        assert [(one.assessment.hits, one.assessment.checks) for one in other.annotators] == [
            (found["hits"], found["checks"])
            for found in map(assessing.details, campaign.annotators)
        ]
    texts = Output.objects.filter(system__in=imported.dataset.contestants)
    assert set(texts.values_list("text", flat=True)) <= worker.quality.keys()


def test_assessments_follow_answers_and_are_then_only_read(monkeypatch):
    texts = made_up_texts(10, 4)
    campaign = make_campaign("da", texts, annotators=3, judgements_per_item=3)
    contrary, *others = hire(campaign, ["careful"] * 3, texts)
    contrary.quality = {text: 7 - grade for text, grade in contrary.quality.items()}
    work_in_turns([contrary])
    assert assessing.worst_first(campaign).get().assessment.signals == []

    work_in_turns(others)
    monkeypatch.setattr(assessing, "RESTING_TIME", timedelta(0))
    assessing.work_once()
    assessing.work_once()
    with CaptureQueriesContext(connection) as queries:
        found = {one.pk: one.assessment for one in assessing.worst_first(campaign)}
    assert len(queries) == 2
    assert found[contrary.member.pk].signals == ["disagreement"]
    assert {one.verdict for one in found.values()} == {"too few"}


def test_disagreeing_with_someone_who_failed_raises_no_signal(always_careful):
    texts = made_up_texts(7, 4)
    campaign = make_campaign("da", texts, annotators=2, judgements_per_item=2, check_rate=40)
    careful, contrary = hire(campaign, ["careful"] * 2, texts)
    contrary.grade = lambda text: 6 - careful.grade(text)
    work_in_turns([careful, contrary])
    assessing.catch_up(campaign)
    found = Assessment.objects.order_by("annotator").values_list("verdict", "signals")
    assert list(found) == [("passed", []), ("failed", ["disagreement"])]


def test_checks_are_off_unless_asked_for():
    draft = campaigns.create_draft("draft", TEXTS, ("en", "de"))

    def workload(**choices):
        return Plan(draft, Design.chosen("pairwise", overlap=0, **choices)).workload()

    plain, checked = workload(), workload(checks=True)
    assert (plain.judgements, plain.checks, checked.judgements, checked.checks) == (120, 0, 120, 40)
    assert checked.hours == pytest.approx(plain.hours * 160 / 120)
    assert workload(check_rate=50).checks == 120
    assert workload(checks=False, check_rate=50).checks == 0
    with pytest.raises(InputError, match="Check rate"):
        workload(check_rate=51)
    campaign, _ = run("da", ["careful"], 12, check_rate=None)
    assert not campaign.tasks.exclude(purpose="").exists()


def test_an_organiser_sets_the_rate_and_reads_the_verdicts_through_the_api():
    campaign, _ = run("da", ["careful", "constant"], 30)
    client, api = signed_in(campaign, "organiser"), "/api/v1/campaigns/study"
    worst, _ = client.get(f"{api}/quality/").json()["results"]
    assert worst == {
        **{"name": "a02", "excluded": False, "verdict": "failed", "checks": worst["checks"]},
        **{"hits": 0, "signals": ["rushing", "constant answers"]},
    }
    one = client.get(f"{api}/quality/a02/").json()
    assert [item["outcome"] for item in one["items"]] == ["tie"] * worst["checks"]
    assert one["p"] == 1
    assert client.get(f"{api}/quality/nobody/").status_code == 404

    def put(rate):
        return client.put(f"{api}/checks/", {"check_rate": rate}, content_type="application/json")

    assert put(51).status_code == 400
    assert put(10).json() == client.get(f"{api}/checks/").json() == {"check_rate": 10}
    campaigns.create_draft("next", TEXTS, ("en", "de"), User.objects.get())
    client.post("/api/v1/campaigns/next/start/", {"protocol": "mqm", "check_rate": 12})
    assert Campaign.objects.get(name="next").check_rate == 12


def test_an_organiser_reads_the_checks_and_excludes_from_the_same_page():
    campaign, _ = run("pairwise", ["constant"], 24)
    client, pages = signed_in(campaign, "organiser"), "/campaigns/study"
    assert f'href="{pages}/quality/a01/"' in client.get(f"{pages}/quality/").text
    page = client.get(f"{pages}/quality/a01/").text
    assert "<mark>" in page
    assert f'name="next" value="{pages}/quality/a01/"' in page
    back = client.post(
        f"{pages}/people/a01/exclude/", {"next": f"{pages}/quality/a01/"}, follow=True
    )
    assert "a01 is excluded" in back.text
    assert client.post(f"{pages}/quality/", {"check_rate": 60}).status_code == 400
    client.post(f"{pages}/quality/", {"check_rate": 0})
    assert Campaign.objects.get().check_rate == 0
