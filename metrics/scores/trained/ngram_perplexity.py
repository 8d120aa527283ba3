"""Perplexity under an interpolated n-gram model: Kneser-Ney, or with fixed weights.

An n-gram's key joins the id of its context, which is the shorter n-gram that ends one word
earlier, with its last word. Its id is its key's place among its order's sorted keys.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from metrics.scores.base import Need, Run
from metrics.scores.errors import ScoringError
from metrics.scores.perplexity import PerplexityMetric
from metrics.scores.trained.base import (
    Sentences,
    TrainedMetric,
    Vocabulary,
    look_up,
    note_unknown_words,
)

DISCOUNT = 0.75
MAX_ORDER = 6
CHUNK_TEXTS = 5_000


class Order(NamedTuple):
    """p(word | context) = own[n-gram] + passed_on[context] * p(word | shorter context)."""

    keys: np.ndarray
    own: np.ndarray  # by n-gram, then 0 for an unseen one
    passed_on: np.ndarray  # by context: the shorter n-grams, an unseen one, a sentence's start


class NgramPerplexity(TrainedMetric, PerplexityMetric):
    name = "ngram-perplexity"
    label = "N-gram perplexity"
    needs = frozenset({Need.TARGET_TEXT})

    def __init__(
        self,
        language: str = "",
        source_language: str = "",
        *,
        order: Annotated[int, f"The longest n-gram, from 1 to {MAX_ORDER}."] = 3,
        weights: Annotated[
            str,
            "Fixed weights in place of Kneser-Ney: one for each order from the longest, then "
            "one for equal chances, such as 0.95,0.04,0.008,0.002.",
        ] = "",
        end_marker: Annotated[bool, "Predict the end of each text too."] = True,
    ) -> None:
        super().__init__(language, source_language)
        if not 1 <= order <= MAX_ORDER:
            raise ScoringError(f"order must be from 1 to {MAX_ORDER}.")
        self._order = order
        self._weights = _read_weights(weights, order) if weights else []
        self._end_marker = end_marker

    def settings(self) -> str:
        training = self.fingerprint()
        smoothing = ",".join(map(str, self._weights)) or f"kneser-ney[{DISCOUNT}]"
        return (
            f"case:mixed|tok:{self._vocabulary.tokenizer}|order:{self._order}|smooth:{smoothing}"
            f"|end:{'yes' if self._end_marker else 'no'}|train:{training}"
        )

    def train(self, targets: Sequence[str], sources: Sequence[str] = ()) -> None:
        (texts,) = self.training_rows([targets], [self.language])
        self._vocabulary = Vocabulary(self.language, lowercase=False)
        sentences = self._ended(self._vocabulary.learn(texts))

        keys: list[np.ndarray] = []
        counts: list[np.ndarray] = []
        ids = np.zeros_like(sentences.ids)
        for _ in range(self._order):
            contexts = _contexts(ids, sentences, keys[-1] if keys else None)
            shorter = ids
            distinct, ids, count = np.unique(
                self._keys(contexts, sentences), return_inverse=True, return_counts=True
            )
            if counts and not self._weights:
                # Kneser-Ney counts a shorter n-gram by the different words that come before it.
                suffixes = np.empty_like(distinct)
                suffixes[ids] = shorter
                counts[-1] = np.bincount(suffixes)
            keys.append(distinct)
            counts.append(count)
        context_counts = [1, *(len(each) + 2 for each in keys[:-1])]
        self._orders = list(
            map(self._estimate, range(self._order), keys, counts, context_counts, strict=False)
        )

    def statistics(self, run: Run) -> np.ndarray:
        self.fingerprint()  # refuses if it is not trained
        return super().statistics(run)

    def losses(self, texts: list[str], run: Run) -> np.ndarray:
        chunks = []
        unknown = words = 0
        for start in range(0, len(texts), CHUNK_TEXTS):
            sentences = self._vocabulary.read(texts[start : start + CHUNK_TEXTS])
            unknown += int(np.sum(sentences.ids == self._vocabulary.unknown))
            words += len(sentences.ids)
            sentences = self._ended(sentences)
            losses = -np.log(self._probabilities(sentences))
            sums = np.bincount(sentences.numbers, losses, len(sentences.lengths))
            chunks.append([sums, sentences.lengths])
            run.progress(start + len(sums), len(texts))
        note_unknown_words(run, "outputs", unknown, words)
        return np.concatenate(chunks, axis=1)

    def _probabilities(self, sentences: Sentences) -> np.ndarray:
        choices = self._vocabulary.size - (not self._end_marker)
        probabilities = np.full(len(sentences.ids), 1 / choices)
        ids, shorter_keys = np.zeros_like(sentences.ids), None
        for order in self._orders:
            contexts = _contexts(ids, sentences, shorter_keys)
            ids, shorter_keys = look_up(order.keys, self._keys(contexts, sentences)), order.keys
            probabilities = order.own[ids] + order.passed_on[contexts] * probabilities
        return probabilities

    def _estimate(self, level: int, keys: np.ndarray, counts: np.ndarray, size: int) -> Order:
        contexts = keys // self._vocabulary.size
        if self._weights:
            weight, *lower = self._weights[self._order - 1 - level :]
            kept = counts * weight / (weight + sum(lower))
        else:
            kept = counts - DISCOUNT
        own = kept / np.bincount(contexts, counts)[contexts]
        return Order(keys, np.append(own, 0), 1 - np.bincount(contexts, own, size))

    def _keys(self, contexts: np.ndarray, sentences: Sentences) -> np.ndarray:
        return contexts * self._vocabulary.size + sentences.ids

    def _ended(self, sentences: Sentences) -> Sentences:
        return sentences.ended_with(self._vocabulary.marker) if self._end_marker else sentences


def _contexts(ids: np.ndarray, sentences: Sentences, keys: np.ndarray | None) -> np.ndarray:
    """Each word's context, from the ids and keys of the next shorter order, if there is one."""
    contexts = np.roll(ids, 1)
    if keys is not None:
        contexts[sentences.starts[sentences.lengths > 0]] = len(keys) + 1
    return contexts


def _read_weights(text: str, order: int) -> list[float]:
    try:
        weights = list(map(float, text.split(",")))
    except ValueError:
        weights = []
    # The last weight is all that an unknown word gets.
    if len(weights) != order + 1 or min(weights) < 0 or not weights[-1] >= 1e-9:
        raise ScoringError(
            f"With order {order}, weights must be {order + 1} numbers between commas. "
            "None may be negative, and the last must be at least 1e-9."
        )
    if not abs(sum(weights) - 1) < 1e-6:
        raise ScoringError(f"weights must sum to 1, not {sum(weights):g}.")
    return weights
