"""Turns Appraise's manifest and batches into a protocol and its screens."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import chosen_pairs
from annotation.formats.offsets import Span
from annotation.formats.peers import lessons, screens
from annotation.formats.peers.appraise_batches import (
    Block,
    Manifest,
    Segment,
    Tutorial,
    read_blocks,
    read_manifest,
)
from annotation.formats.records import Contents, Hints, PlannedScreen
from annotation.formats.upload import Upload
from annotation.protocols.design import DOCUMENT_SCORE, MOST_ANNOTATORS
from annotation.protocols.protocol import Protocol, preset


def read(manifests: list[Upload], batches: list[Upload], hints: Hints) -> Contents:
    filename = ", ".join(upload.filename for upload in [*manifests, *batches])
    described = [read_manifest(upload) for upload in manifests]
    if not batches:
        raise InputError(f"{filename} has no texts. Import it together with its batches file.")
    pairs = [pair for manifest in described for pair in manifest.pairs]
    blocks = [
        block
        for at, upload in enumerate(batches)
        for block in read_blocks(
            upload, pairs, pairs[at] if len(pairs) == len(batches) else ("", "")
        )
    ]
    with Place(filename):
        spellings, languages = chosen_pairs((block.pair for block in blocks), hints.languages)
        blocks = [block for block in blocks if block.pair in spellings]
        fitting = [manifest for manifest in described if spellings & set(manifest.pairs)]
        if described and not fitting:
            raise InputError("the manifest and the batches are for different language pairs.")
        if len(fitting) > 1:
            raise InputError("each manifest is a campaign of its own. Import one at a time.")
        manifest = fitting[0] if fitting else None
        contents = Contents(filename, "Appraise campaign", languages)
        contents.protocol = protocol = _protocol(manifest, blocks, contents.notes)
        links = 0
        for number, block in enumerate(blocks):
            wanted = manifest.REDUNDANCY if manifest else block.task.requiredAnnotations
            links += wanted
            shown = (
                _documents(block.segments)
                if protocol.unit == "document"
                else ([one] for one in block.segments)
            )
            contents.screens += [_screen(number, rows, wanted, protocol) for rows in shown]
        if manifest:
            links = sum(row[3] for row in manifest.TASKS_TO_ANNOTATORS if row[:2] in spellings)
        if links > MOST_ANNOTATORS:
            raise InputError(f"a campaign can have at most {MOST_ANNOTATORS:,} annotators.")
    contents.annotators = [""] * links
    if not _ids_name_segments(blocks):
        screens.number_by_source(contents.screens)
    return contents


def _protocol(manifest: Manifest | None, blocks: list[Block], notes: list[str]) -> Protocol:
    segments = [segment for block in blocks for segment in block.segments]
    if all(segment.ends_document for segment in segments):
        raise InputError("the batches have no segments to judge.")
    if manifest:
        options = {option.strip().lower() for option in manifest.TASK_OPTIONS.split(";")}
        documents = "Doc" in manifest.TASK_TYPE
    else:
        by_file: dict[str, list[Segment]] = defaultdict(list)
        for block in blocks:
            by_file[block.filename] += block.segments
        options = set(map(_likely_option, by_file.values()))
        if len(options) > 1:
            raise InputError("the batches are of different task types. Import one type at a time.")
        documents = any(segment.entries[0].document for segment in segments)
    kinds = {"mqm": "mqm", "contrastiveesa": "cesa", "esa": "esa", "sqm": "sqm"}
    base = preset(next((kinds[option] for option in kinds if option in options), "da"))
    if not manifest:
        notes.append(f"There is no manifest, so the batches are taken to be for: {base.title}.")
    questions = list(base.questions)
    if base.name == "sqm":
        # The score export does not say that the slider had labels, and must find its criterion.
        questions = [questions[0].model_copy(update={"name": "da"})]
    if base.name == "mqm":
        questions = [screens.CORE_MQM]
    whole = documents and any(segment.ends_document for segment in segments)
    return Protocol.checked(
        dict(base)
        | {
            "unit": "document" if documents else "segment",
            # Batches are samples, so neighbouring items need not be neighbouring sentences.
            "context": 0,
            "outputs": max(len(segment.entries) for segment in segments),
            "source_label": "Reference" if options & {"reference", "monolingual"} else "Source",
            "questions": [*questions, *[DOCUMENT_SCORE] * whole],
        }
    )


def _likely_option(segments: list[Segment]) -> str:
    if all(one.marks is None for one in segments) or any(one.ends_document for one in segments):
        return "da"
    tutorials = [segment.tutorial for segment in segments if segment.tutorial]
    no_slider = tutorials and all(tutorial.score_target is None for tutorial in tutorials)
    categories = any(span["category"] for segment in segments for span in segment.marks or ())
    return "mqm" if no_slider or categories else "esa"


def _documents(segments: list[Segment]) -> Iterator[list[Segment]]:
    """The runs of items that show one translation of one document."""
    run: list[Segment] = []
    items: set[str] = set()
    for segment in segments:
        item = segment.entries[0].item
        if run and (segment.ends_document or item in items or not _continues(run[-1], segment)):
            yield run
            run, items = [], set()
        if not segment.ends_document:
            run.append(segment)
            items.add(item)
    if run:
        yield run


def _continues(before: Segment, after: Segment) -> bool:
    # An origin starts with the document's id as it was written, suffixes and all.
    documents = {one.entries[0].origin.partition("\t")[0] for one in (before, after)}
    systems = [{name for entry in one.entries for name in entry.systems} for one in (before, after)]
    same_width = len(before.entries) == len(after.entries)
    return len(documents) == 1 and same_width and not systems[0].isdisjoint(systems[1])


def _screen(block: int, rows: list[Segment], wanted: int, protocol: Protocol) -> PlannedScreen:
    entries = [entry for row in rows for entry in row.entries]
    screen = PlannedScreen(block, entries, len(rows[0].entries), wanted)
    if protocol.spans and any(row.marks for row in rows):
        # An item has one list of marks, which is for its first output.
        screen.suggestions = [
            screens.suggestions([] if at else row.marks or [], entry.text or "", protocol.spans)
            for row in rows
            for at, entry in enumerate(row.entries)
        ]
    if any(row.tutorial for row in rows):
        notes = [screens.plain_text((row.tutorial or Tutorial()).instruction) for row in rows]
        screen.note, screen.expected = screens.joined_notes(notes), _expected(rows, protocol)
    return screen


def _expected(rows: list[Segment], protocol: Protocol) -> dict[str, Any] | None:
    """An item's targets are for its first output."""
    scores = []
    errors: list[list[Span] | None] = []
    for row in rows:
        for at, entry in enumerate(row.entries):
            wanted = row.tutorial if row.tutorial and not at else Tutorial()
            scores.append(wanted.score_target)
            if wanted.mqm_target is None or not protocol.spans:
                errors.append(None)
            else:
                spans = [mark.span() for mark in wanted.mqm_target]
                errors.append(screens.suggestions(spans, entry.text or "", protocol.spans))
    return lessons.expected(protocol.questions, scores, errors)


def _ids_name_segments(blocks: list[Block]) -> bool:
    """Some generators number a batch's items 1, 2, 3, whatever segments they show."""
    sources, ids = defaultdict(set), defaultdict(set)
    counting = True
    for block in blocks:
        firsts = [one.entries[0] for one in block.segments if not one.ends_document]
        counting &= len({int(entry.item) - at for at, entry in enumerate(firsts)}) <= 1
        for entry in firsts:
            sources[entry.document, entry.item].add(entry.source)
            ids[entry.document, entry.source].add((entry.item, entry.systems))
    renumbered = any(
        len({item for item, _ in uses}) > 1 and len({systems for _, systems in uses}) > 1
        for uses in ids.values()
    )
    return all(len(texts) == 1 for texts in sources.values()) and not (counting and renumbered)
