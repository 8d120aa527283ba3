"""Works out which of a dataset's segments and systems a file means by its own ids and names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from annotation.actions.importing.store import Store, differs
from annotation.errors import InputError
from annotation.formats.offsets import placed
from annotation.formats.records import Contents, Entry
from annotation.writing import is_number

Place = tuple[str, str]  # a file's document and item


@dataclass(frozen=True)
class Numbering:
    """One way to read a file's item numbers."""

    within_document: bool
    first: int

    def key(self, document: str, item: str) -> str:
        line = str(int(item) + 1) if self.first == 0 and is_number(item) else item
        return f"{document}#{line}" if self.within_document and document else line

    def __str__(self) -> str:
        return f"counting from {self.first}" + " in each document" * self.within_document


def ids_restart(entries: Iterable[Entry]) -> bool:
    """Whether an item id means nothing without its document."""
    places = {
        (one.item, one.document) for one in entries if one.document and one.purpose != "tutorial"
    }
    return len(places) > len({item for item, _ in places})


class Matcher:
    """Matches against what the dataset held when this was made."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.lines = lines = store.lines
        # Beside its key, a segment answers to its place in its document, and to its line.
        self.aliases: dict[str, str] = {}
        counts: Counter[str] = Counter()
        has_numbers = any(map(is_number, lines))
        for line, key in enumerate(lines, 1):
            if document := store.segments[key].document:
                counts[document] += 1
                self.aliases[f"{document}#{counts[document]}"] = key
            if not has_numbers:
                self.aliases[str(line)] = key
        self.aliases |= {key: key for key in lines}
        sources = Counter(store.segments[key].source for key in lines)
        self.by_source = {
            source: key
            for key in lines
            if (source := store.segments[key].source) and sources[source] == 1
        }
        self.systems = {
            name: one for (name, _, purpose), one in store.systems.items() if not purpose
        }

    def segments(
        self,
        contents: Contents,
        entries: Sequence[Entry],
        restarts: bool,
        names: dict[str, str],
        may_add: bool = False,
    ) -> tuple[dict[Place, str], str]:
        """The key for each place that the file mentions, and a note on how numbers were read.

        Source texts decide if they can. Otherwise each numbering that finds every place is tried,
        and the one with the fewest misfits wins. `names` are ours for the file's systems.
        """
        tutorials = {(one.document, one.item) for one in entries if one.purpose == "tutorial"}
        keys = {place: "#".join(("tutorial", *place)) for place in tutorials}
        places = dict.fromkeys(
            (one.document, one.item) for one in entries if one.purpose != "tutorial"
        )
        firsts = [1, 0] if contents.first_item is None else [contents.first_item]
        as_given = {place: Numbering(restarts, firsts[0]).key(*place) for place in places}
        if not self.aliases or not places:
            return keys | as_given, ""

        by_source = {
            (one.document, one.item): self.by_source.get(one.source or "", "") for one in entries
        }
        if all(by_source[place] for place in places):
            return keys | {place: by_source[place] for place in places}, ""

        likeliest = sorted(firsts, reverse=not contents.likely_from_zero)
        scopes = [True] if restarts else [False, True]
        options = [Numbering(within, first) for within in scopes for first in likeliest]
        found = {
            option: {place: self.aliases.get(option.key(*place)) for place in places}
            for option in options
        }
        complete = [option for option in found if None not in found[option].values()]
        if not complete and may_add:
            return keys | as_given, ""
        if not complete:
            nearest = max(found.values(), key=lambda keys: sum(map(bool, keys.values())))
            document, item = next(place for place, key in nearest.items() if key is None)
            raise InputError(
                f"{contents.filename} has item {item}{f' of {document}' if document else ''}, which"
                f" is not among the campaign's {len(self.lines):,} segments."
            )
        best = complete[0]
        if any(found[option] != found[best] for option in complete):
            best = min(
                complete, key=lambda one: self._misfits(contents, entries, found[one], names)
            )
        numbered = len(firsts) > 1 and all(is_number(item) for _, item in places)
        note = f"Item numbers were matched to the texts {best}." if numbered else ""
        return keys | {place: key for place, key in found[best].items() if key}, note

    def _misfits(
        self,
        contents: Contents,
        entries: Sequence[Entry],
        keys: dict[Place, str | None],
        names: dict[str, str],
    ) -> int:
        """How often documents, texts and span offsets speak against this matching."""

        def stored_text(entry: Entry) -> str | None:
            system = self.systems.get(names.get(entry.systems[0], ""))
            outputs = self.store.outputs(system) if system and not entry.purpose else {}
            return outputs.get(keys.get((entry.document, entry.item)) or "", (0, None))[1]

        count = 0
        for entry in entries:
            if key := keys.get((entry.document, entry.item)):
                facts = self.store.segments[key]
                count += entry.document != facts.document
                count += differs(facts.source, entry.source) + differs(
                    stored_text(entry), entry.text
                )
        for name in (
            criterion.name for criterion in contents.criteria if criterion.kind == "spans"
        ):
            for judged in contents.judgements:
                for entry, spans in zip(judged.entries, judged.answers.get(name, ()), strict=False):
                    count += sum("raw" in placed(span, stored_text(entry)) for span in spans or ())
        return count

    def system_names(self, given: Iterable[str]) -> dict[str, str]:
        """Our name for each of a file's: `ONLINE-B` for `online-b`, or for `wmt23.ONLINE-B`."""
        names = list(dict.fromkeys(given))
        by_case = defaultdict(list)
        for known in self.systems:
            by_case[_folded(known)].append(known)

        def ours(name: str) -> str:
            if name in self.systems:
                return name
            if len(same := by_case[_folded(name)]) == 1:
                return same[0]
            for known in sorted(self.systems, key=len, reverse=True):
                # A test set's name in front, and only if every system in the file has it.
                before, found, after = f"{name}.".partition(f".{known}.")
                ends_shared = (
                    one.startswith(f"{before}.") and f"{one}.".endswith(f".{after}")
                    for one in names
                )
                if found and len(names) > 1 and all(ends_shared):
                    return known
            return name

        matched = {name: ours(name) for name in names}
        taken = Counter(matched.values())
        return {name: own if taken[own] == 1 else name for name, own in matched.items()}


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()
