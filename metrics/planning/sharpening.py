"""Human scores from a sample, narrowed by predictors that are known for the whole test set."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from metrics.codes import mid_ranks
from metrics.estimate import Estimate
from metrics.planning.control_variates import ControlVariates
from metrics.ranking import additive
from metrics.ranking.cells import Cells
from metrics.ranking.intervals import Bounds, critical_value, estimates, skewed_margins
from metrics.ranking.significance import gap_variance
from metrics.resampling import ROUNDING, Codes, Floats, encode, totals

FEWEST_SEGMENTS = 20
# In standard errors. A random sample strays this far on one predictor once in 15,000 times.
UNTYPICAL = 4
WHOLE = 0.9  # of its documents' segments, for a sample to count as one of documents

TOO_FEW = f"It takes judgements of at least {FEWEST_SEGMENTS} segments."
FEW_DOCUMENTS = "Whole documents were judged, and too few of them so far."
UNPAIRED = "No segment was rated for two systems."
NO_INTERVALS = "Some systems have too little evidence for an interval."
NOT_RANDOM = (
    "The judged part is not a random sample: it differs from the rest in its place in the test"
    " set, its length or its metric scores."
)


class CannotSharpenError(Exception):
    """Its message says why, in a sentence."""


@dataclass(frozen=True)
class Sharpened:
    """A gain is the plain variance over the sharpened one, so 1 is none."""

    scores: dict[int, Estimate]  # by system
    score_gain: float
    gap_gain: float | None  # None for one system
    gaps: dict[tuple[int, int], Estimate]  # the first system's score less the second's


def sharpen(
    variates: ControlVariates,
    system: Codes,
    segment: Codes,
    annotator: Codes,
    value: Floats,
    *,
    documents: Codes | None = None,
    bounds: Bounds = (None, None),
) -> Sharpened:
    """`rank_ratings`' score, taken of ratings less their luck.

    There is one row for each rating, whose system and segment are places in the predictors.
    `documents` has an entry for each segment of the test set.
    """
    judged = np.unique(segment)
    if len(judged) < FEWEST_SEGMENTS:
        raise CannotSharpenError(TOO_FEW)
    cells = Cells(system, segment, annotator, None if documents is None else documents[segment])
    _check_sample(variates, cells, judged, documents)
    units = np.arange(len(variates.size))
    if documents is not None and cells.resampled == "documents":
        units = encode(documents)
    luck = variates.luck(system, segment, value, cells.weight, cells.unit)
    plain, fit = (
        additive.fit(
            cells.system, cells.segment, cells.annotator, column, cells.weight, units[segment]
        )
        for column in (value, value - luck.rows)
    )
    # Like the plain interval, this one speaks of other such texts, so the test set has luck too.
    influence = np.array([totals(units, luck.cells[one]) / len(units) for one in cells.names])
    influence[:, : fit.influence.shape[1]] += fit.influence
    margins = skewed_margins(influence, fit.units, ROUNDING * (np.abs(value).max() or 1))
    if np.isnan(margins).any():
        raise CannotSharpenError(NO_INTERVALS)
    score = np.clip(fit.score, *bounds)
    limits = np.clip(score[:, None] + margins, *bounds)
    scores = estimates(score, limits, cells.n, fit.units, cells.resampled, "")
    before, after = plain.influence @ plain.influence.T, influence @ influence.T
    gap_before, gap_after = gap_variance(before), gap_variance(after)
    return Sharpened(
        dict(zip(cells.names, scores, strict=True)),
        float(before.trace() / after.trace()),
        float(gap_before.sum() / gap_after.sum()) if gap_before.any() and gap_after.any() else None,
        _gaps(cells, score, fit.units, gap_after),
    )


def _gaps(
    cells: Cells, score: Floats, units: Floats, variance: Floats
) -> dict[tuple[int, int], Estimate]:
    fewer = np.minimum.outer(units, units)
    reach = critical_value(fewer) * np.sqrt(variance * fewer / (fewer - 1))
    gap, n = np.subtract.outer(score, score), np.minimum.outer(cells.n, cells.n)
    limits = np.column_stack([(gap - reach).ravel(), (gap + reach).ravel()])
    found = estimates(gap.ravel(), limits, n.ravel(), fewer.ravel(), cells.resampled, "")
    pairs = zip(product(cells.names, cells.names), found, strict=True)
    return {(one, other): estimate for (one, other), estimate in pairs if one != other}


def _check_sample(
    variates: ControlVariates, cells: Cells, judged: Codes, documents: Codes | None
) -> None:
    if len(cells.names) > 1 and cells.cell.max() == cells.segment.max():
        raise CannotSharpenError(UNPAIRED)
    drawn = np.arange(len(variates.size))
    if documents is not None:
        touched = np.isin(documents, documents[judged])
        if not touched.all() and len(judged) >= WHOLE * touched.sum():
            if cells.resampled != "documents":
                raise CannotSharpenError(FEW_DOCUMENTS)
            drawn = encode(documents)
    traits = [np.arange(len(drawn)) * 1.0, *variates.of_segments.T]
    means = (totals(drawn, trait) / np.bincount(drawn) for trait in traits)
    ranks = np.array([mid_ranks(encode(one)) for one in means])
    sample, whole = np.unique(drawn[judged]), ranks.shape[1]
    error = np.sqrt(ranks.var(axis=1) * (1 / len(sample) - 1 / whole))
    shift = np.abs(ranks[:, sample].mean(axis=1) - ranks.mean(axis=1))
    if (shift > UNTYPICAL * error + ROUNDING).any():
        raise CannotSharpenError(NOT_RANDOM)
