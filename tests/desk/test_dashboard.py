"""The dashboard, the payment sheet, the inbox, groups, and an annotator's home page."""

import csv
import io
import re
from datetime import timedelta

import openpyxl
import pytest
from django.test import Client
from django.utils import timezone

from annotation.actions import assessing, tallying
from annotation.actions.importing import files
from annotation.actions.members import people
from annotation.actions.running import excluding, withdrawing
from annotation.actions.setup import campaigns
from annotation.formats.records import Hints
from annotation.models import Campaign, Judgement, KeptTally, Task
from annotation.pages import totals
from annotation.reports.desk.progress import share_of
from annotation.reports.desk.tally import count
from tests.building import (
    annotators,
    make_campaign,
    numbered_texts,
    signed_in,
    upload,
    valid_answers,
)

pytestmark = pytest.mark.django_db
API = "/api/v1/campaigns/study"


def answer(annotator, screens, **fields):
    done = []
    for _ in range(screens):
        done.append(task := annotator.tasks()[0])
        answers = valid_answers(annotator.member.campaign.protocol, task)
        assert annotator.submit(task, answers, **fields).status_code == 200
    return done


def test_coverage_credits_shared_outputs_and_drops_withdrawn_segments(boss):
    texts = numbered_texts(4, 2)
    texts.outputs["twin"] = texts.outputs["sys0"]
    campaign = make_campaign(texts=texts, judgements_per_item=2)
    first = annotators(campaign)[0]
    first.work(lambda task: valid_answers(campaign.protocol, task))
    withdrawing.withdraw(campaign, "3")
    tally = boss.get(f"{API}/dashboard/").json()
    assert tally["coverage"] == [
        {"system": name, "scored": 3, "wanted": 6} for name in ("sys0", "sys1", "twin")
    ]
    assert (tally["progress"]["scored"], tally["progress"]["wanted"]) == (6, 12)
    excluding.exclude(campaign, first.member.name)
    assert [one.scored for one in count(campaign).coverage] == [0, 0, 0]


def test_the_finish_is_projected_from_the_last_day():
    campaign = make_campaign(texts=numbered_texts(10, 3), judgements_per_item=2)
    answer(annotators(campaign)[0], 20)
    now, ids = timezone.now(), list(campaign.judgements.scored().values_list("pk", flat=True))
    Judgement.objects.filter(pk__in=ids[:8]).update(created_at=now - timedelta(days=3))
    Judgement.objects.filter(pk__in=ids[8:]).update(created_at=now - timedelta(hours=5))
    tally = count(campaign)
    assert (tally.per_hour, tally.hours_left) == (12 / 24, pytest.approx(40 / 0.5))
    assert sorted({total for _, total in tally.timeline}) == [0, 8, 20]
    assert len(tally.timeline) <= 121
    assert abs(tally.timeline[-1][0] - (now - timedelta(hours=5))) <= timedelta(minutes=1)
    assert count(campaigns.set_state(campaign, "paused")).finish_at is None


def test_a_large_campaign_is_counted_by_the_worker(boss, monkeypatch):
    monkeypatch.setattr(tallying, "SMALL", 5)
    campaign = make_campaign()
    first = annotators(campaign)[0]
    answer(first, 2)
    assert boss.get(f"{API}/dashboard/").status_code == 202
    assert "being counted" in boss.get("/campaigns/study/").text
    assert tallying.work_once()
    assert not tallying.work_once()
    assert boss.get(f"{API}/dashboard/").json()["progress"]["scored"] == 2

    answer(first, 1)
    KeptTally.objects.update(fresh_until=timezone.now())
    assert "2 of 24 judgements" in boss.get("/campaigns/study/").text
    # No worker comes, so in the end a request does the counting.
    KeptTally.objects.update(asked_at=timezone.now() - 2 * tallying.WORKER_IS_LATE)
    assert "3 of 24 judgements" in boss.get("/campaigns/study/").text


