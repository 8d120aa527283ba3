"""WMT's XML, in use since 2021: documents that hold `src`, `ref` and `hyp` elements."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import Pair, chosen_pairs
from annotation.formats.records import Contents, Hints
from annotation.formats.text_grid import TextGrid
from annotation.formats.trees import parse_xml
from annotation.formats.upload import Upload

ROLES = {"src": "source", "ref": "reference", "hyp": "system"}


def is_wmt_xml(upload: Upload) -> bool:
    return upload.opens_with_tag("dataset")


def read_wmt_xml(uploads: Sequence[Upload], hints: Hints) -> Contents:
    filenames = ", ".join(upload.filename for upload in uploads)
    parts = [
        (upload, document, part, _pair(document, part))
        for upload in uploads
        for document in _documents(upload)
        for part in document
        if part.tag in ROLES
    ]
    kept, languages = chosen_pairs((pair for *_, pair in parts), hints.languages, filenames)
    ours = {document for _, document, part, pair in parts if part.tag != "src" and pair in kept}
    foreign = {document for _, document, part, _ in parts if part.tag != "src"} - ours
    grid = TextGrid()
    for upload, document, part, pair in sorted(parts, key=lambda one: one[2].tag != "src"):
        if document not in foreign and (pair in kept or (part.tag == "src" and document in ours)):
            with Place(f"{upload.filename}, document {document.get('id', '')}"):
                _add(grid, upload, document, part)
    if not grid.places:
        raise InputError(f"{filenames} holds no segments.")
    return Contents(filenames, "WMT XML", languages, grid.texts(), notes=grid.gaps())


def _documents(upload: Upload) -> list[Element]:
    text = upload.text()
    with Place(upload.filename):
        return list(parse_xml(text).iter("doc"))


def _pair(document: Element, part: Element) -> Pair:
    source = document.find("src")
    target = "" if part.tag == "src" else part.get("lang") or part.get("language", "")
    return "" if source is None else source.get("lang", ""), target


def _add(grid: TextGrid, upload: Upload, document: Element, part: Element) -> None:
    names = {
        "src": "",
        "ref": part.get("translator") or "ref",
        "hyp": part.get("system") or upload.path.stem,
    }
    name = names[part.tag]
    if part.tag == "hyp" and upload.name and len(document.findall("hyp")) == 1:
        name = upload.name
    for segment in part.iter("seg"):
        if not document.get("id") or not segment.get("id"):
            raise InputError("every doc and seg needs an id.")
        key = f"{document.get('id')}#{segment.get('id')}"
        grid.place(key, document.get("id", ""), document.get("domain", ""))
        grid.add(ROLES[part.tag], name, key, "".join(segment.itertext()))
