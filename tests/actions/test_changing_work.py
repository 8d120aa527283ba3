"""Excluding people, withdrawing segments and sharing out work while a campaign runs."""

import io
import random
from collections import Counter
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.actions import assessing, scoring
from annotation.actions.importing.files import import_more, import_new
from annotation.actions.members import people
from annotation.actions.running import sharing
from annotation.actions.running.excluding import exclude, reinstate
from annotation.actions.running.withdrawing import restore, withdraw
from annotation.actions.setup import archives, campaigns, copying
from annotation.actions.work import admission
from annotation.errors import InputError
from annotation.formats.records import Hints
from annotation.formats.upload import Upload
from annotation.models import AuditEntry, Step, Stop
from annotation.protocols.design import Design
from annotation.reports.desk.shortfall import Shortfall, shortfall
from annotation.reports.document import build_report
from annotation.reports.exports.archive import archive_chunks
from annotation.reports.exports.judgements import records
from annotation.reports.exports.peers import peer_chunks
from annotation.reports.stamp import stamp
from annotation.task_ids import shown_id, shown_ids, stored_id
from tests.actions.pool import (
    answer,
    check_books,
    fates,
    fresh,
    hand,
    import_system,
    member,
    scored_outputs,
    situation,
    study,
    texts_of,
    vacancies,
    work,
)
from tests.building import numbered_texts, upload

pytestmark = pytest.mark.django_db


def test_shown_ids_are_one_to_one_and_keep_no_order():
    stored = [*range(1, 2001), 2**48 + 5]
    shown = [shown_id(2**63 - 25, one) for one in stored]
    assert [stored_id(2**63 - 25, one) for one in shown] == stored
    assert shown_ids(2**63 - 25, stored) == shown
    assert 900 < sum(a < b for a, b in pairwise(shown)) < 1100


def test_steps_and_stops_keep_work_back_and_say_why():
    campaign = study()
    assert len(hand(campaign, "a01")) == 6
    admission.require(campaign, Step.QUESTIONNAIRE)
    admission.require(campaign, Step.CONSENT)
    assert vacancies(campaign) == 8
    for step in (Step.CONSENT, Step.QUESTIONNAIRE):
        assert (hand(campaign, "a01"), situation(campaign, "a01")) == ([], step)
        admission.set_passed(member(campaign, "a01"), step)
    assert situation(campaign, "a01") == "working"
    admission.set_stop(member(campaign, "a01"), Stop.DECLINED)
    assert (situation(campaign, "a01"), vacancies(campaign)) == ("declined", 8)


def test_exclusion_reopens_places_and_reinstating_brings_the_report_back():
    campaign = study()
    work(campaign, "a01", 3)
    in_flight = hand(campaign, "a01")[0]
    before, stamped = build_report(fresh(campaign)), stamp(campaign)

    exclude(campaign, "a01", "Answered at random")
    record = build_report(fresh(campaign))["record"]
    assert (record["excluded_annotators"], record["exclusions"]["excluded"]) == (["a01"], 3)
    assert record["data_version"] != before["record"]["data_version"]
    assert stamp(campaign) != stamped
    assert (vacancies(campaign), situation(campaign, "a01")) == (8, "excluded")
    assert {row["status"] for row in records(campaign)} == {"excluded"}
    assert AuditEntry.objects.get(action="Excluded a01").note == "Answered at random"

    reinstate(campaign, "a01")
    after = build_report(fresh(campaign))
    assert (after["criteria"], after["record"]) == (before["criteria"], before["record"])

    exclude(campaign, "a01")
    assert answer(campaign, "a01", in_flight).status == "excluded"
    work(campaign, "a02")
    reinstate(campaign, "a01")
    assert fates(campaign) == {("a01", "scored"): 4, ("a02", "scored"): 4, ("a02", "surplus"): 4}
    exclude(campaign, "a01")
    assert fates(campaign) == {("a01", "excluded"): 4, ("a02", "scored"): 8}
    check_books(campaign)


def test_an_excluded_annotators_flag_no_longer_condemns_a_task():
    campaign = study(1, 1)
    for name in ("a01", "a02"):
        answer(campaign, name, hand(campaign, name)[0], flag="Broken")
    assert vacancies(campaign) == 0
    exclude(campaign, "a01")
    assert len(work(campaign, "a03")) == 1


def test_imported_judgements_stay_left_out_through_later_imports():
    def table(*annotators):
        rows = [
            f"{one},{system},{at},{at}" for one in annotators for system in "AB" for at in (1, 2)
        ]
        return upload(f"{annotators[0]}.csv", "\n".join(["annotator,system,segment,score", *rows]))

    campaign, _ = import_new("study", [table("ann", "bob")], Hints())
    exclude(campaign, "a01")
    withdraw(campaign, "2")
    import_more(fresh(campaign), [table("cy")], Hints())
    left_out = {(name, status): 2 for name in ("a02", "a03") for status in ("scored", "withdrawn")}
    assert fates(campaign) == {("a01", "excluded"): 4} | left_out
    reinstate(campaign, "a01")
    restore(campaign, "2")
    assert fates(campaign) == {(name, "scored"): 4 for name in ("a01", "a02", "a03")}