@pytest.mark.parametrize("address", ["/", "/group/?name=wmt"])
def test_a_list_takes_a_large_campaigns_totals_from_the_worker(boss, monkeypatch, address):
    monkeypatch.setattr(tallying, "SMALL", 2)
    large, small = make_campaign(), make_campaign(name="small")
    Campaign.objects.update(group="wmt")
    first = annotators(large)[0]
    answer(first, 3)
    answer(annotators(small)[0], 1)
    page = boss.get(address).text
    assert ("Being counted" in page, "3 of 24" in page, "1 of 24" in page) == (True, False, True)
    assert tallying.work_once()
    answer(first, 1)
    page = boss.get(address).text
    assert ("3 of 24" in page, "counted" in page) == (True, False)
    monkeypatch.setattr(totals, "RECENT", timedelta(0))
    assert re.search("3 of 24( judgements)?, counted", boss.get(address).text)


def test_each_annotators_quality_is_shown(boss):
    campaign = make_campaign(texts=numbered_texts(15))
    annotators(campaign)[0].work(lambda task: {"adequacy": [3], "fluency": [3]})
    assessing.catch_up(campaign)
    assert "Constant answers" in boss.get("/campaigns/study/").text


def sheet(client, query):
    content = client.get(f"{API}/pay/?{query}").getvalue().decode()
    return {row["annotator"]: row for row in csv.DictReader(io.StringIO(content))}


def test_every_answer_is_paid_once(boss):
    campaign = make_campaign(annotators=1)
    people.invite(campaign, "annotator", ["=Bea"])
    first = annotators(campaign)[0]
    given = answer(first, 4, active_seconds=90)
    first.submit(given[0], {"adequacy": [1], "fluency": [1]}, active_seconds=30)
    first.submit(first.tasks()[0], flag="garbled", active_seconds=30)
    checked, taught = campaign.judgements.order_by("pk")[1:3]
    for judgement, purpose in [(checked, "damaged"), (taught, "tutorial")]:
        Task.objects.filter(assignments__judgements=judgement).update(purpose=purpose)
        Judgement.objects.filter(pk=judgement.pk).update(status="test")
    late = first.tasks()[0]
    campaigns.set_state(campaign, "closed")
    receipt = first.submit(late, valid_answers(campaign.protocol, late), active_seconds=30)
    assert receipt.json()["status"] == "surplus"
    excluding.exclude(campaign, "a01")

    rows = sheet(boss, "rate=0.105&per=item")
    wanted = {"answers": "5", "training_answers": "1", "skipped": "1", "excluded": "True"}
    wanted["checks"] = "too few"
    assert rows["a01"].items() >= (wanted | {"amount": "0.53"}).items()
    assert (rows["a02"]["name"], rows["a02"]["amount"]) == ("'=Bea", "0.00")
    assert sheet(boss, "rate=20&per=hour")["a01"]["amount"] == "2.50"
    workbook = boss.get("/campaigns/study/pay/?rate=20&per=hour&format=xlsx").getvalue()
    assert list(openpyxl.load_workbook(io.BytesIO(workbook)).active.values)[1][-1] == 2.5


@pytest.mark.parametrize("rate", ["-1", "NaN", "1e30", "1,5", ""])
def test_a_bad_rate_is_refused(boss, rate):
    make_campaign()
    assert boss.get(f"{API}/pay/?rate={rate}&per=hour").status_code == 400
    assert "errorlist" in boss.get(f"/campaigns/study/pay/?rate={rate}&per=hour&format=csv").text


