"""Puts something into every table of a new site. All texts and answers are invented."""

import json

from django.apps import apps
from django.test.utils import setup_test_environment
from django.utils import timezone

from annotation.actions import assessing, goals, scoring, tallying, watching
from annotation.actions.importing.files import import_more
from annotation.actions.members import accounts, joining, people, recruiting
from annotation.actions.running import adjudicating, excluding, sharing
from annotation.actions.scoring.training import set_training_text
from annotation.actions.setup import demo, gold
from annotation.actions.setup.deleting import delete_campaign
from annotation.formats.records import Hints
from annotation.formats.texts import Medium
from annotation.models import Campaign, KeptTally
from annotation.protocols.goal import Goal
from annotation.protocols.protocol import Protocol, preset
from annotation.reports.desk.disagreements import disagreements
from evalsite import secret_key
from tests.building import (
    Annotator,
    annotators,
    make_campaign,
    numbered_texts,
    upload,
    valid_answers,
)

SCRIPTS = "Grüße 你好 שלום 🙂"


def fill():
    """Prints the credentials that later versions must still accept."""
    setup_test_environment()
    secret_key.agree()
    organiser = accounts.first_organiser()
    token = accounts.make_token(organiser, "Fixture")
    _crowd_study()
    demo.load_demo()
    for name in ("demo-mqm", "demo-adequacy-fluency"):  # to keep the files small
        delete_campaign(Campaign.objects.get(name=name), name)
    pairwise = goals.set_goal(Campaign.objects.get(name="demo-pairwise"), Goal(aim="best"))
    scoring.score_dataset(pairwise.dataset, ["chrf"], lambda share: None)
    watching.look_now(pairwise)
    KeptTally.objects.create(campaign=pairwise, asked_at=timezone.now())
    tallying.work_once()
    link = _listed_campaign()
    empty = [one for one in apps.get_app_config("annotation").get_models() if not one.objects.all()]
    # The reports come next.
    assert {one.__name__ for one in empty} <= {"Build"}, f"Give these some rows: {empty}"
    people.add_member(Campaign.objects.get(name="study"), "organiser", organiser)
    print(json.dumps({"token": token, "link": link}))


def _crowd_study():
    """With a picture, spans, post-edits, hidden checks, and all that can become of an answer."""
    texts = numbered_texts(
        sources=["dot.png", *(f"{SCRIPTS} {line}" for line in range(2, 7))],
        media={"dot.png": Medium("image/png", bytes(range(256)))},
        documents=["first"] * 3 + ["second"] * 3,
        domains=["news", "talk"] * 3,
    )
    questions = [one for name in ("mqm", "da", "post-edit") for one in preset(name).questions]
    protocol = Protocol(name="mixed", title=SCRIPTS, questions=questions)
    campaign = make_campaign(protocol, texts, judgements_per_item=3, annotators=0, check_rate=30)
    recruiting.set_welcome(campaign, "I take part freely.", [{"text": "Where?", "choices": []}])
    recruitment = recruiting.set_join_link(campaign, {"open": True})
    for strictness in range(3):
        visitor = joining.Visitor(f"visitor-{strictness}", address="127.0.0.1")
        annotator = Annotator(joining.join(recruitment, visitor, {"Where?": SCRIPTS}))
        assert annotator.submit(annotator.tasks()[0], flag="Unreadable").status_code == 200

        def answer(task, strictness=strictness):
            [output] = (one["text"] for one in task["outputs"])
            span = {"start": 0, "end": 1, "text": output[0], "category": "Other"}
            faults = output.count("1") + 2 * output.count("2")
            return {
                "mqm": [[span | {"severity": "major" if strictness else "minor"}] * bool(faults)],
                "da": [95 - faults * (10 + 5 * strictness)],
                protocol.questions[-1].name: [output + f" {SCRIPTS}" * faults],
            }

        *_, last = annotator.work(answer)
        assert annotator.submit(last, answer(last, 0), comment=SCRIPTS).json()["revision"] == 2
    excluding.exclude(campaign, "a03", "Asked to leave")
    campaign.refresh_from_db()
    task = campaign.tasks.get(pk=disagreements(campaign)[0].task)
    [taken, *_] = adjudicating.case(campaign, task)["judgements"]
    adjudicating.adjudicate(campaign, task, None, taken["judgement"], "The first is right.")
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    assessing.catch_up(campaign)


def _listed_campaign():
    """With fixed lists, a qualification round, a judge and imported ratings, and work left."""
    campaign = make_campaign(name="listed", judgements_per_item=2, annotators=3)
    typed = {"source": "The kettle is on.", "outputs": ["output 0 to qualify"]}
    gold.add(
        campaign,
        gold.Draft(use="qualification", answers={"adequacy": [5], "fluency": [5]}, **typed),
    )
    gold.set_up(campaign, qualification=True)
    sharing.change_terms(campaign, "a01", own_systems=["sys2"])
    campaign = sharing.change_sharing(campaign, fixed_lists=True)
    *finished, idle = annotators(campaign)
    for annotator in finished:
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
    ratings = (f"Kim,{line},sys{line % 3},{line % 5 + 1}\n" for line in range(1, 7))
    table = upload("ratings.csv", "annotator,line,system,adequacy\n" + "".join(ratings))
    import_more(campaign, [table], Hints())
    text = upload("train.txt", "output of line\nline of output\n")
    set_training_text(campaign.dataset, ["ngram-perplexity"], text, None)
    scoring.score_dataset(campaign.dataset, ["bleu", "llm-da"], lambda share: None, calls=100)
    return idle.member.key
