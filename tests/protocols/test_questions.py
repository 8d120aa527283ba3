import pytest

from annotation.errors import InputError
from annotation.protocols import catalogue
from annotation.protocols.design import Design
from annotation.protocols.protocol import preset
from annotation.protocols.question import Shown
from annotation.reports.document import build_report
from annotation.reports.exports import downloads
from annotation.reports.files import report_file
from tests.building import annotators, make_campaign, numbered_texts, valid_answers

SHOWN = Shown("😀 Die Hund bellt.", "The dog barks.")
SPAN = {
    "side": "output",
    "start": 2,
    "end": 5,
    "text": "Die",
    "category": "Fluency/Grammar",
    "severity": "minor",
}


@pytest.mark.django_db
@pytest.mark.parametrize("documents", [False, True], ids=["segments", "documents"])
@pytest.mark.parametrize("name", catalogue.names("presets"))
def test_every_preset_runs_from_claim_to_every_download(name, documents):
    texts = numbered_texts(6, 4, documents=list("aabbbc"))
    campaign = make_campaign(name, texts, whole_documents=documents, judgements_per_item=2)
    for annotator in annotators(campaign):
        assert annotator.submit(annotator.tasks()[0], {}).status_code == 400
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
    criteria = build_report(campaign)["criteria"]
    assert list(criteria) == [question.name for question in campaign.protocol.questions]
    for criterion in criteria.values():
        assert [system["name"] for system in criterion["systems"]] == [
            "sys0",
            "sys1",
            "sys2",
            "sys3",
        ]
        assert criterion["agreement"]["alpha"]["value"] == 1
    for format in ("json", "html", "csv"):
        assert "sys3" in "".join(report_file(build_report(campaign), format).chunks)
    for format in ("csv", "jsonl"):
        assert b"output 3 of line 6" in b"".join(downloads.export_file(campaign, format).encoded())


def test_spans_count_code_points_and_may_overlap():
    wider = SPAN | {"end": 10, "text": "Die Hund"}
    omitted = SPAN | {"side": "source", "start": 4, "end": 7, "text": "dog"}
    assert preset("mqm").spans.clean([[SPAN, wider, omitted]], [SHOWN]) == [[SPAN, wider, omitted]]


@pytest.mark.parametrize(
    "change",
    [
        {"start": 3, "end": 6},  # UTF-16 units
        {"end": 4},  # an inclusive end
        {"start": -15, "end": -12},
        {"start": 11, "end": 99, "text": "bellt."},
        {"end": 2, "text": ""},
        {"start": "2"},
        {"side": "missing"},
        {"category": ""},
        {"category": "Fluency/Rhyme"},
        {"severity": "fatal"},
        {"suggestion": 0},
    ],
)
def test_a_wrong_span_is_refused(change):
    with pytest.raises(InputError):
        preset("mqm").spans.clean([[SPAN | change]], [SHOWN])


IN_SOURCE = {"side": "source", "start": 4, "end": 7, "text": "dog"}
MISSING = {"side": "missing", "start": 0, "end": 0, "text": ""}


@pytest.mark.parametrize(
    ("shown", "marked", "covered"),
    [
        (SHOWN, {}, ("output", SHOWN.output)),
        (SHOWN, IN_SOURCE, ("output", SHOWN.output)),
        (Shown("", SHOWN.source), MISSING, ("source", SHOWN.source)),
        (Shown("", None), MISSING, ("missing", "")),
    ],
)
def test_a_whole_output_category_is_stored_and_scored_as_one(shown, marked, covered):
    question, (side, text) = preset("mqm").spans, covered
    [[span]] = question.clean([[SPAN | marked | {"category": "Non-translation!"}]], [shown])
    assert (span["side"], span["start"], span["end"], span["text"]) == (side, 0, len(text), text)
    assert (span["severity"], question.rating([span], shown.output)) == ("major", 25)
    assert question.clean([[span]], [shown]) == [[span]]


def test_a_hidden_source_cannot_be_probed_through_spans():
    span = SPAN | {"side": "source", "start": 0, "end": 3, "text": "The"}
    with pytest.raises(InputError, match="cannot be marked"):
        preset("mqm").spans.clean([[span]], [Shown(SHOWN.output, None)])


def test_forced_choice_refuses_a_tie():
    protocol = Design.chosen("pairwise", forced_choice=True).adjusted_protocol()
    with pytest.raises(InputError, match="no ties"):
        protocol.clean({"preference": [1, 1]}, [SHOWN] * 2, 2)


def test_best_and_worst_say_nothing_about_the_order_of_the_rest():
    [question] = preset("best-worst").questions
    ranks = question.clean([None, 4, 1, None], [SHOWN] * 4)
    assert list(question.comparisons(ranks)) == [
        (0, 1, 1),
        (0, 2, -1),
        (1, 2, -1),
        (1, 3, -1),
        (2, 3, 1),
    ]
    with pytest.raises(InputError):
        question.clean([1, 1, 4, None], [SHOWN] * 4)


def test_with_no_original_on_screen_only_fluency_is_asked():
    protocol = Design.chosen("adequacy-fluency", show="neither").adjusted_protocol()
    assert [question.name for question in protocol.questions] == ["fluency"]
    with pytest.raises(InputError, match="needs the source or a reference"):
        Design.chosen("mqm", show="neither").adjusted_protocol()


@pytest.mark.parametrize(
    ("output", "edited", "rate"),
    [
        ("a b c d", "a b c d", 0),
        ("a x c", "a b c d", 50),
        ("我爱猫", "我爱狗狗", 50),
        ("a b", "", 100),
        ("", "", 0),
    ],
)
def test_the_edit_rate_of_a_post_edit(output, edited, rate):
    assert preset("post-edit").questions[0].rating(edited, output) == rate
