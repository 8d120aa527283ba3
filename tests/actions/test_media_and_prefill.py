import io
import json
import zipfile
from dataclasses import replace

import pytest

from annotation.errors import InputError
from annotation.formats.reading import read_files
from annotation.formats.records import Hints
from annotation.formats.suggestions import read_suggestions
from annotation.models import Campaign
from annotation.reports.exports.judgements import records
from tests.building import annotators, make_campaign, numbered_texts, upload

pytestmark = pytest.mark.django_db


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(f"clips/{name}.wav", data)
    return upload("clips.zip", content.getvalue())


def with_media(source, *media):
    files = [upload("out.txt", "x\ny\n"), upload("src.txt", source)]
    return read_files([*files, *(replace(one, role="media") for one in media)], Hints())[0].texts


def suggested(*spans):
    common = {"system": "sys0", "segment": 1, "category": "Other", "severity": "minor"}
    return read_suggestions(
        upload("spans.jsonl", "\n".join(json.dumps(common | one) for one in spans))
    )


def test_media_reach_their_own_annotators_only_and_can_be_sought(client):
    texts = with_media("clips/a.wav\nb.png\n", zipped(a=b"0123456789"), upload("b.png", b"picture"))
    campaign = make_campaign(texts=texts)
    annotator = annotators(campaign)[0]
    media = {
        one["type"]: one["url"]
        for one in (task["segments"][0]["media"] for task in annotator.tasks())
    }
    assert client.get(media["audio/wav"]).status_code == 403
    client.get(annotators(make_campaign(name="other"))[0].member.link)
    assert client.get(media["audio/wav"]).status_code == 403
    client.get(annotator.member.link)
    assert client.get(media["image/png"]).content == b"picture"
    part = client.get(media["audio/wav"], headers={"Range": "bytes=7-"})
    assert (part.status_code, part.content, part["Content-Range"]) == (206, b"789", "bytes 7-9/10")
    assert client.get(media["audio/wav"], headers={"Range": "bytes=10-"}).status_code == 416


def test_the_name_of_a_media_file_is_no_text_to_mark():
    campaign = make_campaign("mqm", with_media("a.wav\na.wav\n", zipped(a=b"sound")))
    annotator = annotators(campaign)[0]
    span = {"side": "source", "start": 0, "end": 1, "text": "a"}
    answers = {"mqm": [[span | {"category": "Other", "severity": "minor"}]]}
    assert annotator.submit(annotator.tasks()[0], answers).status_code == 400


def test_a_source_line_without_its_file_is_refused():
    with pytest.raises(InputError, match=r"Line 2 of the source names “b\.svg”"):
        with_media("a.wav\nb.svg\n", zipped(a=b"sound"), upload("b.svg", "<svg/>"))


def test_prefilled_spans_are_recorded_as_kept_edited_removed_or_added():
    spans = suggested({"text": "output"}, {"start": 12, "end": 16}, {"text": "of"})
    campaign = make_campaign("mqm", numbered_texts(1, 1), suggestions=spans)
    annotator = annotators(campaign)[0]
    [task] = annotator.tasks()
    kept, edited, _ = task["outputs"][0]["suggestions"]
    added = kept | {"start": 7, "end": 8, "text": "0"}
    annotator.submit(
        task, {"mqm": [[kept, edited | {"severity": "major", "suggestion": 1}, added]]}
    )
    [answers] = (row["answers"] for row in records(campaign))
    assert [(one["text"], one["origin"]) for one in answers["mqm"] + answers["mqm.removed"]] == [
        ("output", "kept"),
        ("line", "edited"),
        ("0", "added"),
        ("of", "removed"),
    ]
    assert answers["mqm.penalty"] == 7


@pytest.mark.parametrize(
    ("span", "message"),
    [
        ({"text": "o"}, "occurs exactly once"),
        ({"start": 1, "end": 7, "text": "output"}, "does not have 'output' from 1 to 7"),
        ({"text": "output", "segment": 0}, "no such output"),
        ({"text": "output", "category": "Rhyme"}, "not one of this campaign's categories"),
    ],
)
def test_a_span_that_does_not_fit_stops_the_campaign_from_being_made(span, message):
    with pytest.raises(InputError, match=message):
        make_campaign("mqm", suggestions=suggested(span))
    assert not Campaign.objects.exists()
