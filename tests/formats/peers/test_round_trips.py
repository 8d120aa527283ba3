import csv
import io
import json
from itertools import combinations

import pytest
from defusedxml.ElementTree import fromstring
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.offsets import missing_span, placed
from annotation.formats.peers.criteria import DA, DOCUMENT, ESA, ESA_SPANS, MQM, PREFERENCE
from annotation.formats.records import Entry, Judged
from tests.formats.peers.peer_files import read, write

PIECES = [
    "a",
    "Hund",
    " ",
    "😀",
    "e\u0301",
    "א",
    '"',
    "\t",
    "\n",
    "\r",
    "<v>",
    "</v>",
    "&",
    "\u2028",
    "\\",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
NAMES = st.sampled_from(["A", "=1", "@b", "-c", "Zoë😀", 'say "x", y;z', "NA", "007"])
SYSTEMS = st.lists(NAMES, min_size=2, max_size=4, unique=True)
CATEGORIES = st.sampled_from(["Accuracy/Omission", "Non-translation!", "Made up/Thing"])
ITS, XLIFF = "{http://www.w3.org/2005/11/its}", "{urn:oasis:names:tc:xliff:document:1.2}"


@st.composite
def marked(draw, sides, categories, texts=TEXTS):
    """An entry and its spans."""
    entry = Entry("2", (draw(NAMES),), "doc", draw(texts), draw(texts))
    spans = []
    for side in draw(st.lists(st.sampled_from(sides), max_size=4)):
        span = missing_span(draw(st.sampled_from(["minor", "major"])), draw(categories))
        text = entry.source if side == "source" else entry.text
        if side != "missing" and text:
            start = draw(st.integers(0, len(text) - 1))
            end = draw(st.integers(start + 1, len(text)))
            span |= {"side": side, "start": start, "end": end, "text": text[start:end]}
        spans.append(span)
    return entry, spans


def has_no_formula(text):
    return not any(
        cell[:1] in "=+-@" for row in csv.reader(io.StringIO(text)) for cell in row if cell
    )


@given(marked(["output", "source", "missing"], CATEGORIES), NAMES, TEXTS.map(str.strip))
def test_mqm_tsv(shown, rater, comment):
    entry, spans = shown
    judged = Judged(rater, [entry], {"mqm": [spans]}, 2, comment=comment, ended_at=1700000000.5)
    text = write("mqm-tsv", [MQM], [judged])
    rows = [line.split("\t") for line in text.splitlines()[1:]]
    assert [len(row) for row in rows] == [10] * max(1, len(spans))
    assert all(json.loads(row[9]) and (row[5] + row[6]).count("<v>") <= 1 for row in rows)
    assert read(text).judgements == [judged]


@given(
    marked(["output", "missing"], st.just(""), TEXTS.map("x".__add__)), NAMES, st.integers(1, 100)
)
def test_appraise_esa(shown, user, score):
    entry, spans = shown
    judged = Judged(
        user, [entry], {"esa": [score], "esa_spans": [spans]}, seconds=8, ended_at=1.7e9
    )
    text = write("appraise", [ESA_SPANS, ESA], [judged])
    contents = read(text)
    (back,) = contents.judgements
    assert has_no_formula(text)
    assert (back.annotator, back.seconds, back.ended_at) == (user, 8, 1.7e9)
    assert (back.entries[0].item, back.entries[0].systems) == ("2", entry.systems)
    assert (back.answers["esa"], contents.languages) == ([score], ("en", "de"))
    assert [placed(span, entry.text) for span in back.answers["esa_spans"][0]] == spans


@given(
    SYSTEMS, st.sampled_from(["", "damaged", "repeat", "reference"]), st.sampled_from([None, 1.7e9])
)
def test_appraise_keeps_shared_texts_apart_from_equal_scores(systems, purpose, ended_at):
    groups = [tuple(systems[:1]), tuple(systems[1:])]
    entries = [Entry("b", group, purpose=purpose) for group in groups]
    judged = Judged("u", entries, {"da": [70, 70]}, ended_at=ended_at)
    back = read(write("appraise", [DA], [judged], items="ab")).judgements
    assert [(e.item, e.systems, e.purpose) for one in back for e in one.entries] == [
        ("2", group, purpose) for group in groups
    ]


def test_appraise_document_scores_and_pairs():
    entries = [Entry("2", ("A",), "d"), Entry("3", ("A",), "d")]
    judged = Judged("u", entries, {"da": [10, 20], "document_score": [30, None]})
    back = read(write("appraise", [DA, DOCUMENT], [judged])).judgements
    assert [(one.entries[0].item, one.answers) for one in back] == [
        ("2", {"da": [10]}),
        ("3", {"da": [20]}),
        ("2", {"document_score": [30]}),
    ]
    answers = {"da": [10, 20], "preference": [2, 1]}
    pair = Judged("u", [Entry("1", ("A",)), Entry("1", ("B", "C"))], answers)
    (back,) = read(write("appraise", [DA, PREFERENCE], [pair])).judgements
    assert (back.answers, back.entries[1].systems) == (answers, ("B", "C"))


def comparisons(judgements):
    found = []
    for judged in judgements:
        ranks, entries = judged.answers["preference"], judged.entries
        for a, b in judged.pairs or combinations(range(len(entries)), 2):
            label = (ranks[a] > ranks[b]) - (ranks[a] < ranks[b])
            found.append((judged.annotator, entries[a], entries[b], label))
    return found


@given(st.lists(st.tuples(NAMES, SYSTEMS, st.lists(st.integers(1, 4), min_size=4)), max_size=4))
def test_wmt_ranking(rankings):
    judgements = [
        Judged(
            judge, [Entry("3", (one,)) for one in systems], {"preference": ranks[: len(systems)]}
        )
        for judge, systems, ranks in rankings
    ]
    text = write("wmt-ranking", [PREFERENCE], judgements)
    assert has_no_formula(text)
    assert comparisons(read(text).judgements) == comparisons(judgements)


def test_wmt_ranking_of_best_worst_shared_texts_and_derived_ties():
    entries = [Entry("1", systems) for systems in (("A",), ("B", "C"), ("D",), ("E",))]
    judgements = [
        Judged("u", entries, {"preference": [4, 1, None, None]}),
        Judged("", [Entry("2", ("A", "B"))], {}),
    ]
    rows = list(csv.reader(io.StringIO(write("wmt-ranking", [PREFERENCE], judgements))))[1:]
    assert [" ".join(row[5:9]) for row in rows] == [
        *("A 4 B 1", "A 4 C 1", "A 4 D 2", "A 4 E 2", "B 1 D 2", "C 1 D 2", "B 1 E 2", "C 1 E 2"),
        *("B 1 C 1", "A 1 B 1"),
    ]


@given(
    st.dictionaries(
        st.tuples(st.sampled_from(["A", "q\u0301😀"]), st.sampled_from("123")),
        st.floats(0, 100),
        min_size=1,
    )
)
def test_segment_scores(scores):
    judgements = [
        Judged("u", [Entry(item, (name,))], {"da": [n]}) for (name, item), n in scores.items()
    ]
    back = read(write("seg-score", [DA], judgements), "en-de.da.seg.score").judgements
    assert {
        (j.entries[0].systems[0], j.entries[0].item): j.answers["da"][0] for j in back
    } == scores


@given(st.dictionaries(st.sampled_from(["A", "Zoë😀", "007"]), st.floats(-1e6, 1e6), min_size=1))
def test_system_scores(scores):
    back = read(write("sys-score", [DA], [], system_scores=scores), "da.sys.score").scores
    assert {one.system: one.corpus for one in back} == scores


def test_penalties_are_averaged_and_negated():
    judgements = [
        Judged(
            "u", [Entry("2", ("my system",), purpose=purpose)], {"mqm": [[missing_span(severity)]]}
        )
        for severity, purpose in (("major", ""), ("minor", ""), ("major", "damaged"))
    ]
    text = write("seg-score", [MQM], judgements)
    assert text == "my_system\tNone\nmy_system\t-3.0\nmy_system\tNone\n"
    assert read(text, "en-de.mqm.seg.score").judgements[0].answers == {"mqm": [3]}
    assert write("sys-score", [MQM], [], system_scores={"A": 1.5}) == "A\t-1.5\n"


@given(marked(["output", "source", "missing"], CATEGORIES))
def test_xliff_keeps_texts_and_lists_each_issue_once(shown):
    entry, spans = shown
    root = fromstring(write("xliff", [MQM], [Judged("u", [entry], {"mqm": [spans]})]))
    assert "".join(root.find(f".//{XLIFF}source").itertext()) == entry.source
    assert "".join(root.find(f".//{XLIFF}target").itertext()) == entry.text
    lists = {
        "#" + one.get("{http://www.w3.org/XML/1998/namespace}id"): one
        for one in root.iter(f"{ITS}locQualityIssues")
    }
    issues = [
        (issue, "".join(element.itertext()))
        for element in root.iter()
        for issue in lists.get(element.get(f"{ITS}locQualityIssuesRef"), ())
    ]
    assert len(issues) == len(spans)
    assert all(one.get("locQualityIssueComment").partition(": ")[2] in text for one, text in issues)


@pytest.mark.parametrize(
    ("category", "kind"), [("Fluency/Grammar", "grammar"), ("New", "uncategorized")]
)
def test_xliff_types(category, kind):
    span = missing_span("major", category) | {"side": "output", "end": 1, "text": "a"}
    text = write(
        "xliff", [MQM], [Judged("u", [Entry("1", ("A",), text="a\x01")], {"mqm": [[span]]})]
    )
    assert fromstring(text).find(f".//{ITS}locQualityIssue").get("locQualityIssueType") == kind
