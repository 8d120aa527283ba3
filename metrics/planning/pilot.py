"""What a pilot's judgements say about the variation that a larger study will meet."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from metrics.codes import combined, first_rows
from metrics.planning.power import Pilot, Variation, sd_of_preferences
from metrics.ranking import additive, bradley_terry
from metrics.ranking.contests import Contests
from metrics.ranking.significance import Mask
from metrics.resampling import (
    FEWEST_DOCUMENTS,
    FEWEST_UNITS,
    ROUNDING,
    Codes,
    Column,
    Floats,
    effective_number,
    encode,
    numbers,
    totals,
)

FEWEST_REPEATS = 30  # pairs of judgements, below which their correlation is mostly noise
UNKNOWN = Variation(0)


def from_ratings(
    system: Column,
    segment: Column,
    annotator: Column,
    value: Column,
    document: Column | None = None,
    *,
    usual: Variation = UNKNOWN,
    like: Collection[Any] = (),
) -> Pilot | None:
    """One row for each rating. None if too few segments show how the gaps vary.

    `usual` gives the shares of the variance that the pilot is too small to show. Some systems vary
    more than others, so `like` can name those that matter; otherwise all do.
    """
    if not len(value):
        return None
    if like:
        columns, among = (system, segment, annotator, value, document), np.isin(system, list(like))
        if not (found := _on_rows(from_ratings, columns, among, usual)):
            return None
        (part, whole), rows = found, (np.asarray(one)[among] for one in (system, segment, value))
        skew, kurtosis = _shape(*rows)
        return _varied(part, scores=whole.scores, skew=skew, kurtosis=kurtosis)
    systems, segments, annotators = encode(system), encode(segment), encode(annotator)
    values, ones = numbers(value), np.ones(len(value))
    # In our blocks one person rates all systems, so their view of the segment leaves the gaps.
    sittings = combined(segments, annotators)
    groups = sittings if sittings.max() < len(values) / 2 else segments
    score = additive.fit(systems, groups, annotators, values, ones, segments).score
    kept = ~np.isnan(score[systems]) & (np.bincount(groups)[groups] > 1)
    if len(np.unique(segments[kept])) < FEWEST_UNITS:
        return None
    adjusted = (values - score[systems])[kept]
    systems, segments, groups = (encode(one[kept]) for one in (systems, segments, groups))
    circumstances = additive.Circumstances(groups, encode(annotators[kept]), ones[kept])
    residual = circumstances.remove(adjusted)
    freedom = len(residual) - (groups.max() + 1) - len(circumstances.free) - systems.max()
    if not systems.max() or freedom < 1 or np.abs(residual).max() <= ROUNDING * np.ptp(values):
        return None

    sd = float(np.sqrt(2 * (residual @ residual) / freedom))
    residual /= residual.std()
    documents = None if document is None else encode(document)[kept]
    variation = _with_shares(
        replace(usual, sd=sd, scores=_shrunk(score, sd**2 / 2 / (segments.max() + 1))),
        _within_documents(systems, segments, documents, residual),
        _within(combined(systems, segments), residual),
    )
    return Pilot(variation, int(segments.max() + 1), _relative_error(segments, residual**2))


def from_comparisons(
    first: Column,
    second: Column,
    outcome: Column,
    segment: Column,
    document: Column | None = None,
    *,
    usual: Variation = UNKNOWN,
    like: Collection[Any] = (),
) -> Pilot | None:
    """As `from_ratings`, but with one row for each comparison: see `rank_comparisons`."""
    if like:
        among = np.isin(first, list(like)) & np.isin(second, list(like))
        columns = first, second, outcome, segment, document
        if not (found := _on_rows(from_comparisons, columns, among, usual)):
            return None
        part, whole = found
        return _varied(part, scores=whole.scores, field=(whole.sd / part.variation.sd) ** 2)
    signs, segments = np.sign(numbers(outcome)), encode(segment)
    if len(np.unique(segments)) < FEWEST_UNITS or not signs.any():
        return None
    one, other = encode(np.r_[first, second]).reshape(2, -1)
    contests = Contests(one, other, signs, segments, None)
    size = contests.size
    fit = bradley_terry.fit(contests, np.ones(size, bool))
    residual = signs - np.tanh((fit.strength[one] - fit.strength[other]) / 2)
    residual /= np.sqrt(np.mean(signs**2))
    # Each comparison tells on both systems, and each system's rivals share in its good documents.
    from_documents = _within_documents(
        np.r_[one, other],
        np.tile(segments, 2),
        None if document is None else np.tile(encode(document), 2),
        np.r_[residual, -residual] * np.sqrt(2 * (size - 1) / size),
    )
    meeting = combined(np.minimum(one, other), np.maximum(one, other), segments)
    # Near level, a gap of 1 in strength is one of 50 in wins less losses.
    scores = _shrunk(50 * fit.strength, 50**2 * fit.gap_variance.mean() / 2)
    variation = _with_shares(
        replace(usual, sd=sd_of_preferences(float(np.mean(signs == 0))), scores=scores),
        from_documents,
        _within(meeting, residual * np.sign(other - one)),
    )
    return Pilot(variation, int(segments.max() + 1), _relative_error(segments, signs**2))


def _on_rows(
    read: Callable[..., Pilot | None],
    columns: Sequence[Column | None],
    kept: Mask,
    usual: Variation,
) -> tuple[Pilot, Variation] | None:
    """What these rows show, and how the whole field of systems varies."""
    part = read(*(one if one is None else np.asarray(one)[kept] for one in columns), usual=usual)
    return (part, whole.variation) if part and (whole := read(*columns)) else None


def _varied(pilot: Pilot, **changes: Any) -> Pilot:
    return replace(pilot, variation=replace(pilot.variation, **changes))


def _shape(system: Column, segment: Column, value: Column) -> tuple[float, float]:
    """The average pair's skew and kurtosis, from one rating of each output."""
    systems, segments = encode(system), encode(segment)
    rows = first_rows(combined(systems, segments))
    table = np.full((systems.max() + 1, segments.max() + 1), np.nan)
    table[systems[rows], segments[rows]] = numbers(value)[rows]
    shapes = []
    for one, other in combinations(table, 2):
        gaps = (one - other)[~np.isnan(one - other)]
        if len(gaps) >= FEWEST_UNITS and (sd := gaps.std()) > ROUNDING * np.abs(gaps).max():
            z, t = (gaps - gaps.mean()) / sd, gaps.mean() / sd * np.sqrt(len(gaps))
            # Unless it is clear who leads, one large error would set both the lead and the skew.
            lead = np.sign(t) * (1 - 1 / max(t**2, 1))
            shapes.append((lead * np.mean(z**3), np.mean(z**4) - 3))
    skew, kurtosis = np.mean(shapes or [(0, 0)], axis=0)
    return float(skew), float(kurtosis)


