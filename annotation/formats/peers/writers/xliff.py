"""XLIFF 1.2, with errors as ITS 2.0 localization quality issues in stand-off markup."""

import re
from collections.abc import Iterator
from functools import lru_cache

from annotation.formats.offsets import Span
from annotation.formats.peers.export import Export, Writer, in_chunks, spans_of
from annotation.formats.records import Entry
from annotation.protocols.spans import Spans

ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
ESCAPES |= {space: f"&#{ord(space)};" for space in "\t\n\r"}
# The rest are characters that XML cannot hold in any form.
SPECIAL = re.compile('[&<>"\0-\x1f\ufffe\uffff]')
# ITS puts severity on 0-100. These keep the proportions of MQM's 0, 1, 5 and 25.
SEVERITIES = {"neutral": 0, "minor": 4, "major": 20, "serious": 20, "critical": 100}


def _escaped(text: str) -> str:
    return SPECIAL.sub(lambda found: ESCAPES.get(found[0], "\ufffd"), text)


_escaped_name = lru_cache(maxsize=4096)(_escaped)


def _parts(export: Export) -> Iterator[str]:
    source, target = (_escaped(tag or "und") for tag in export.languages)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"'
        ' xmlns:its="http://www.w3.org/2005/11/its" its:version="2.0">\n'
        f'<file original="{_escaped(export.name)}" datatype="plaintext"'
        f' source-language="{source}" target-language="{target}">\n<body>\n'
    )
    if question := spans_of(export.criteria):
        marked = (
            (judged.annotator, entry, spans)
            for judged in export.judgements
            for entry, spans in zip(
                judged.entries, judged.answers.get(question.name, ()), strict=False
            )
            if spans is not None and not entry.purpose
        )
        for number, (annotator, entry, spans) in enumerate(marked, 1):
            yield _unit(number, annotator, entry, spans, question)
    yield "</body>\n</file>\n</xliff>\n"


def _unit(number: int, annotator: str, entry: Entry, spans: list[Span], question: Spans) -> str:
    lists: list[list[Span]] = []
    in_source = [span for span in spans if span["side"] == "source"]
    in_target = [span for span in spans if span["side"] != "source"]
    source = _element("source", entry.source or "", in_source, number, lists)
    target = _element("target", entry.text or "", in_target, number, lists)
    contexts = [_context("system", system) for system in entry.systems]
    contexts += [_context("annotator", annotator), _context("document", entry.document)]
    issues = [
        f'<its:locQualityIssues xml:id="lqi{number}-{at}">'
        f"{''.join([_issue(span, question) for span in listed])}</its:locQualityIssues>\n"
        for at, listed in enumerate(lists, 1)
    ]
    return (
        f'<trans-unit id="{number}" resname="{_escaped(entry.item)}" xml:space="preserve">\n'
        f'{source}\n{target}\n<context-group purpose="information">{"".join(contexts)}'
        f"</context-group>\n{''.join(issues)}</trans-unit>\n"
    )


@lru_cache(maxsize=4096)
def _context(kind: str, name: str) -> str:
    return f'<context context-type="x-{kind}">{_escaped(name)}</context>' if name else ""


def _element(tag: str, text: str, spans: list[Span], number: int, lists: list[list[Span]]) -> str:
    """Mark the text, and add to `lists` the issues that each mark refers to."""
    if not spans:
        return f"<{tag}>{_escaped(text)}</{tag}>"

    def reference(issues: list[Span]) -> str:
        lists.append(issues)
        return f' its:locQualityIssuesRef="#lqi{number}-{len(lists)}"'

    unplaced = [span for span in spans if not span["end"]]
    parts, done = [f"<{tag}{reference(unplaced) if unplaced else ''}>"], 0
    for start, end, issues in _stretches(spans):
        parts.append(_escaped(text[done:start]))
        parts.append(f'<mrk mtype="x-its"{reference(issues)}>{_escaped(text[start:end])}</mrk>')
        done = end
    return f"{''.join(parts)}{_escaped(text[done:])}</{tag}>"


def _stretches(spans: list[Span]) -> list[tuple[int, int, list[Span]]]:
    """Marks cannot overlap in XLIFF 1.2, so errors that do share one."""
    stretches: list[tuple[int, int, list[Span]]] = []
    for span in sorted((span for span in spans if span["end"]), key=lambda span: span["start"]):
        if stretches and span["start"] < stretches[-1][1]:
            start, end, issues = stretches.pop()
            stretches.append((start, max(end, span["end"]), [*issues, span]))
        else:
            stretches.append((span["start"], span["end"], [span]))
    return stretches


def _issue(span: Span, question: Spans) -> str:
    category, severity = span["category"], span["severity"]
    kind = "omission" if span["side"] == "missing" else "uncategorized"
    if category and question.typology:
        kind = question.typology.standard_types(category, severity)["its"] or kind
    comment = _escaped_name(f"{category or 'Error'} ({severity})")
    if span["text"]:
        comment += f": {_escaped(span['text'])}"
    weight = SEVERITIES.get(severity.casefold())
    weighed = "" if weight is None else f' locQualityIssueSeverity="{weight}"'
    return (
        f'<its:locQualityIssue locQualityIssueType="{kind}"'
        f' locQualityIssueComment="{comment}"{weighed}/>'
    )


WRITER = Writer(
    "XLIFF with ITS 2.0 issues",
    "xlf",
    "application/x-xliff+xml",
    fits=lambda criteria: bool(spans_of(criteria)),
    write=lambda export: in_chunks(_parts(export)),
)
