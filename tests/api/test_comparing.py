"""System families, and two campaigns side by side."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.actions.members import people
from annotation.models import Campaign
from tests.building import annotators, make_campaign, numbered_texts, valid_answers
from tests.importing.conftest import imported  # noqa: F401

pytestmark = pytest.mark.django_db
STUDY = "/api/v1/campaigns/study"


def judged(protocol, name, texts=None):
    campaign = make_campaign(protocol, texts, name, overlap=0)
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))


def member_of(*names, role="organiser"):
    user, client = User.objects.create_user("-".join([role, *names])), Client()
    for name in names:
        people.add_member(Campaign.objects.get(name=name), role, user)
    client.force_login(user)
    return client


def compared(client):
    return client.get(f"{STUDY}/comparison/?other=other")


def test_families_are_set_whole_or_not_at_all():
    make_campaign()
    client = member_of("study")

    def put(**families):
        return client.put(f"{STUDY}/families/", {"families": families}, "application/json")

    tagged = {"families": {"sys0": "llm", "sys1": None, "sys2": None}}
    assert put(sys0="llm", sys1=None).json() == tagged
    assert "no system called" in put(sys1="neural", ref="human").text
    assert "rule-based" in put(sys1="rbmt").text
    assert client.get(f"{STUDY}/families/").json() == tagged


@pytest.mark.parametrize(
    ("first", "second"), [("da", "mqm"), ("mqm", "ranking"), ("ranking", "ranking")]
)
def test_campaigns_from_the_same_files_compare_whatever_their_protocols(first, second):
    judged(first, "study")
    judged(second, "other")
    found = compared(member_of("study", "other", role="researcher")).json()
    [criterion] = found["criteria"]
    assert (found["segments"], list(criterion["systems"])) == (6, ["sys0", "sys1", "sys2"])
    assert criterion["correlation"]["system_kendall"]["value"] == pytest.approx(1)
    assert criterion["correlation"]["segment_pearson"]["value"] > 0.9


def test_segments_are_matched_by_source_and_a_changed_system_is_left_out():
    texts = numbered_texts(systems=4)
    judged("da", "study", texts)
    outputs = {name: lines[:1:-1] for name, lines in texts.outputs.items()}
    outputs["sys3"] = [f"{line} anew" for line in outputs["sys3"]]
    judged("da", "other", numbered_texts(4, sources=texts.sources[:1:-1], outputs=outputs))
    found = compared(member_of("study", "other")).json()
    assert (found["segments"], found["differing_systems"]) == (4, ["sys3"])
    assert found["criteria"][0]["correlation"]["segment_pearson"]["n"] == 12


def test_other_texts_and_unjudged_campaigns_are_refused_with_the_cause():
    judged("da", "study")
    judged("da", "other", numbered_texts(sources=[f"elsewhere {line}" for line in range(6)]))
    make_campaign(name="fresh")
    client = member_of("study", "other", "fresh")
    assert "no segment in common" in compared(client).text
    assert "fresh has no judgements" in client.get("/campaigns/study/compare/?other=fresh").text


def test_a_campaign_that_one_may_not_read_is_neither_offered_nor_compared():
    judged("da", "study")
    judged("da", "secret")
    client = member_of("study")
    assert "secret" not in client.get("/campaigns/study/compare/").text
    for route in (f"{STUDY}/comparison/", "/campaigns/study/compare/"):
        assert client.get(route, {"other": "secret"}).status_code == 404


def test_esa_against_mqm_as_published(imported, reference_data):  # noqa: F811
    """Kocmi et al. (2024), on the 156 segments of the paper."""
    folder = reference_data / "esa-wmt23-en-de"
    kept = set(map(int, (folder / "paper_segment_ids.txt").read_text().split()))
    for name, file in (("study", "en-de.ESA-1.seg.score"), ("other", "en-de.mqm.seg.score")):
        rows = map(str.split, (folder / file).read_text().splitlines())
        lines = [f"{s}\t{v if at % 557 in kept else None}" for at, (s, v) in enumerate(rows)]
        imported(name, (file.replace("ESA-1", "esa"), "\n".join(lines)))
    [criterion] = compared(member_of("study", "other")).json()["criteria"]
    found = [criterion["correlation"][f"system_{key}"]["value"] for key in ("spearman", "accuracy")]
    assert found == pytest.approx([0.973, 0.949], abs=0.0005)
