"""Complete sets of human judgements as arrays, from which a replay draws."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from operator import attrgetter
from pathlib import Path

import numpy as np

from annotation.errors import InputError
from annotation.formats.peers import criteria, mqm_tsv, score_files, wmt_ranking
from annotation.formats.reading import read_files
from annotation.formats.records import Contents, Hints
from annotation.formats.upload import Upload
from annotation.writing import words
from metrics.planning.order import balanced_order

DATA = Path(os.environ.get("EVALSITE_REFERENCE_DATA", Path(__file__).parents[3] / "shared/data"))
HUMAN = re.compile(r"(?i)(ref|reference|human)([-_.]?\w|[-_.].+)?")
# A system that was rated on less than this share of the segments would leave too few complete.
LEAST_COVERED = 0.8
FEWEST_SEGMENTS = 10
EVERY = slice(None)


@dataclass(frozen=True)
class Rated:
    """Every system rated on every segment. Arrays are indexed [segment, system]."""

    name: str
    systems: list[str]  # without the human translations, which serve as references
    ratings: np.ndarray  # [segment, system, rater]; higher is better; NaN after a cell's last
    sources: list[str]
    outputs: list[list[str]]  # [system][segment], as metrics take them
    references: list[list[str]]  # [reference][segment]; perhaps none
    documents: np.ndarray  # a number for each segment, which are in their documents' order
    domains: np.ndarray
    metrics: dict[str, np.ndarray] = field(default_factory=dict)  # from files; NaN if unscored
    left_out: int = 0  # segments that some system lacked

    @cached_property
    def scores(self) -> np.ndarray:
        """Each cell's mean rating."""
        return np.nanmean(self.ratings, axis=2)

    @cached_property
    def truth(self) -> np.ndarray:
        """Each system's score on all the data."""
        return self.scores.mean(axis=0)

    @cached_property
    def equal(self) -> np.ndarray:
        """The first system that gave the same text."""
        rows = zip(*self.outputs, strict=True)
        return np.array([[texts.index(text) for text in texts] for texts in rows])

    @cached_property
    def distinct(self) -> np.ndarray:
        """Which cells cost a judgement if equal outputs are judged once."""
        return self.equal == np.arange(len(self.systems))

    @cached_property
    def lengths(self) -> np.ndarray:
        """The characters of each segment's average output."""
        return np.mean([list(map(len, texts)) for texts in self.outputs], axis=0)

    @cached_property
    def words(self) -> np.ndarray:
        """What a judgement takes to read: its source and its output."""
        counts = np.array([[len(words(text)) for text in texts] for texts in self.outputs])
        return (counts + [len(words(source)) for source in self.sources]).T

    def order(self, chance: np.random.Generator) -> np.ndarray:
        """The segments, as a campaign would hand them out."""
        return balanced_order(self.domains, self.documents, self.lengths, chance)

    def reveal(
        self,
        chance: np.random.Generator,
        *,
        shared: bool = True,
        segments: np.ndarray | slice = EVERY,
    ) -> np.ndarray:
        """One recorded rating for each cell. Shared outputs all get one of theirs, at random.

        A block goes to one annotator, so a segment's cells take the same rater where they have one.
        """
        ratings, equal = self.ratings[segments], self.equal[segments]
        counts = np.isfinite(ratings).sum(axis=2, keepdims=True)
        rater = (chance.random((len(counts), 1, 1)) * counts).astype(int)
        drawn = np.take_along_axis(ratings, rater, axis=2)[..., 0]
        if not shared:
            return drawn
        same = equal[:, :, None] == equal[:, None, :]
        speaker = (same * (1 + chance.random(drawn.shape))[:, None, :]).argmax(axis=2)
        return np.take_along_axis(drawn, speaker, axis=1)


@dataclass(frozen=True)
class Ranked:
    """Rankings of a few systems at a time, without texts. Arrays are indexed [screen, system]."""

    name: str
    systems: list[str]
    ranks: np.ndarray  # lower is better; NaN for a system that was not on the screen
    slots: np.ndarray  # systems with equal outputs share one; -1 if not on the screen
    segments: np.ndarray  # a number for each screen