def test_a_withdrawn_segment_leaves_the_pool_and_the_report_until_restored():
    campaign = study(judgements_per_item=2)
    work(campaign, "a01")
    before = build_report(fresh(campaign))
    assert withdraw(campaign, "3") == ["3"]
    report = build_report(fresh(campaign))
    assert [one["n"] for one in report["criteria"]["da"]["systems"]] == [3, 3]
    assert report["record"]["withdrawn_segments"] == ["3"]
    assert report["record"]["exclusions"]["withdrawn"] == 2
    restore(campaign, "3")
    assert build_report(fresh(campaign))["criteria"] == before["criteria"]
    withdraw(campaign, "3")
    assert {text[-1] for text in texts_of(work(campaign, "a02"))} == {"1", "2", "4"}
    restore(campaign, "3")
    assert {text[-1] for text in texts_of(work(campaign, "a02"))} == {"3"}
    assert set(scored_outputs(campaign).values()) == {2}


def test_metric_scores_leave_a_withdrawn_segment_out():
    texts = numbered_texts(3, 1)
    texts.outputs["sys0"] = [*texts.references["ref"][:2], "output 4 is nothing like it"]
    campaign = study(texts=texts)
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    assert build_report(fresh(campaign))["scores"]["sys0"]["chrf"] < 90
    withdraw(campaign, "3")
    assert build_report(fresh(campaign))["scores"]["sys0"]["chrf"] == pytest.approx(100)


def test_other_tools_formats_hold_only_what_is_scored():
    campaign = study()
    work(campaign, "a01", 2)
    sharing.release(campaign, "a01")
    done = work(campaign, "a02")
    exclude(campaign, "a01")
    withdraw(campaign, texts_of(done)[0][-1])
    lines = "".join(peer_chunks(fresh(campaign), "appraise", False, None)).splitlines()
    assert [line.split(",")[0] for line in lines] == ["a02"] * 4


def test_hidden_checks_count_towards_a_quota_and_take_no_place():
    campaign = study(20)
    assessing.set_check_rate(campaign, 20)
    sharing.change_sharing(campaign, quota=20)
    assert len(work(campaign, "a01")) == 20
    assert fates(campaign) == {("a01", "scored"): 16, ("a01", "test"): 4}
    hand(campaign, "a02")
    for name in ("a01", "a02"):
        exclude(campaign, name)
    assert fates(campaign) == {("a01", "excluded"): 16, ("a01", "test"): 4}
    assert vacancies(campaign) == 40


def test_a_document_is_withdrawn_whole():
    texts = numbered_texts(4, 2, documents=["x", "x", "y", "y"])
    campaign = study(texts=texts, whole_documents=True)
    assert withdraw(campaign, "3") == ["3", "4"]
    assert vacancies(campaign) == 2


def test_a_quota_is_exact_and_the_rest_of_its_block_goes_on():
    campaign = study(3, 3)
    sharing.change_sharing(campaign, quota=2)
    sharing.change_terms(campaign, "a02", quota=4)
    assert shortfall(fresh(campaign)) == Shortfall(0, 1, 0)
    assert [len(work(campaign, name)) for name in ("a01", "a02", "a03")] == [2, 4, 2]
    assert situation(campaign, "a01") == "finished"
    sharing.change_terms(campaign, "a03", quota=10)
    assert (len(work(campaign, "a03")), vacancies(campaign)) == (1, 0)


def test_more_judgements_per_item_use_late_answers_first():
    campaign = study(2, 1)
    late = hand(campaign, "a01")[0]
    sharing.release(campaign, "a01")
    work(campaign, "a02")
    assert answer(campaign, "a01", late).status == "surplus"
    sharing.change_sharing(campaign, judgements_per_item=2)
    assert (fates(campaign)["a01", "scored"], vacancies(campaign)) == (1, 1)
    sharing.change_sharing(campaign, judgements_per_item=4)
    assert shortfall(fresh(campaign)).nobody_allowed == 2
    with pytest.raises(InputError, match="only go up"):
        sharing.change_sharing(campaign, judgements_per_item=1)


def test_fixed_lists_wait_for_their_owners():
    campaign = study(12, 2)
    sharing.change_sharing(campaign, fixed_lists=True)
    done = work(campaign, "a01")
    assert set(Counter(text.split()[-1] for text in texts_of(done)).values()) == {2}
    assert (len(done), situation(campaign, "a01")) == (8, "finished")
    people.invite(campaign, "annotator", [""])
    assert hand(campaign, "a04") == []
    sharing.release(campaign, "a03")
    assert hand(campaign, "a03") == []
    answer(campaign, "a04", hand(campaign, "a04")[0], flag="Not for me")
    assert [len(work(campaign, name)) for name in ("a04", "a02", "a03")] == [7, 9, 0]
    assert set(scored_outputs(campaign).values()) == {1}
    assert vacancies(campaign) == 0