def test_remarks_arrive_with_their_item_and_can_be_marked_done(boss):
    campaign, other = make_campaign("pairwise"), make_campaign(name="other")
    first = annotators(campaign)[0]
    answer(first, 1)
    [revised] = answer(first, 1, comment="never mind")
    first.submit(revised, valid_answers(campaign.protocol, revised))
    [commented] = answer(first, 1, comment="A is rude")
    first.submit(first.tasks()[0], flag="Wrong language")
    answer(annotators(other)[0], 1, comment="not ours")

    flag, comment = boss.get(f"{API}/inbox/").json()["results"]
    assert (flag["flag"], comment["comment"]) == ("Wrong language", "A is rude")
    shown = [one["text"] for one in comment["segments"][0]["outputs"]]
    assert shown == [one["text"] for one in commented["outputs"]]
    ids = [flag["judgement"], other.judgements.get().pk]
    marked = boss.patch(f"{API}/inbox/", {"judgements": ids}, "application/json")
    assert marked.json() == {"found": 1}
    assert boss.get(f"{API}/inbox/").json()["results"] == [comment]
    boss.post("/campaigns/study/inbox/?done=1", {"judgement": flag["judgement"]})
    assert boss.get(f"{API}/inbox/").json()["count"] == 2


def test_a_group_shows_only_the_campaigns_that_one_may_read(boss):
    study, _ = make_campaign(), make_campaign(name="hidden")
    make_campaign(name="unrelated")
    answer(annotators(study)[0], 2)
    boss.patch(f"{API}/", {"group": "WMT 27"}, "application/json")
    boss.post("/campaigns/hidden/group/", {"group": " WMT  27"})
    page = boss.get("/group/?name=WMT+27").text
    assert "2 of 48 judgements in 2 campaigns" in page
    assert "unrelated" not in page
    researcher = signed_in(study, "researcher")
    assert "hidden<" not in researcher.get("/group/?name=WMT+27").text
    [only] = researcher.get("/api/v1/group/?name=WMT+27").json()["results"]
    assert (only["name"], only["scored"], only["wanted"]) == ("study", 2, 24)
    assert boss.get("/group/").status_code == 404


def test_home_lists_ones_own_links_in_this_browser():
    browser = Client()
    for name, who in [("first", "Ann"), ("second", "ann"), ("bobs", "Bob"), ("unopened", "Ann")]:
        [member] = people.invite(make_campaign(name=name), "annotator", [who])
        if name != "unopened":
            browser.get(member.link)

    def listed(name):
        page = browser.get(f"/annotate/{name}/home/")
        return [one.campaign.name for one in page.context["work"]]

    assert (listed("first"), listed("bobs")) == (["first", "second"], ["bobs"])
    assert "Ann" not in browser.get("/annotate/first/home/").text
    browser.post("/annotate/first/home/", {"sign-out": ""})
    assert browser.get("/annotate/second/").status_code == 403
    assert listed("bobs") == ["bobs"]


def test_a_participant_is_paid_by_id_and_is_not_signed_out(boss):
    campaign, browser = make_campaign(), Client()
    [member] = people.invite(campaign, "annotator", ["5f3a"])
    campaign.participants.create(member=member, platform_id="5f3a", joined_at=timezone.now())
    rows = sheet(boss, "rate=1&per=item")
    assert (rows[member.name]["participant_id"], rows["a01"]["participant_id"]) == ("5f3a", "")
    browser.get(member.link)
    browser.post("/annotate/study/home/", {"sign-out": ""})
    assert browser.get("/annotate/study/home/").status_code == 200


def test_a_draft_with_automatic_scores_alone_is_listed_as_not_judged(admin_client):
    files.import_new("scored", [upload("m.sys.score", "A\t1\nB\t2\n")], Hints())
    page = admin_client.get("/").text
    assert ("nothing has been judged" in page, "/scored/set-up/" in page) == (True, True)
    ratings = "annotator,item,system,quality\nKim,1,A,3\nKim,1,B,4\n"
    files.import_new("rated", [upload("ratings.csv", ratings)], Hints())
    assert admin_client.get("/").text.count("Imported results") == 1


def test_an_annotators_share_is_within_their_quota_and_the_work():
    campaign = make_campaign("da", numbered_texts(4, 3), annotators=1)
    [annotator] = campaign.annotators
    shares = []
    for annotator.quota in (5, 100):
        shares.append(share_of(annotator))
    assert shares == [5, 12]
