"""Other tools' formats that we export, by the names that `--format` takes."""

from annotation.formats.peers.export import Writer
from annotation.formats.peers.writers import (
    appraise_scores,
    mqm_tsv,
    score_files,
    wmt_ranking,
    xliff,
)

WRITERS: dict[str, Writer] = {
    "appraise": appraise_scores.WRITER,
    "mqm-tsv": mqm_tsv.WRITER,
    "wmt-ranking": wmt_ranking.WRITER,
    "seg-score": score_files.SEGMENT_WRITER,
    "sys-score": score_files.SYSTEM_WRITER,
    "xliff": xliff.WRITER,
}