@pytest.mark.parametrize("protocol", ["da", "pairwise"])
@pytest.mark.parametrize("fixed_lists", [False, True])
def test_nobody_judges_their_own_system(protocol, fixed_lists):
    texts = numbered_texts(6, 4)
    texts.outputs["sys1"][0] = texts.outputs["sys0"][0]
    campaign = study(protocol=protocol, texts=texts, annotators=1)
    sharing.change_sharing(campaign, fixed_lists=fixed_lists)
    sharing.change_terms(campaign, "a01", own_systems=["sys1"])
    stranded = shortfall(fresh(campaign)).nobody_allowed
    assert set(texts_of(work(campaign, "a01"))).isdisjoint(texts.outputs["sys1"])
    assert situation(campaign, "a01") == "finished"
    assert vacancies(campaign) == stranded >= 5
    check_books(campaign)


def test_what_was_judged_before_a_system_was_declared_is_not_scored():
    campaign = study()
    work(campaign, "a01")
    sharing.change_terms(campaign, "a01", own_systems=["sys1"])
    assert {system for system, _ in scored_outputs(campaign)} == {"sys0"}
    import_system(campaign, "twin", numbered_texts(4).outputs["sys0"])
    sharing.change_terms(campaign, "a01", own_systems=["twin"])
    assert {system for system, _ in scored_outputs(campaign)} == {"sys1"}
    check_books(campaign)


def test_a_copy_has_the_set_up_and_none_of_the_work():
    campaign = study(
        protocol="pairwise", forced_choice=True, judgements_per_item=3, lease_minutes=5
    )
    sharing.change_sharing(campaign, quota=7, fixed_lists=True)
    work(campaign, "a01")
    draft = copying.copy_campaign(fresh(campaign), "again", with_texts=True)
    assert (draft.state, draft.members.count()) == ("draft", 0)
    again = campaigns.start(draft, Design.chosen(draft.protocol))
    assert again.protocol == campaign.protocol
    assert sharing.sharing_of(again) == sharing.sharing_of(fresh(campaign))
    assert sorted(texts_of(work(again, "a01"))) == sorted(
        text for lines in numbered_texts(4, 2).outputs.values() for text in lines
    )
    assert copying.copy_campaign(campaign, "bare").dataset.segments.count() == 0


def test_the_archive_keeps_what_can_be_undone():
    campaign = study()
    sharing.change_sharing(campaign, fixed_lists=True)
    sharing.change_terms(campaign, "a02", own_systems=["sys0"])
    done = len(work(campaign, "a01"))
    exclude(campaign, "a01")
    withdraw(campaign, "1")
    archive = io.BytesIO(b"".join(archive_chunks(fresh(campaign))))
    twin = archives.restore("twin", Upload("study.zip", archive))
    assert build_report(twin)["record"] == build_report(fresh(campaign))["record"]
    reinstate(twin, "a01")
    restore(twin, "1")
    assert fates(twin) == {("a01", "scored"): done}
    for name in ("a01", "a02", "a03"):
        work(twin, name)
    assert vacancies(twin) == 0
    check_books(twin)


@pytest.mark.parametrize("fixed_lists", [False, True])
def test_a_claim_makes_the_same_queries_in_a_larger_campaign(fixed_lists):
    counts = []
    for segments in (10, 200):
        campaign = study(segments, 3, name=f"study{segments}")
        sharing.change_sharing(campaign, fixed_lists=fixed_lists, quota=1000)
        sharing.change_terms(campaign, "a01", own_systems=["sys0"])
        with CaptureQueriesContext(connection) as queries:
            assert hand(campaign, "a01")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("seed", range(4))
def test_the_books_balance_whatever_happens(seed):
    chance = random.Random(seed)
    campaign = study(3, 3, chance.choice(["da", "pairwise"]), overlap=50, annotators=5)
    names = [one.name for one in campaign.annotators]
    seen, submitted = {name: [] for name in names}, 0
    changes = [
        exclude,
        reinstate,
        sharing.release,
        lambda campaign, _: withdraw(campaign, chance.choice("123")),
        lambda campaign, _: restore(campaign, chance.choice("123")),
        lambda campaign, _: sharing.change_sharing(campaign, fixed_lists=chance.random() < 0.5),
        lambda campaign, _: sharing.change_sharing(campaign, judgements_per_item=2),
        lambda campaign, name: sharing.change_terms(
            campaign, name, own_systems=chance.sample(["sys0", "sys1"], chance.randrange(2))
        ),
    ]
    for _ in range(25):
        name = chance.choice(names)
        seen[name] += hand(campaign, name)
        for screen in chance.sample(seen[name], min(len(seen[name]), 2)):
            answer(campaign, name, screen, flag="Odd" * (chance.random() < 0.15))
            submitted += 1
        chance.choice(changes)(campaign, chance.choice(names))
        check_books(campaign)
    assert campaign.judgements.count() == submitted
    people.invite(campaign, "annotator", [""] * 2)
    for name in names:
        exclude(campaign, name)
    for key in "123":
        restore(campaign, key)
    for name in ("a06", "a07"):
        work(campaign, name)
    assert vacancies(campaign) == 0
    check_books(campaign)
