"""Other evaluation tools' files: a module reads each format, and one in `writers/` writes it."""

from annotation.formats.faults import Place
from annotation.formats.language_pairs import chosen_pairs
from annotation.formats.peers import (
    appraise_batches,
    appraise_campaign,
    appraise_scores,
    appraise_xml,
    mqm_tsv,
    pearmut_campaign,
    pearmut_log,
    score_files,
    wmt_ranking,
)
from annotation.formats.peers.writers import WRITERS
from annotation.formats.records import Contents, Hints
from annotation.formats.upload import Upload

# Each gives None for a file that is not in its format.
READERS = (
    pearmut_log.read,
    pearmut_campaign.read,
    appraise_xml.read,
    score_files.read,
    mqm_tsv.read,
    wmt_ranking.read,
    appraise_scores.read,
)
__all__ = ["WRITERS", "read_peers"]


def read_peers(uploads: list[Upload], hints: Hints) -> tuple[list[Contents], list[Upload]]:
    """Of files of text, what we recognise from its content, and those that are something else."""
    found, others, manifests, batches = [], [], [], []
    for upload in _for_one_pair(uploads, hints):
        if upload.role:
            others.append(upload)
        elif appraise_batches.is_manifest(upload.text()):
            manifests.append(upload)
        elif appraise_batches.is_batches(upload.text()):
            batches.append(upload)
        elif contents := next(filter(None, (read(upload, hints) for read in READERS)), None):
            found.append(contents)
        else:
            others.append(upload)
    if manifests or batches:
        found.append(appraise_campaign.read(manifests, batches, hints))
    # A campaign comes before the judgements that were made in it.
    return sorted(found, key=lambda contents: contents.protocol is None), others


def _for_one_pair(uploads: list[Upload], hints: Hints) -> list[Upload]:
    """A folder of score files has those of every language pair."""
    pairs = [score_files.language_pair(upload) for upload in uploads]
    with Place("The score files"):
        spellings, _ = chosen_pairs(filter(None, pairs), hints.languages)
    return [one for one, pair in zip(uploads, pairs, strict=True) if not pair or pair in spellings]
