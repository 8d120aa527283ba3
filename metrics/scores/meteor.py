"""METEOR (Banerjee and Lavie 2005) with nltk's alignment and parameters."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Annotated, Any

import numpy as np

from metrics.scores.base import Run
from metrics.scores.encoders import MAX_REMEMBERED_PIECES, Chunk
from metrics.scores.errors import ScoringError
from metrics.scores.ngrams import TOKEN_BYTES
from metrics.scores.stems import porter_stemmer
from metrics.scores.surface import FractionMetric
from metrics.scores.tokens import Tokenizer, WordMetric

ALPHA, BETA, GAMMA = 0.9, 3, 0.5


class Words:
    """Texts laid end to end: each word's id, the number of its text, and its partner or -1."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self.lengths = np.fromiter(map(len, texts), np.intp) // TOKEN_BYTES
        self.ids = np.frombuffer(b"".join(texts), "<u4").astype(np.intp)
        self.text = np.repeat(np.arange(len(texts)), self.lengths)
        self.partner = np.full(len(self.ids), -1)

    def unpaired(self) -> np.ndarray:
        return np.flatnonzero(self.partner < 0)

    def sorted_unpaired(self, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Keys that are equal within a text and class of words, in order, and their places."""
        places = self.unpaired()
        keys = self.text[places] * len(classes) + classes[self.ids[places]]
        # Far quicker than a stable argsort, as NumPy sorts plain values with vector instructions.
        return np.divmod(np.sort(keys * len(self.ids) + places), max(len(self.ids), 1))


class Meteor(WordMetric, FractionMetric):
    """Pairs equal words, then equal stems, then synonyms. The best reference counts."""

    name = "meteor"
    label = "METEOR"
    ignores_case = True
    chunk_characters = 400_000

    def __init__(
        self,
        language: str = "",
        source_language: str = "",
        *,
        synonyms: Annotated[bool, "Pair English synonyms from WordNet."] = False,
        tokenizer: Tokenizer = "auto",
    ) -> None:
        super().__init__(language, source_language, tokenizer=tokenizer)
        self._stem = porter_stemmer()
        self._wordnet: Any = _load_wordnet() if synonyms else None
        self._synonyms = lru_cache(MAX_REMEMBERED_PIECES)(self._look_up)

    def settings(self) -> str:
        from importlib.metadata import version

        synonyms = f"wordnet-{self._wordnet.get_version()}" if self._wordnet else "no"
        return f"{super().settings()}|stem:porter|synonyms:{synonyms}|nltk:{version('nltk')}"

    def prepare(self, run: Run) -> None:
        super().prepare(run)
        if self._wordnet and self.language.partition("-")[0].lower() not in ("", "en", "eng"):
            run.notes.append("WordNet has English synonyms only, and these texts are not English.")

    def fractions(self, chunk: Chunk) -> np.ndarray:
        tokens = chunk.tokens(self._encoder)
        systems = tokens.outputs
        scores = [
            self._score(
                Words([*chain(*systems)]), Words([*texts] * len(systems)), tokens.vocabulary
            )
            for texts in tokens.references
        ]
        return np.max(scores, axis=0).reshape(len(systems), -1)

    def _score(self, output: Words, reference: Words, vocabulary: Sequence[str]) -> np.ndarray:
        _pair_equal(output, reference, np.arange(len(vocabulary)))

        unpaired = [words.ids[words.unpaired()] for words in (output, reference)]
        left = np.flatnonzero(np.bincount(np.concatenate(unpaired)))
        stems = {word: self._stem(vocabulary[word]) for word in left.tolist()}
        word_of_stem = {stem: word for word, stem in stems.items()}
        classes = np.zeros(len(vocabulary), np.intp)
        classes[left] = [word_of_stem[stem] for stem in stems.values()]
        _pair_equal(output, reference, classes)
        if self._wordnet:
            self._pair_synonyms(output, reference, stems)

        paired = np.flatnonzero(output.partner >= 0)
        text = output.text[paired]
        follows = (np.diff([paired, output.partner[paired]]) == 1).all(axis=0) & (
            np.diff(text) == 0
        )
        matches = np.bincount(text, minlength=len(output.lengths))
        chunks = matches - np.bincount(text[1:][follows], minlength=len(matches))
        lengths = ALPHA * reference.lengths + (1 - ALPHA) * output.lengths
        f = matches / np.where(matches > 0, lengths, 1)
        return f * (1 - GAMMA * (chunks / np.maximum(matches, 1)) ** BETA)

    def _pair_synonyms(self, output: Words, reference: Words, stems: dict[int, str]) -> None:
        """From the end, each word takes the last free synonym. As in nltk, both are stems."""
        free: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        places = reference.unpaired()
        for place, text, word in np.c_[
            places, reference.text[places], reference.ids[places]
        ].tolist():
            free[text][stems[word]].append(place)
        places = output.unpaired()[::-1]
        for place, text, word in np.c_[places, output.text[places], output.ids[places]].tolist():
            choices = [free[text][stem] for stem in free[text].keys() & self._synonyms(stems[word])]
            if any(choices):
                output.partner[place] = max(choices, key=lambda places: places[-1:]).pop()

    def _look_up(self, word: str) -> set[str]:
        names = (lemma.name() for sense in self._wordnet.synsets(word) for lemma in sense.lemmas())
        return {name for name in names if "_" not in name}


def _pair_equal(output: Words, reference: Words, classes: np.ndarray) -> None:
    """Pairs free words of one class: the last with the last, and so on towards the start."""
    keys, places = output.sorted_unpaired(classes)
    target_keys, target_places = reference.sorted_unpaired(classes)
    # Keys are looked up once for each run of equal ones.
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    sizes = np.diff(starts, append=len(keys))
    first, stop = (target_keys.searchsorted(keys[starts] + step) for step in (0, 1))
    targets = np.arange(len(keys)) + np.repeat(stop - starts - sizes, sizes)
    found = targets >= np.repeat(first, sizes)
    places, partners = places[found], target_places[targets[found]]
    output.partner[places], reference.partner[partners] = partners, places


def _load_wordnet() -> Any:
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError as error:
        raise ScoringError(
            "METEOR's synonyms need WordNet. Install it with: python -m nltk.downloader wordnet"
        ) from error
    return wordnet
