"""Which segment and which system each row of a table is about."""

from collections import Counter
from dataclasses import dataclass
from hashlib import blake2s

from annotation.formats.naming import LONGEST_NAME
from annotation.formats.tables.roles import RATINGS, Roles
from annotation.formats.tables.table import Table


@dataclass
class Places:
    items: list[str]
    documents: list[str]
    keys: list[str]  # the items, with their documents where ids restart in each
    systems: list[str]
    is_by_line: bool = False  # the table has no ids, so its rows are the segments


def row_places(table: Table, roles: Roles, lone_system: str) -> Places:
    count = len(table.row_numbers)
    item, document, source, system = map(roles.one, ("item", "document", "source", "system"))
    systems = table.typed_names(system, LONGEST_NAME) if system else [lone_system] * count
    documents = table.labels(document)
    rows_repeat = roles.all("annotator", "rating", "criterion") or (system and roles.all(*RATINGS))
    if item:
        items = table.names(item, LONGEST_NAME)
    elif source and rows_repeat and not _documents_are_items(documents, table, source):
        # The same text must get the same id in every annotator's file, in whatever order.
        items = [blake2s(text.encode(), digest_size=6).hexdigest() for text in table.texts(source)]
    elif document and (rows_repeat or not roles.all("source", "output", "reference")):
        items = table.names(document, LONGEST_NAME)
    else:
        lines = _lines(documents, table, source, systems)
        return Places(lines, documents, lines, systems, is_by_line=True)
    pairs = list(zip(documents, items, strict=True))
    restarts = document and len(set(pairs)) > len(set(items))
    keys = [f"{document}#{item}" for document, item in pairs] if restarts else items
    return Places(items, documents, keys, systems)


def _documents_are_items(documents: list[str], table: Table, source: str) -> bool:
    sources = set(zip(documents, table.texts(source), strict=True))
    return all(documents) and len(sources) == len(set(documents))


def _lines(documents: list[str], table: Table, source: str | None, systems: list[str]) -> list[str]:
    """A source that comes twice is two segments, so each system's second row is the second."""
    seen: Counter[tuple[str, str, str]] = Counter()
    lines: dict[tuple[str, str, int], int] = {}
    numbers = []
    for row in zip(documents, table.texts(source), systems, strict=True):
        seen[row] += 1
        numbers.append(str(lines.setdefault((row[0], row[1], seen[row]), len(lines) + 1)))
    return numbers
