"""What leaves a campaign can come back."""

import contextlib
import gzip
import io
import json
import random
import re
import threading
from itertools import islice

import openpyxl
import pytest

from annotation.errors import InputError
from annotation.formats.archive import PIECE
from annotation.formats.texts import Medium
from annotation.models import Campaign, Media
from annotation.reports.exports.downloads import export_file, links_file
from tests.building import annotators, make_campaign, numbered_texts, valid_answers
from tests.importing.test_joining import RATINGS, TEXTS, table

ODD_ENDINGS = ["", ' "so"', " 😀 e\u0301", " a\tb\nc", " \\N", " NA"]


def exported(campaign, format, **options):
    download = export_file(campaign, format, **options)
    return download.filename, b"".join(download.encoded())


def judged_campaign(protocol, seed, **design):
    """Part-judged, with equal outputs, disagreement, revisions and a flag."""
    chance = random.Random(seed)
    outputs = {
        f"sys{system}": [
            f"output {chance.randint(0, 3)} of line {line}{ending}"
            for line, ending in enumerate(ODD_ENDINGS * 2)
        ]
        for system in range(4)
    }
    texts = numbered_texts(12, outputs=outputs, documents=list("aaabbbcccddd"))
    campaign = make_campaign(protocol, texts, judgements_per_item=2, **design)

    def answers(task):
        blurred = [
            {"text": f"output {n}"}
            for n in (chance.sample(range(4), 4) * 3)[: len(task["outputs"])]
        ]
        return valid_answers(campaign.protocol, task | {"outputs": blurred})

    first, second = annotators(campaign)
    done = first.work(answers)
    first.submit(done[0], answers(done[0]), comment="=again", active_seconds=2.5)
    flagged, *others = second.tasks()
    second.submit(flagged, flag="unclear")
    for task in others:
        second.submit(task, answers(task))
    return campaign


def results(report, *keys):
    return {
        name: {
            system["name"]: [round(system[key], 9) for key in keys]
            for system in criterion["systems"]
        }
        for name, criterion in report["criteria"].items()
    }


@pytest.mark.parametrize(
    ("protocol", "design"),
    [("pairwise", {}), ("mqm", {}), ("cesa", {"document_score": True}), ("post-edit", {})],
)
def test_an_archive_gives_the_identical_report_and_no_credentials(imported, protocol, design):
    campaign = judged_campaign(protocol, 1, **design)
    imported("study", table("Kim,1,sys0,5"))
    before = imported.report("study", metrics=["chrf"])
    name, archive = exported(campaign, "archive")
    assert not any(
        one.key and one.key.encode() in gzip.decompress(archive) for one in campaign.annotators
    )
    imported("copy", (name, archive))
    before["campaign"]["name"] = "copy"
    assert imported.report("copy") == before

    def rows(name):
        lines = exported(imported.campaign(name), "jsonl", names=True)[1].splitlines()
        return [json.loads(line) | {"judgement": None, "task": None} for line in lines]

    assert rows("copy") == rows("study")
    copy = imported.campaign("copy")
    assert annotators(copy)[1].work(lambda task: valid_answers(copy.protocol, task))
    imported("copy", ("late.txt", "x\n" * 12))
    assert imported.figures("copy", "quality") == {"sys0": 5}


def test_a_report_reads_the_same_however_a_database_orders_the_weights(imported):
    name, archive = exported(judged_campaign("mqm", 1), "archive")
    header, *lines = gzip.decompress(archive).decode().splitlines()
    reordered = [json.dumps(json.loads(line), sort_keys=True) for line in lines]
    imported("copy", (name, "\n".join([header, *reordered])))
    copy, study = (imported.report(name)["criteria"]["mqm"] for name in ("copy", "study"))
    assert copy == study


@pytest.mark.parametrize("size", [3, PIECE, 2 * PIECE + 1])
def test_an_archive_keeps_media(imported, size):
    content = b"\0\\\xff" + random.Random(size).randbytes(size - 3)
    texts = numbered_texts(1, sources=["a.wav"], media={"a.wav": Medium("audio/wav", content)})
    imported("copy", exported(make_campaign(texts=texts), "archive"))
    assert [bytes(one.content) for one in Media.objects.all()] == [content] * 2