def _with_shares(
    usual: Variation, within_documents: float | None, within_items: float | None
) -> Variation:
    shared = usual.from_documents if within_documents is None else within_documents
    noise = usual.from_annotators if within_items is None else 1 - within_items
    shared = min(max(shared, 0), 1)
    return replace(usual, from_documents=shared, from_annotators=min(max(noise, 0), 1 - shared))


def _within(group: Codes, residual: Floats) -> float | None:
    """The mean product of two residuals of one group."""
    sizes = np.bincount(group)
    if (pairs := sizes @ (sizes - 1)) < 2 * FEWEST_REPEATS:
        return None
    return float(((totals(group, residual) ** 2).sum() - residual @ residual) / pairs)


def _within_documents(
    system: Codes, segment: Codes, document: Codes | None, residual: Floats
) -> float | None:
    """The mean product of a system's residuals on two segments of one document."""
    if document is None:
        return None
    cell = combined(system, segment)
    means, rows = totals(cell, residual) / np.bincount(cell), first_rows(cell)
    sizes = np.bincount(document[first_rows(segment)]).astype(float)
    count = effective_number(sizes)
    product = _within(combined(system[rows], document[rows]), means)
    if product is None or count < FEWEST_DOCUMENTS or sizes @ (sizes - 1) < 2 * FEWEST_REPEATS:
        return None
    # Taking out each system's mean makes its residuals oppose each other a little.
    return (product + float(means.var()) / (sizes.sum() - 1)) * count / (count - 1)


def _shrunk(scores: Floats, noise: float) -> tuple[float, ...]:
    """Scores no further apart than the true ones are likely to be."""
    scores = scores[~np.isnan(scores)]
    seen = scores.var(ddof=1)
    kept = np.sqrt(1 - noise / seen) if seen > noise else 0
    return tuple((kept * (scores - scores.mean())).tolist())


def _relative_error(segment: Codes, squares: Floats) -> float:
    return float(np.linalg.norm(totals(segment, squares - squares.mean())) / squares.sum())
