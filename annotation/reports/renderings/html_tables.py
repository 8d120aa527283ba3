"""A table as HTML. A template would take ten times as long over its cells."""

from collections.abc import Iterator
from html import escape
from urllib.parse import urlencode

from annotation.reports.tables.table import Cell, Column, Link, Table


def table_html(table: Table, explorer: str) -> str:
    """`explorer` is a URL that a link's query completes, or empty where nothing can be linked."""
    return "".join(_parts(table, explorer))


def _parts(table: Table, explorer: str) -> Iterator[str]:
    rows, counts = table.rows, table.shared_counts
    kinds = [
        "words" if any(isinstance(cell.value, str) for cell in cells) else "number"
        for cells in zip(*(row.cells for row in rows), strict=True)
    ]
    yield f"<table{' class=prose' * table.is_prose}><thead><tr><th>{escape(table.subject)}</th>"
    for column, kind, n in zip(table.columns, kinds, counts, strict=True):
        yield f'<th class="{kind}">{escape(column.heading)}{_details(_count(n))}</th>'
    yield "</tr></thead><tbody>"
    for number, row in enumerate(rows):
        parted = number and row.group != rows[number - 1].group
        row_url = _url(explorer, row.link)
        yield '<tr class="parted">' if parted else "<tr>"
        yield f'<th scope="row">{_linked(_isolated(row.name), row_url)}</th>'
        for cell, column, kind, n in zip(row.cells, table.columns, kinds, counts, strict=True):
            text = column.write(cell.value)
            text = _isolated(text) if isinstance(cell.value, str) else escape(text)
            if cell.strong:
                text = f"<b>{text}</b>"
            if cell.link is not None:
                text = _linked(text, _url(explorer, cell.link))
            elif kind == "number" and cell.value is not None:
                # The keyboard already stops at the row's name, which leads to the same place.
                text = _linked(text, row_url, ' tabindex="-1"')
            details = _details(
                _interval(cell, column),
                _count(None if n is not None or cell.value is None else cell.n),
            )
            yield f'<td class="{kind}">{text}{details}</td>'
        yield "</tr>"
    yield "</tbody></table>"


def _isolated(text: str) -> str:
    html = escape(text).replace("/", "/<wbr>")
    return html if text.isascii() else f"<bdi>{html}</bdi>"


def _url(explorer: str, link: Link | None) -> str:
    if isinstance(link, str):
        return escape(link)
    return escape(explorer + urlencode(link, doseq=True)) if explorer and link is not None else ""


def _linked(html: str, url: str, attributes: str = "") -> str:
    return f'<a href="{url}"{attributes}>{html}</a>' if url else html


def _interval(cell: Cell, column: Column) -> str:
    return " to ".join(column.write(float(end)) for end in cell.interval or ())


def _count(n: int | None) -> str:
    return "" if n is None else f"n = {n:,}"


def _details(*details: str) -> str:
    """A line may break between them, and nowhere else."""
    line = ", ".join(detail.replace(" ", "\xa0") for detail in details if detail)
    return line and f"<small>{line}</small>"
