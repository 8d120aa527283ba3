"""A campaign that judges a sample of its test set, and raising that budget."""

import io
from collections import Counter

import pytest

from annotation.actions.importing.files import import_more
from annotation.actions.running import sharing
from annotation.actions.running.withdrawing import restore, withdraw
from annotation.actions.setup import archives, campaigns, copying
from annotation.actions.setup.planning import Plan
from annotation.errors import InputError
from annotation.formats.records import Hints
from annotation.formats.suggestions import Suggestion
from annotation.formats.upload import Upload
from annotation.models import Campaign
from annotation.protocols.design import NO_BUDGET, Design
from annotation.reports.desk.progress import progress
from annotation.reports.document import build_report
from annotation.reports.exports.archive import archive_chunks
from tests.actions.pool import check_books, fresh, hand, scored_outputs, vacancies, work
from tests.building import make_campaign, numbered_texts, upload

pytestmark = pytest.mark.django_db


def study(protocol="adequacy-fluency", texts=None, **choices):
    choices = {"budget": 4, "overlap": 0, "annotators": 2} | choices
    return make_campaign(protocol, texts or numbered_texts(10, 2), **choices)


def judged(campaign):
    """How many systems were judged on each segment."""
    return Counter(segment for _, segment in scored_outputs(campaign))


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise"])
def test_a_budget_is_all_the_work_until_it_is_raised(protocol):
    campaign = study(protocol)
    work(campaign, "a01")
    first = judged(campaign)
    assert list(first.values()) == [2] * 4
    assert progress(campaign).complete
    assert progress(campaign).percent == 100
    assert "a random sample of 4 segments" in build_report(fresh(campaign))["methods"]

    assert sharing.change_sharing(campaign, budget=7).budget == 7
    work(campaign, "a01")
    assert len(judged(campaign)) == 7
    assert first < judged(campaign)
    assert sharing.change_sharing(campaign, budget=50).budget is None
    work(campaign, "a01")
    assert list(judged(campaign).values()) == [2] * 10
    assert "budget" not in build_report(fresh(campaign))["methods"]
    check_books(campaign)


def test_a_raised_budget_gives_the_work_that_it_would_have_from_the_start():
    def tasks(name, budget):
        draft = campaigns.create_draft(name, numbered_texts(30, 5), ("en", "de"))
        Campaign.objects.filter(pk=draft.pk).update(seed=5)
        campaign = campaigns.start(fresh(draft), Design.chosen("pairwise", budget=budget))
        sharing.change_sharing(campaign, budget=21)
        return list(campaign.tasks.order_by("pk").values_list("block", "wanted", "vacancies"))

    assert tasks("raised", 3) == tasks("whole", 21)


def test_a_budget_cannot_go_down():
    with pytest.raises(InputError, match="is 4 now"):
        sharing.change_sharing(study(), budget=3)
    with pytest.raises(InputError, match="already judges every item"):
        sharing.change_sharing(study(name="whole", budget=10), budget=5)


def test_the_preview_counts_what_the_budget_makes():
    draft = campaigns.create_draft("study", numbered_texts(20, 3), ("en", "de"))
    design = Design.chosen("da", budget=10)
    preview = Plan(draft, design).workload()
    assert (preview.items, preview.items_available, preview.judgements) == (10, 20, 36)
    assert progress(campaigns.start(draft, design)).wanted == 36


def test_ties_beyond_the_budget_do_not_count():
    texts = numbered_texts(10, 4)
    texts.outputs["sys1"][:] = texts.outputs["sys0"]
    campaign = study("ranking", texts)
    work(campaign, "a01")
    assert list(judged(campaign).values()) == [4] * 4
    [part] = build_report(fresh(campaign))["criteria"].values()
    assert {one["n"] for one in part["systems"]} == {4 * 3}


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise"])
def test_a_late_system_keeps_to_the_budget(protocol):
    campaign = study(protocol)
    work(campaign, "a01")
    lines = "\n".join(f"output 2 of line {line}" for line in range(1, 11))
    import_more(fresh(campaign), [upload("late.txt", lines, "late")], Hints())
    assert vacancies(campaign) == 4
    sharing.change_sharing(campaign, budget=6)
    work(campaign, "a01")
    assert list(judged(campaign).values()) == [3] * 6


def test_other_changes_leave_the_reserve_alone():
    campaign = study()
    sharing.change_sharing(campaign, judgements_per_item=2, fixed_lists=True)
    assert vacancies(campaign) == 4 * 2 * 2
    work(campaign, "a01"), work(campaign, "a02")
    spare = str(min(set(range(1, 11)) - set(judged(campaign))))
    withdraw(campaign, spare), restore(campaign, spare)
    assert vacancies(campaign) == 0
    withdraw(campaign, spare)
    sharing.change_sharing(campaign, budget=None)
    assert len(work(campaign, "a01")) == len(work(campaign, "a02")) == 5 * 2
    check_books(campaign)


def test_the_reserve_keeps_its_prefilled_spans():
    span = {"system": "sys0", "start": 0, "end": 6, "severity": "minor"}
    spans = [Suggestion.checked(span | {"segment": line}) for line in (1, 2)]
    campaign = study("esa", numbered_texts(2, 1), budget=1, suggestions=spans)
    work(campaign, "a01")
    sharing.change_sharing(campaign, budget=2)
    [screen] = hand(campaign, "a01")
    assert len(screen["outputs"][0]["suggestions"]) == 1


def test_archives_and_copies_keep_the_budget():
    campaign = study()
    twin = archives.restore("twin", Upload("a.zip", io.BytesIO(b"".join(archive_chunks(campaign)))))
    assert vacancies(twin) == 8
    assert vacancies(sharing.change_sharing(twin, budget=5)) == 10
    for name, budget, places in [("same", None, 8), ("whole", NO_BUDGET, 20)]:
        copy = copying.copy_campaign(campaign, name, with_texts=True)
        assert vacancies(campaigns.start(copy, Design.chosen("da", budget=budget))) == places
