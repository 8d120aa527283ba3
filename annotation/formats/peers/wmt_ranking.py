"""WMT's ranking CSV: a row for each pair of systems, or for each screen of five."""

from dataclasses import dataclass, field
from itertools import combinations

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import Pair, chosen_pairs
from annotation.formats.peers import cells, criteria
from annotation.formats.peers.delimited import check_width, find_table, headings, trimmed
from annotation.formats.records import Contents, Entry, Hints, Judged
from annotation.formats.upload import Upload

NEEDED = {"srcindex", "judgeid", "system1id", "system1rank", "system2id", "system2rank"}
Systems = tuple[str, ...]


@dataclass
class Ranking:
    row: int
    ranks: dict[Systems, int] = field(default_factory=dict)
    pairs: list[tuple[Systems, Systems]] = field(default_factory=list)

    def add(self, ranked: list[tuple[Systems, int]]) -> None:
        if len(dict(ranked)) < len(ranked):
            raise InputError("a system is ranked against itself.")
        for systems, rank in ranked:
            if self.ranks.setdefault(systems, rank) != rank:
                raise InputError(f"{'+'.join(systems)} has two different ranks in one ranking.")
        self.pairs += combinations([systems for systems, rank in ranked if rank], 2)

    def judged(self, annotator: str, item: str) -> Judged:
        if not self.pairs:
            entries = [Entry(item, systems) for systems in self.ranks]
            return Judged(annotator, entries, {}, self.row, flag=criteria.SKIPPED)
        ranks = {systems: rank for systems, rank in self.ranks.items() if rank}
        slots = {systems: slot for slot, systems in enumerate(ranks)}
        return Judged(
            annotator,
            [Entry(item, systems) for systems in ranks],
            {criteria.PREFERENCE.name: criteria.ranks_from_one(list(ranks.values()))},
            self.row,
            pairs=[(slots[first], slots[second]) for first, second in self.pairs],
        )


def read(upload: Upload, hints: Hints) -> Contents | None:
    table = find_table(upload.text(), lambda row: set(headings(row)) >= NEEDED)
    if not table:
        return None
    header = headings(table.first)
    sides = [
        (f"system{side}id", f"system{side}rank")
        for side in range(1, len(header))
        if {f"system{side}id", f"system{side}rank"} <= set(header)
    ]
    rankings: dict[tuple[Pair, str, str, object], Ranking] = {}
    with Place(upload.filename) as place:
        for row in map(trimmed, table.rows(place)):
            if row == table.first:
                continue
            check_width(row, len(header), len(header))
            cell = dict(zip(header, row, strict=True))
            ranked = [
                (cells.systems(cell[system]), cells.rank(cell[rank]))
                for system, rank in sides
                if cell[system] != "PLACEHOLDER"
            ]
            if not ranked:
                raise InputError("it names no system.")
            if not cells.whole_number(cell["srcindex"]):
                raise InputError(f"srcIndex is not a line number: {cell['srcindex'][:40]!r}.")
            key = (
                (cell.get("srclang", ""), cell.get("trglang", "")),
                cells.annotator(cell["judgeid"]),
                cells.item(cell["srcindex"]),
                cell.get("rankingid") or place.number,
            )
            rankings.setdefault(key, Ranking(place.number)).add(ranked)
        place.number = 0
        spellings, languages = chosen_pairs((key[0] for key in rankings), hints.languages)
    judgements = [
        ranking.judged(judge, item)
        for (pair, judge, item, _), ranking in rankings.items()
        if pair in spellings
    ]
    return Contents(
        upload.filename,
        "WMT rankings",
        languages,
        criteria=[criteria.PREFERENCE],
        judgements=judgements,
        first_item=0 if any(item == "0" for _, _, item, _ in rankings) else 1,
    )