def test_a_damaged_archive_is_refused_whole(imported):
    name, archive = exported(judged_campaign("pairwise", 2), "archive")
    plain, chance = gzip.decompress(archive), random.Random(3)
    for cut in (
        archive[:-20],
        archive[: len(archive) // 2],
        plain.rsplit(b"\n", 2)[0],
        plain.replace(b'"version":1', b'"version":9'),
    ):
        with pytest.raises(InputError, match=r"cut short|newer Evalsite"):
            imported("copy", (name, cut))
    assert Campaign.objects.count() == 1
    lines = plain.splitlines()
    for attempt in range(40):
        at = chance.randrange(1, len(lines))
        value = json.loads(lines[at])
        if isinstance(value, list):
            value[chance.randrange(len(value))] = chance.choice([None, -1, "x", [], 1e99])
        with contextlib.suppress(InputError):
            imported(
                f"copy{attempt}",
                (name, b"\n".join([*lines[:at], json.dumps(value).encode(), *lines[at + 1 :]])),
            )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx"])
@pytest.mark.parametrize(
    "protocol", ["adequacy-fluency", "pairwise", "best-worst", "mqm", "post-edit"]
)
def test_our_own_export_reads_back_to_the_same_figures(imported, protocol, format, seed):
    imported("copy", exported(judged_campaign(protocol, seed), format))
    copy, original = (results(imported.report(name), "mean", "n") for name in ("copy", "study"))
    assert copy == original


@pytest.mark.parametrize(
    ("protocol", "format", "measure"),
    [
        ("da", "appraise", "mean"),
        ("esa", "appraise", "mean"),
        ("mqm", "mqm-tsv", "mean"),
        ("ranking", "wmt-ranking", "expected_wins"),
    ],
)
def test_other_tools_formats_read_back_to_the_same_figures(imported, protocol, format, measure):
    imported("copy", exported(judged_campaign(protocol, 4), format))
    copy, original = (results(imported.report(name), measure) for name in ("copy", "study"))
    assert copy == original


def test_a_format_that_cannot_hold_the_answers_is_refused(imported):
    with pytest.raises(InputError, match="cannot hold"):
        export_file(make_campaign("pairwise"), "mqm-tsv")


def test_a_format_of_one_criterion_takes_the_first_that_was_answered(imported):
    campaign = make_campaign("da")
    imported("study", table("Kim,1,sys0,55"))
    campaign.refresh_from_db()
    assert exported(campaign, "appraise")[1].split(b",")[1:7:5] == [b"sys0", b"55"]


@pytest.mark.parametrize("format", ["csv", "jsonl", "appraise", "archive"])
def test_an_export_is_the_same_in_chunks_of_any_size(imported, format, monkeypatch):
    campaign = judged_campaign("cesa", 6)
    whole = exported(campaign, format)
    monkeypatch.setattr("annotation.reports.loading.CHUNK", 5)
    assert exported(campaign, format) == whole


@pytest.mark.parametrize("format", ["csv", "appraise", "archive"])
def test_an_abandoned_export_leaves_the_connection_fit_to_write(
    transactional_db, format, monkeypatch
):
    campaign = judged_campaign("da", 7)
    monkeypatch.setattr("annotation.reports.loading.CHUNK", 2)
    monkeypatch.setattr("annotation.formats.spreadsheet.ROWS_PER_CHUNK", 2)
    threads, chunks = threading.active_count(), export_file(campaign, format).encoded()
    assert len(list(islice(chunks, 3))) == 3
    chunks.close()
    assert threading.active_count() == threads
    assert Campaign.objects.update(name="renamed") == 1


def test_annotators_are_pseudonymous_unless_asked_for(imported):
    imported("study", *TEXTS, RATINGS)
    campaign = imported.campaign("study")
    for format in ("csv", "jsonl", "appraise"):
        assert b"Kim" not in exported(campaign, format)[1]
        assert b"Kim" in exported(campaign, format, names=True)[1]
    assert "Kim" not in json.dumps(imported.report("study"))


def test_no_text_becomes_a_formula_in_a_workbook(imported):
    _, workbook = exported(judged_campaign("da", 5), "xlsx")
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(workbook)).active for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=again"} == {"s"}


def test_no_text_becomes_a_formula_in_an_mqm_table(imported):
    outputs = {"=A": ["=1+1", "- Yes (he said).", "@SUM(A1)"]}
    campaign = make_campaign("mqm", numbered_texts(3, outputs=outputs))
    annotators(campaign)[0].work(lambda task: {"mqm": [[]]})
    cells = set(re.split("[\t\n]", exported(campaign, "mqm-tsv")[1].decode()))
    assert {"＝A", "＝1+1", "- Yes (he said).", "＠SUM(A1)"} <= cells


def test_links_come_in_appraises_columns(imported):
    campaign = make_campaign()
    first = campaign.annotators[0]
    assert "".join(links_file(campaign).chunks).splitlines()[:2] == [
        "Username,Password,URL",
        f"a01,{first.key},{first.link}",
    ]
