"""A system that joins a campaign after it has started."""

from collections import Counter

import pytest

from annotation.actions.running import late_systems
from annotation.actions.setup import campaigns
from annotation.errors import InputError
from annotation.models import Task
from annotation.reports.exports.judgements import records
from annotation.task_ids import stored_id
from tests.actions.pool import (
    fresh,
    import_system,
    scored_outputs,
    study,
    texts_of,
    vacancies,
    work,
)
from tests.building import numbered_texts

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "mqm", "cesa", "post-edit"])
def test_a_late_system_is_rated_but_not_where_it_equals_another(protocol):
    texts = numbered_texts(4, 2, documents=["a", "b", "c", "d"])
    campaign = study(protocol=protocol, texts=texts)
    work(campaign, "a01")
    lines = [texts.outputs["sys1"][0], *(f"output 2 of line {line}" for line in (2, 3, 4))]
    assert import_system(campaign, "late", lines) == ["late joins the work. Judgements added: 3."]
    assert sorted(texts_of(work(campaign, "a01"))) == lines[1:]
    systems = ("sys0", "sys1", "late")
    assert scored_outputs(campaign) == {(one, at): 1 for one in systems for at in range(1, 5)}


def test_a_late_system_meets_every_other_equally_often():
    campaign = study(8, 4, "pairwise")
    work(campaign, "a01", 5)
    import_system(campaign, "late", [f"output 4 of line {line}" for line in range(1, 9)])
    pairs = [sorted(text.split()[1] for text in texts_of([one])) for one in work(campaign, "a01")]
    assert Counter(first for first, second in pairs if second == "4") == dict.fromkeys("0123", 2)


@pytest.mark.parametrize("protocol", ["pairwise", "ranking", "best-worst"])
def test_a_late_copy_ties_with_its_original_and_earns_only_its_own_comparisons(protocol):
    campaign = study(4, 2 if protocol == "pairwise" else 3, protocol)
    work(campaign, "a01")
    import_system(campaign, "twin", numbered_texts(4).outputs["sys0"])
    screens = 2 if protocol == "pairwise" else 4
    assert vacancies(campaign) == screens
    assert not any(scored_outputs(campaign)["twin", at] for at in range(1, 5))
    work(campaign, "a01")
    assert sum(scored_outputs(campaign)["twin", at] for at in range(1, 5)) == screens
    ties = campaign.tasks.filter(derived_tie=True).count()
    assert ties == (2 if protocol == "pairwise" else 4)
    rows = [row for row in records(fresh(campaign)) if row["status"] == "derived tie"]
    assert len(rows) == 2 * ties
    assert all(
        Task.objects.get(pk=stored_id(campaign.seed, row["task"])).derived_tie for row in rows
    )


def test_a_closed_campaign_takes_a_system_only_when_asked():
    campaign = campaigns.set_state(study(), "closed")
    import_system(campaign, "late", [f"output 2 of line {line}" for line in range(1, 5)])
    assert vacancies(campaign) == 8
    assert late_systems.add_system(campaign, "late") == 4
    with pytest.raises(InputError):
        late_systems.add_system(campaign, "late")
