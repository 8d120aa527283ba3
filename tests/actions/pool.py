"""Works through a campaign without HTTP, and checks its books."""

import io
import uuid
from collections import Counter

from annotation import access
from annotation.actions.importing.files import import_more
from annotation.actions.work import claiming, judging, screens
from annotation.formats.records import Hints
from annotation.formats.upload import Upload
from annotation.models import Campaign, Output
from annotation.reports.exports.judgements import records
from tests.building import make_campaign, numbered_texts, valid_answers


def study(segments=4, systems=2, protocol="da", texts=None, **choices):
    choices = {"overlap": 0, "annotators": 3} | choices
    return make_campaign(protocol, texts or numbered_texts(segments, systems), **choices)


def import_system(campaign, name, lines):
    file = Upload(f"{name}.txt", io.BytesIO("\n".join(lines).encode()), role="system")
    return import_more(fresh(campaign), [file], Hints())[1][0].notes


def member(campaign, name):
    return access.annotator_with_key(campaign.members.get(name=name).key)


def hand(campaign, name):
    annotator = member(campaign, name)
    return screens.screens(annotator.campaign, claiming.claim(annotator))


def situation(campaign, name):
    return claiming.situation(member(campaign, name), len(hand(campaign, name)))


def answer(campaign, name, screen, flag=""):
    annotator = member(campaign, name)
    answers = {} if flag else valid_answers(annotator.campaign.protocol, screen)
    submission = judging.Submission(screen["id"], uuid.uuid4(), answers, flag)
    return judging.submit(annotator, submission)[0]


def work(campaign, name, most=None):
    """Answer all that is on offer, or `most` screens, and return them."""
    done = []
    while len(done) != most and (held := hand(campaign, name)):
        for screen in held[: most and most - len(done)]:
            answer(campaign, name, screen)
            done.append(screen)
    return done


def texts_of(done):
    return [output["text"] for screen in done for output in screen["outputs"]]


def fresh(campaign):
    return Campaign.objects.get(pk=campaign.pk)


def fates(campaign):
    """How many current judgements each annotator has of each status."""
    current = campaign.judgements.filter(superseded=False)
    return Counter(current.values_list("assignment__annotator__name", "status"))


def scored_outputs(campaign):
    rows = records(fresh(campaign))
    return Counter((row["system"], row["segment"]) for row in rows if row["status"] == "scored")


def vacancies(campaign):
    return sum(campaign.tasks.values_list("vacancies", flat=True))


def check_books(campaign):
    system_of = dict(Output.objects.values_list("pk", "system__name"))
    tasks = campaign.tasks.pooled()
    for task in tasks.prefetch_related("assignments__judgements", "assignments__annotator"):
        holders = [one for one in task.assignments.all() if one.holds_place]
        assert len(holders) + task.vacancies == (
            0 if task.withdrawn or task.resting else task.wanted
        )
        assert not (task.resting and task.assignments.all())
        shown = {system_of[output] for slot in task.slots for output in slot}
        for one in task.assignments.all():
            current = [j.status for j in one.judgements.all() if not j.superseded]
            assert len(current) == one.answered
            if current not in ([], ["flagged"]):
                assert (current == ["scored"]) == one.holds_place
            if one.holds_place:
                assert not one.annotator.excluded
                assert shown.isdisjoint(one.annotator.own_systems)
