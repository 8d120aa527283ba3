"""What the trained metrics share: a vocabulary, and the training text's fingerprint."""

import hashlib
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metrics.scores.base import Columns, Metric, Run
from metrics.scores.errors import ScoringError
from metrics.scores.languages import check_script, tokenizer_for
from metrics.scores.ngrams import TOKEN_BYTES
from metrics.scores.surface import sacrebleu_version
from metrics.scores.tokens import ENCODERS

# Ordinary text leaves far fewer unknown, even after little training.
MAX_UNKNOWN_SHARE = 0.5


class Sentences(NamedTuple):
    """Texts laid end to end as word ids."""

    ids: np.ndarray
    lengths: np.ndarray

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths

    @property
    def numbers(self) -> np.ndarray:
        """The number of each word's sentence."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def ended_with(self, marker: int) -> Sentences:
        return Sentences(np.insert(self.ids, np.cumsum(self.lengths), marker), self.lengths + 1)


class Vocabulary:
    """Numbers the words of a training text. One id stands for all others, and one is a marker."""

    def __init__(self, language: str, *, lowercase: bool) -> None:
        self._encoder = ENCODERS[tokenizer_for(language)]()
        self._encoder.lowercase = lowercase
        self.tokenizer = self._encoder.signature

    def learn(self, texts: Sequence[str]) -> Sentences:
        sentences = self._encode(texts)
        self.unknown = len(self._encoder.vocabulary)
        self.marker = self.unknown + 1
        self.size = self.marker + 1
        return sentences

    def read(self, texts: Sequence[str]) -> Sentences:
        ids, lengths = self._encode(texts)
        return Sentences(np.minimum(ids, self.unknown), lengths)

    def _encode(self, texts: Sequence[str]) -> Sentences:
        encoded = [self._encoder.encode(unicodedata.normalize("NFC", text)) for text in texts]
        lengths = np.fromiter(map(len, encoded), np.intp) // TOKEN_BYTES
        return Sentences(np.frombuffer(b"".join(encoded), "<u4").astype(np.intp), lengths)


class TrainedMetric(Metric):
    _fingerprint = ""

    def version(self) -> str:
        """The version of sacreBLEU, whose tokenisers find the words."""
        return sacrebleu_version()

    def fingerprint(self) -> str:
        if not self._fingerprint:
            raise ScoringError(f"{self.label} needs training text, and there is none.")
        return self._fingerprint

    def training_rows(self, columns: Columns, languages: Sequence[str]) -> list[list[str]]:
        """The columns without the rows that have an empty side. Takes their fingerprint."""
        if any(isinstance(texts, str) for texts in columns):
            raise ScoringError("The training text must be a list of texts.")
        rows = [row for row in zip(*columns, strict=True) if all(map(str.strip, row))]
        if not rows:
            raise ScoringError(f"{self.label} needs training text, and there is none.")
        kept = [list(map(str.strip, texts)) for texts in zip(*rows, strict=True)]
        digest = hashlib.sha256()
        for texts, language in zip(kept, languages, strict=True):
            check_script(texts, language, self.label, "training text")
            for text in texts:
                digest.update(unicodedata.normalize("NFC", text).encode(errors="replace") + b"\0")
        self._fingerprint = f"{len(rows)}@{digest.hexdigest()[:10]}"
        return kept


def note_unknown_words(run: Run, what: str, unknown: int, words: int) -> None:
    if unknown > MAX_UNKNOWN_SHARE * words:
        run.notes.append(
            f"The training text lacks {unknown / words:.0%} of the words in the {what}, "
            "so these scores say little. Is it in the same language, and long enough?"
        )


def look_up(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's place among the sorted `known`, or `len(known)` if it is not there."""
    # Keys in order are found several times faster, as the search stays in the CPU's cache.
    order = keys.argsort()
    places = np.empty_like(order)
    places[order] = known.searchsorted(keys[order])
    return np.where(known.take(places, mode="clip") == keys, places, len(known))
