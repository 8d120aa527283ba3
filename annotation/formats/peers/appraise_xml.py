"""The XML of Appraise as it was from 2012 to 2016: tasks, WMT's hits, and ranking results."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import chosen_pairs
from annotation.formats.peers import cells, criteria, screens
from annotation.formats.records import Contents, Entry, Hints, Judged, PlannedScreen
from annotation.formats.trees import parse_xml
from annotation.formats.upload import Upload
from annotation.protocols.protocol import MOST_OUTPUTS, Protocol, preset
from annotation.writing import storable_text

HEAD = 2**13
TASKS = re.compile(r"<(?:set|hit)\s[^<>]*source-language\s*=")
DURATION = re.compile(r"([0-9]{1,4}):([0-9]{2}):([0-9]{2}(?:\.[0-9]+)?)")


def read(upload: Upload, hints: Hints) -> Contents | None:
    head = upload.text()[:HEAD].lstrip()
    results = "<appraise-results" in head
    if not head.startswith("<") or not (results or TASKS.search(head)):
        return None
    with Place(upload.filename, "ranking" if results else "segment") as place:
        root = parse_xml(upload.text())
        groups = [root] if root.tag in ("set", "hit") else [one for one in root if len(one)]
        pairs = [(one.get("source-language", ""), one.get("target-language", "")) for one in groups]
        spellings, languages = chosen_pairs(pairs, hints.languages)
        groups = [group for group, pair in zip(groups, pairs, strict=True) if pair in spellings]
        contents = Contents(
            upload.filename, "Appraise rankings" if results else "Appraise task XML", languages
        )
        (_add_rankings if results else _add_tasks)(contents, groups, place)
    return contents


def _add_rankings(contents: Contents, groups: list[Element], place: Place) -> None:
    rankings = [element for group in groups for element in group]
    if other := next((one.tag for one in rankings if one.tag != "ranking-item"), None):
        raise InputError(f"of Appraise's XML results we read rankings, not <{other[:60]}>.")
    joiner = " " if _spaces_join(rankings) else ","
    for place.number, ranking in enumerate(rankings, 1):
        contents.judgements.append(_judged(ranking, joiner, place.number))
    contents.criteria = [criteria.PREFERENCE]
    if rankings and all("src-id" in ranking.attrib for ranking in rankings):
        contents.first_item = 0


def _spaces_join(rankings: list[Element]) -> bool:
    """`A B` is two systems if its words also occur in other company, and never meet themselves."""
    named = [[one.get("system", "") for one in ranking] for ranking in rankings]
    if any("," in name for names in named for name in names):
        return False
    on_screens = (" ".join(names).split() for names in named)
    if any(len(set(words)) < len(words) for words in on_screens):
        return False
    distinct = {name for names in named for name in names}
    return any(n > 1 for n in Counter(word for name in distinct for word in name.split()).values())


def _judged(ranking: Element, joiner: str, number: int) -> Judged:
    # With `src-id`, the other two ids name the screen and not its segment.
    item = cells.item(ranking.get("src-id") or ranking.get("id", ""))
    document = "" if ranking.get("src-id") else cells.document(ranking.get("doc-id", ""))
    judged = Judged(cells.annotator(ranking.get("user", "")), [], {}, number)
    if took := DURATION.fullmatch(ranking.get("duration", "")):
        judged.seconds = int(took[1]) * 3600 + int(took[2]) * 60 + float(took[3])
    shown = [
        (Entry(item, cells.systems(one.get("system", ""), joiner), document), one.get("rank", "-1"))
        for one in ranking.findall("translation")
    ]
    ranked = [(entry, rank) for entry, written in shown if (rank := cells.rank(written))]
    if ranking.get("skipped", "").lower() == "true" or not ranked:
        judged.entries, judged.flag = [entry for entry, _ in shown], criteria.SKIPPED
    else:
        judged.entries = [entry for entry, _ in ranked]
        judged.answers[criteria.PREFERENCE.name] = criteria.ranks_from_one([n for _, n in ranked])
    return judged


def _add_tasks(contents: Contents, groups: list[Element], place: Place) -> None:
    sources: dict[tuple[str, str], set[str | None]] = {}
    block = -1
    for group in groups:
        for at, segment in enumerate(group.findall("seg")):
            place.number += 1
            entries = _entries(segment, group.get("systems", "").split(","))
            # A hit is one person's work. A set is shared out segment by segment.
            block += group.tag != "hit" or at == 0
            contents.screens.append(PlannedScreen(block, entries, len(entries)))
            sources.setdefault((entries[0].document, entries[0].item), set()).add(entries[0].source)
    place.number = 0
    if not contents.screens:
        raise InputError("it has no <seg> to judge.")
    if any(not item or len(texts) > 1 for (_, item), texts in sources.items()):
        screens.number_by_source(contents.screens)
    most = max(screen.columns for screen in contents.screens)
    if most > 1 and (alone := sum(screen.columns == 1 for screen in contents.screens)):
        contents.screens = [screen for screen in contents.screens if screen.columns > 1]
        contents.notes.append(f"{alone:,} segments with nothing to rank against are left out.")
    if any(group.find("seg/reference") is not None for group in groups):
        contents.notes.append(screens.NO_REFERENCES)
    base = preset("ranking" if most > 1 else "da")
    contents.protocol = Protocol.checked(dict(base) | {"outputs": most, "context": 0})
    contents.annotators = [""]


def _entries(segment: Element, systems: list[str]) -> list[Entry]:
    source, translations = segment.find("source"), segment.findall("translation")
    if source is None or not 1 <= len(translations) <= MOST_OUTPUTS:
        raise InputError(f"it needs a <source> and 1 to {MOST_OUTPUTS} of <translation>.")
    names = [one.get("system", "") for one in translations]
    if not any(names):
        names = systems
    if len(names) != len(translations):
        raise InputError(f"it has {len(translations)} translations for {len(names)} systems.")
    item = source.get("id") or segment.get("id", "")
    document = cells.document(segment.get("doc-id", ""))
    return [
        Entry(
            item and cells.item(item), cells.systems(name, ","), document, _text(source), _text(one)
        )
        for name, one in zip(names, translations, strict=True)
    ]


def _text(element: Element) -> str:
    return storable_text("".join(element.itertext()).strip())
