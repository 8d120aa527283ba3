"""Keeps an answer from counting twice when several files have it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Q

from annotation.errors import ConflictError
from annotation.formats.records import Contents, Judged
from annotation.models import Campaign
from annotation.reports.exports.stored import stored_batches

MOST_SHARED = 0.9  # a file with more of its answers in the campaign already is its export


def drop_repeated(files: Sequence[Contents]) -> list[int]:
    """Drop what an earlier file has too, as when a later export includes the last one.

    Return, for each file, how many of its judgements went whole.
    """
    if sum(bool(contents.judgements) for contents in files) < 2:
        return [0] * len(files)
    # Equal answers to one question are counted, for a file may rightly hold the same one twice.
    earlier: dict[tuple[str, str], list[Judged]] = defaultdict(list)
    first_file: dict[str, Contents] = {}
    dropped = []
    for contents in files:
        kept, seen, differing = [], Counter[tuple[str, str]](), 0
        for judged in contents.judgements:
            is_new = False
            for question, answer, names in list(_parts(judged)):
                mark, other = (question, answer), first_file.setdefault(question, contents)
                seen[mark] += 1
                if seen[mark] <= len(earlier[mark]):
                    earlier[mark][seen[mark] - 1].superseded |= judged.superseded
                    judged.answers = {k: v for k, v in judged.answers.items() if k not in names}
                    continue
                earlier[mark].append(judged)
                is_new = True
                if other is not contents:
                    _check_told_apart(other, contents, judged)
                    differing += 1
            kept += [judged] * is_new
        if differing:
            contents.notes.append(
                f"{differing:,} answers are to what the same person answered in an earlier file,"
                " and both count. If this file corrects that one, take that one out."
            )
        dropped.append(len(contents.judgements) - len(kept))
        contents.judgements = kept
    return dropped


def _parts(judged: Judged) -> Iterator[tuple[str, str, list[str]]]:
    """What was asked of whom, what they said, and under which criteria.

    A table may come again with one more column, so its criteria are compared one by one.
    """
    entries = [(one.item, one.document, one.systems, one.purpose) for one in judged.entries]
    given = [name for name, values in judged.answers.items() if values.count(None) < len(values)]
    for names in [given] if judged.identity or not given else [[name] for name in given]:
        question = repr((judged.annotator, entries, judged.pairs, judged.ended_at, names))
        yield question, repr([judged.answers[name] for name in names]), names


def _check_told_apart(earlier: Contents, later: Contents, judged: Judged) -> None:
    if unsaid := earlier.unsaid or later.unsaid:
        raise ConflictError(
            f"{earlier.filename} and {later.filename} (row {judged.row}) give different answers by"
            f" {judged.annotator} for item {judged.entries[0].item}, and have no column for the"
            f" {' or '.join(unsaid)}. Add one, or name each file after its {unsaid[0]}."
        )


def check_not_own_export(campaign: Campaign, contents: Contents) -> None:
    """Exports call people by pseudonym, so their answers would come back as new people's."""
    authors = {judged.annotator for judged in contents.judgements}
    members = campaign.annotators.filter(answered__gt=0)
    names = {
        one.pk: name
        for one in members
        for name in (one.label, one.name)
        # What an imported annotator said under their own name is recognised as a repeat.
        if name in authors and not (one.imported and name == one.label)
    }
    if not names:
        return
    held = {
        (names[annotator], output.segment.key, output.system)
        for batch in stored_batches(campaign, Q(assignment__annotator__in=names))
        for annotator, answers, slots in zip(
            batch.annotator, batch.answers, batch.slots, strict=True
        )
        if any(criterion.name in answers for criterion in contents.criteria)
        for slot in slots
        for output in slot
    }
    given = [
        (judged.annotator, entry.item, entry.systems[0]) in held
        for judged in contents.judgements
        if judged.annotator
        for entry in judged.entries
    ]
    if sum(given) > MOST_SHARED * len(given):
        raise ConflictError(
            f"{contents.filename} looks like an export of {campaign.name} itself, whose judgements"
            " would then count twice. Import it under a new name."
        )
