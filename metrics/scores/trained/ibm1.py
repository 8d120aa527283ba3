"""Adequacy as the mean log probability of each word under IBM Model 1 (Brown et al. 1993)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

import numpy as np

from metrics.scores.base import MeanMetric, Need, Run
from metrics.scores.errors import ScoringError
from metrics.scores.trained.base import (
    Sentences,
    TrainedMetric,
    Vocabulary,
    look_up,
    note_unknown_words,
)

# What a word gets when nothing in the other text explains it.
LEAST_PROBABILITY = 1e-7
MAX_ITERATIONS = 100
MAX_LINKS = 200_000_000
BLOCK_LINKS = 250_000


class Links(NamedTuple):
    """Some words, each linked to every word of its sentence's other side."""

    sentences: np.ndarray  # by word
    repeats: np.ndarray  # by word: how often it stands in its sentence
    sizes: np.ndarray  # by word: how many links it has
    pairs: np.ndarray  # by link: the key of its two words

    def sums(self, by_link: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_link, np.cumsum(self.sizes) - self.sizes)


class Lexicon:
    """p(word | given word), trained by expectation maximisation."""

    def __init__(self, words: Sentences, given: Sentences, null: int, iterations: int) -> None:
        self._null = null
        blocks, keys = [], []
        for links in self._links(words, given):
            distinct, places = np.unique(links.pairs, return_inverse=True)
            blocks.append(links._replace(pairs=places.astype(np.int32)))
            keys.append(distinct)
        spans = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, keys)]))]
        self._keys = np.concatenate(keys)
        del keys

        # One more than the pairs, for those never seen.
        self._table = np.append(np.ones(len(self._keys)), 0)
        for _ in range(iterations):
            totals = np.zeros(null + 1)
            for links, span in zip(blocks, spans, strict=True):
                table = self._table[span]
                shares = links.repeats / links.sums(table.take(links.pairs))
                table *= np.bincount(links.pairs, shares.repeat(links.sizes))
                np.add.at(totals, self._keys[span] % (null + 1), table)
            for span in spans:
                self._table[span] /= totals[self._keys[span] % (null + 1)]

    def mean_log_probability(self, words: Sentences, given: Sentences) -> np.ndarray:
        """By sentence. It is the least possible where either side has no word."""
        sums = np.zeros(len(words.lengths))
        for links in self._links(words, given):
            probabilities = links.sums(self._table[look_up(self._keys, links.pairs)]) / links.sizes
            logs = np.log(np.maximum(probabilities, LEAST_PROBABILITY))
            np.add.at(sums, links.sentences, links.repeats * logs)
        filled = (words.lengths > 0) & (given.lengths > 0)
        return np.where(filled, sums / np.maximum(words.lengths, 1), np.log(LEAST_PROBABILITY))

    def _links(self, words: Sentences, given: Sentences) -> Iterator[Links]:
        """Blocks in the order of the words' ids, so that no two blocks share a pair."""
        given = given.ended_with(self._null)
        count, given_starts = len(words.lengths), given.starts
        distinct, repeats = np.unique(words.ids * count + words.numbers, return_counts=True)
        ids, sentences = np.divmod(distinct, count)
        sizes = given.lengths[sentences]
        before = np.cumsum(sizes) - sizes
        firsts = np.flatnonzero(np.diff(ids, prepend=-1))
        cuts = firsts[np.diff(before[firsts] // BLOCK_LINKS, prepend=-1) > 0]
        for start, stop in pairwise([*cuts, len(ids)]):
            block = slice(start, stop)
            offsets = given_starts[sentences[block]] - (before[block] - before[start])
            places = offsets.repeat(sizes[block])
            places += np.arange(len(places))
            pairs = (ids[block] * (self._null + 1)).repeat(sizes[block]) + given.ids[places]
            yield Links(sentences[block], repeats[block], sizes[block], pairs)


class Ibm1(TrainedMetric, MeanMetric):
    name = "ibm1"
    label = "IBM Model 1"
    needs = frozenset({Need.SOURCES, Need.PARALLEL_TEXT})

    def __init__(
        self,
        language: str = "",
        source_language: str = "",
        *,
        predict: Annotated[
            Literal["both", "output", "source"],
            "Whose words to predict from the other text: the output's finds additions, the "
            "source's finds omissions, and both takes the lower.",
        ] = "both",
        iterations: Annotated[int, "Rounds of training."] = 5,
    ) -> None:
        super().__init__(language, source_language)
        if not 1 <= iterations <= MAX_ITERATIONS:
            raise ScoringError(f"iterations must be from 1 to {MAX_ITERATIONS}.")
        self._predict = predict
        self._iterations = iterations

    def settings(self) -> str:
        training = self.fingerprint()
        tokenizers = ",".join(vocabulary.tokenizer for vocabulary in self._vocabularies.values())
        return (
            f"case:lc|tok:{tokenizers}|predict:{self._predict}|iterations:{self._iterations}"
            f"|floor:{LEAST_PROBABILITY}|train:{training}"
        )

    def train(self, targets: Sequence[str], sources: Sequence[str] = ()) -> None:
        if len(sources) != len(targets):
            raise ScoringError(
                f"{self.label} is trained on parallel text, but its sides differ in their number "
                f"of lines: {len(sources):,} of source text and {len(targets):,} of translation."
            )
        languages = {"source": self.source_language, "output": self.language}
        columns = self.training_rows([sources, targets], list(languages.values()))
        self._vocabularies = {
            side: Vocabulary(languages[side], lowercase=True) for side in languages
        }
        texts = {
            side: vocabulary.learn(column)
            for (side, vocabulary), column in zip(self._vocabularies.items(), columns, strict=True)
        }
        _check_size(texts, "training text")
        self._lexicons = {
            (side, given): Lexicon(
                texts[side], texts[given], self._vocabularies[given].marker, self._iterations
            )
            for side, given in [("output", "source"), ("source", "output")]
            if self._predict in (side, "both")
        }

    def values(self, run: Run) -> np.ndarray:
        self.fingerprint()  # refuses if it is not trained
        sources = self._vocabularies["source"].read(run.sources or ())
        unknown = int(np.sum(sources.ids == self._vocabularies["source"].unknown))
        note_unknown_words(run, "source", unknown, len(sources.ids))
        if empty := np.sum(sources.lengths == 0):
            run.notes.append(f"Segments with an empty source have no score: {empty:,}.")

        values = []
        for outputs in run.outputs:
            texts = {"source": sources, "output": self._vocabularies["output"].read(outputs)}
            _check_size(texts, "test set")
            means = [
                lexicon.mean_log_probability(texts[side], texts[given])
                for (side, given), lexicon in self._lexicons.items()
            ]
            # Under the mean, an output of nothing but common words would beat a translation.
            values.append(np.where(sources.lengths > 0, np.min(means, axis=0), np.nan))
            run.progress(len(values), len(run.outputs))
        return np.array(values)


def _check_size(texts: dict[str, Sentences], what: str) -> None:
    links = texts["source"].lengths @ texts["output"].lengths
    if links > MAX_LINKS:
        raise ScoringError(
            f"The {what} is too large for IBM Model 1: its lines' source and target lengths "
            f"multiply to {links:,} in all, and the limit is {MAX_LINKS:,}. "
            "Use fewer lines, or one sentence to a line."
        )
