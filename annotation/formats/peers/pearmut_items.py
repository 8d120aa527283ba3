"""Pearmut's documents and error spans, alike in its campaigns and in its logs."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from annotation.formats.offsets import Span, missing_span, placed, raw_span, utf16_length
from annotation.formats.peers import cells, criteria
from annotation.formats.records import Entry, Purpose
from annotation.formats.trees import Shape, Storable

TEXT_NAME = "text"


class Mark(Shape):
    start_i: int
    end_i: int
    severity: str | None = None
    category: str | None = None

    def span(self, text: str) -> Span:
        severity = criteria.severity(self.severity or "undecided")
        # A category without subcategories is logged twice over, as in Other/Other.
        main, _, below = (self.category or "").partition("/")
        category = criteria.category(main if below == main else self.category or "")
        length = utf16_length(text)
        first, last = sorted((self.start_i, self.end_i))
        # Tokens such as [missing] stand after the text.
        if first >= length:
            return missing_span(severity, category)
        return placed(raw_span(first, min(last, length - 1), False, severity, category), text)


class Item(Shape):
    tgt: dict[str, Storable] = Field(default_factory=dict)  # a form has none
    src: Storable | None = None
    ref: Storable | None = None
    item_id: str | None = None
    doc_id: str | None = None
    instructions: Storable = ""
    error_spans: dict[str, list[Mark]] = Field(default_factory=dict)
    validation: Any = None


@dataclass
class Namer:
    """Gives items their ids. Pearmut needs none, and lets one id stand for different texts."""

    texts: dict[tuple[str, str], str | None] = field(default_factory=dict)

    def rows(self, document: list[Item], purpose: Purpose) -> list[list[Entry]]:
        """The entries of each item."""
        content = _digest([item.src or item.ref or sorted(item.tgt.items()) for item in document])
        rows = []
        for at, item in enumerate(document, 1):
            given = cells.item(item.item_id) if item.item_id else f"{content}-{at}"
            name = cells.document(item.doc_id or (content if len(document) > 1 else ""))
            source = item.ref if item.src is None else item.src
            # An item with a right answer teaches or tests the annotator.
            own = purpose or ("tutorial" if item.validation else "")
            key = given if own else self._unclashing(given, {"": source} | item.tgt)
            rows.append(
                [
                    Entry(
                        key,
                        (cells.name(model),),
                        name,
                        source,
                        text,
                        own,
                        _digest([given, source, model, text]),
                    )
                    for model, text in item.tgt.items()
                ]
            )
        return rows

    def _unclashing(self, key: str, texts: dict[str, str | None]) -> str:
        if any(self.texts.get((key, model), text) != text for model, text in texts.items()):
            key = f"{key[:180]}-{_digest(sorted(texts.items()))}"
        self.texts.update({(key, model): text for model, text in texts.items()})
        return key


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()
