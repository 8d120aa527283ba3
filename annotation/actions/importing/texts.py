"""Joins aligned texts to a dataset."""

from collections.abc import Sequence

from annotation.actions.importing.matching import Matcher, Numbering
from annotation.actions.importing.store import SegmentFacts, Store, differs
from annotation.errors import ConflictError, InputError
from annotation.formats.texts import Texts
from annotation.models import Dataset, Media, MetricScore


def add_texts(dataset: Dataset, texts: Texts, filename: str, may_grow: bool = True) -> None:
    """`may_grow` is false once work has been laid out, as new segments would never be judged."""
    store = Store(dataset)
    keys = _keys(store, texts, filename)
    new = [key for key in keys if key not in store.segments]
    if new and not may_grow:
        raise ConflictError(
            f"{filename} has a new segment, {new[0]}, but the campaign has started."
        )
    given = dict(zip(keys, _segment_facts(texts), strict=True))
    for key, facts in given.items():
        if key in store.segments and differs(store.segments[key].source, facts.source):
            raise ConflictError(
                f"{filename}, segment {key}: the source is not the one that is stored."
            )
    store.add_segments(given)
    for key in new:
        if medium := texts.media.get(given[key].source or ""):
            Media.objects.create(segment_id=store.ids[key], content=medium.content)

    columns = {}
    for is_reference, named in ((True, texts.references), (False, texts.outputs)):
        for name, column in named.items():
            system = store.system(name, is_reference)
            present = {
                key: text for key, text in zip(keys, column, strict=True) if text is not None
            }
            known = store.outputs(system)
            if changed := [
                key for key, (_, text) in known.items() if differs(text, present.get(key))
            ]:
                raise ConflictError(
                    f"{filename}, segment {changed[0]}: {name} already has another text there, and"
                    " texts never change. If this is a new system, give it a new name."
                )
            if any(key not in known or known[key][1] is None for key in present):
                columns[system] = present
    if any(system.is_reference or store.outputs(system) for system in columns) or new:
        MetricScore.objects.filter(system__dataset=dataset, imported=False).delete()
    store.add_outputs(columns)
    if any(texts.name_ends) and not dataset.name_ends:
        dataset.name_ends = list(texts.name_ends)
        dataset.save(update_fields=["name_ends"])


def _keys(store: Store, texts: Texts, filename: str) -> Sequence[str]:
    """Match by the dataset's ids, or by ids that count its lines, or else line by line."""
    lines = store.lines
    if not lines:
        return texts.keys or [str(line) for line in range(1, len(texts) + 1)]
    if texts.keys and any(key in store.segments for key in texts.keys):
        unknown = [key for key in texts.keys if key not in store.segments]
        if unknown and texts.sources is None:
            raise InputError(f"{filename} has a segment {unknown[0]}, and the campaign does not.")
        return texts.keys
    if len(texts) != len(lines):
        raise InputError(
            f"{filename} has {len(texts)} segments, but the campaign has {len(lines)}."
        )
    if texts.keys:
        aliases = Matcher(store).aliases
        for numbering in (Numbering(False, first=1), Numbering(False, first=0)):
            found = [aliases.get(numbering.key("", key), "") for key in texts.keys]
            if set(found) == set(lines):
                return found
    return lines


def _segment_facts(texts: Texts) -> list[SegmentFacts]:
    blank = [""] * len(texts)
    return [
        SegmentFacts(
            document, domain, source, texts.media[source].type if source in texts.media else ""
        )
        for document, domain, source in zip(
            texts.documents or blank,
            texts.domains or blank,
            texts.sources or [None] * len(texts),
            strict=True,
        )
    ]