def mqm_file(path: Path, name: str = "") -> Rated:
    """Any MQM TSV, less the segments that are not rated for every system."""
    contents = _read(mqm_tsv.read, path)
    cells, sources = defaultdict(lambda: defaultdict(list)), {}
    texts = {}
    for judged in sorted(contents.judgements, key=attrgetter("annotator")):
        (entry,), (spans,) = judged.entries, judged.answers[criteria.MQM.name]
        segment, (system,) = (entry.document, entry.item), entry.systems
        penalties = (criteria.MQM.weights.penalty(s["severity"], s["category"]) for s in spans)
        cells[system][segment].append(-sum(penalties))
        sources[segment], texts[system, segment] = entry.source or "", (entry.text or "").strip()
    most = max(map(len, cells.values()), default=0)
    rated = sorted(system for system in cells if len(cells[system]) >= LEAST_COVERED * most)
    humans = [system for system in rated if HUMAN.fullmatch(system)]
    if len(rated) - len(humans) < 2:
        humans = []
    systems = [system for system in rated if system not in humans]
    segments = [one for one in sources if all(one in cells[system] for system in systems)]
    segments.sort(key=lambda one: (one[0], len(one[1]), one[1]))
    if len(systems) < 2 or len(segments) < FEWEST_SEGMENTS:
        raise InputError(
            f"{path.name} needs two or more systems, and {FEWEST_SEGMENTS} segments with ratings"
            " for all of them."
        )
    return Rated(
        name or path.name,
        systems,
        _padded([[cells[system][one] for system in systems] for one in segments]),
        [sources[one] for one in segments],
        [[texts[system, one] for one in segments] for system in systems],
        [[texts.get((human, one), "") for one in segments] for human in humans],
        documents=_numbered(document for document, _ in segments),
        domains=np.zeros(len(segments), int),
        left_out=len(sources) - len(segments),
    )


def ted() -> Rated:
    return mqm_file(DATA / "mqm-ted-ende/mqm_ted_ende.tsv.gz", "mqm-ted-ende")


def three_raters() -> Rated:
    return mqm_file(next((DATA / "mqm-3raters-ende").glob("*.tsv.gz")), "mqm-3raters-ende")


def wmt23() -> Rated:
    folder, lines = DATA / "meta-eval-wmt23-en-de", DATA / "wmt23-en-de"
    paths = [*sorted(lines.glob("*/*")), folder / "documents/en-de.docs"]
    texts = read_files([_upload(path) for path in paths], Hints())[0].texts
    human = _read(score_files.read, folder / "human-scores/en-de.mqm.seg.score")
    rated = {
        (int(judged.entries[0].item) - 1, judged.entries[0].systems[0]): -judged.answers["mqm"][0]
        for judged in human.judgements
    }
    systems = sorted(texts.outputs)
    kept = [line for line in range(len(texts)) if all((line, one) in rated for one in systems)]
    metrics = defaultdict(lambda: np.full((len(kept), len(systems)), np.nan))
    for path in sorted(folder.glob("metric-scores/en-de/*.seg.score.gz")):
        for values in _read(score_files.read, path).scores:
            if values.system in systems:
                column = np.array([values.segments[str(line + 1)] for line in kept], float)
                metrics[values.metric][:, systems.index(values.system)] = column
    return Rated(
        folder.name,
        systems,
        np.array([[[rated[line, system]] for system in systems] for line in kept]),
        [texts.sources[line] for line in kept],
        [[texts.outputs[system][line].strip() for line in kept] for system in systems],
        [[column[line].strip() for line in kept] for column in texts.references.values()],
        documents=_numbered(texts.documents[line] for line in kept),
        domains=_numbered(texts.domains[line] for line in kept),
        metrics=dict(metrics),
        left_out=len(texts) - len(kept),
    )


def wmt15() -> Ranked:
    path = DATA / "rank-wmt15-fi-en/wmt15.collapsed.fin-eng.csv.gz"
    screens = [judged for judged in _read(wmt_ranking.read, path).judgements if judged.answers]
    systems = sorted({name for one in screens for entry in one.entries for name in entry.systems})
    ranks = np.full((len(screens), len(systems)), np.nan)
    slots = np.full(ranks.shape, -1)
    for screen, judged in enumerate(screens):
        for slot, entry in enumerate(judged.entries):
            shown = [systems.index(name) for name in entry.systems]
            ranks[screen, shown] = judged.answers[criteria.PREFERENCE.name][slot]
            slots[screen, shown] = slot
    return Ranked(
        path.parent.name,
        systems,
        ranks,
        slots,
        _numbered(judged.entries[0].item for judged in screens),
    )


def reference_sets() -> list[Rated | Ranked]:
    return [ted(), wmt23(), three_raters(), wmt15()]


def _upload(path: Path) -> Upload:
    return Upload(str(path), BytesIO(path.read_bytes()))


def _read(reader: Callable[[Upload, Hints], Contents | None], path: Path) -> Contents:
    if not (contents := reader(_upload(path), Hints())):
        raise InputError(f"{path.name} is not in the format that the replay expects.")
    return contents


def _numbered(labels: Iterable[str]) -> np.ndarray:
    return np.unique(list(labels), return_inverse=True)[1]


def _padded(rows: Sequence[Sequence[Sequence[float]]]) -> np.ndarray:
    most = max(len(cell) for row in rows for cell in row)
    return np.array([[[*cell, *[np.nan] * (most - len(cell))] for cell in row] for row in rows])
