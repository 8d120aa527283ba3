"""Weighted least squares for rating = system + segment + annotator."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from metrics.ranking.significance import largest_group
from metrics.resampling import ROUNDING, Codes, Floats, effective_number, totals


class Circumstances:
    """Takes out of a column all that the segment and the annotator explain, in sparse algebra."""

    def __init__(self, segment: Codes, annotator: Codes, weight: Floats) -> None:
        self.segment, self.annotator, self.weight = segment, annotator, weight
        self.segment_weight = totals(segment, weight)
        work = coo_array((weight, (annotator, segment))).tocsr()
        overlap = work @ diags_array(1 / self.segment_weight) @ work.T
        # Harshness is known only relative to those who share segments: fix one of each team at 0.
        team = connected_components(overlap)[1]
        self.free = np.delete(np.arange(len(team)), np.unique(team, return_index=True)[1])
        equations = (diags_array(totals(annotator, weight)) - overlap).tocsc()
        self.solve = splu(equations[self.free][:, self.free], permc_spec="MMD_AT_PLUS_A").solve

    def remove(self, column: Floats) -> Floats:
        column = self._within_segment(column)
        sums = totals(self.annotator, self.weight * column)
        harshness = np.zeros(len(sums))
        harshness[self.free] = self.solve(sums[self.free])
        return column - self._within_segment(harshness[self.annotator])

    def _within_segment(self, column: Floats) -> Floats:
        means = totals(self.segment, self.weight * column) / self.segment_weight
        return column - means[self.segment]


@dataclass(frozen=True)
class Fit:
    score: Floats  # NaN where a system cannot be told from its segments or annotators
    influence: Floats  # systems x units: how far each unit moves each score
    units: Floats  # the effective number of units behind each score


def fit(
    system: Codes, segment: Codes, annotator: Codes, value: Floats, weight: Floats, unit: Codes
) -> Fit:
    """Predict each system's mean rating, had it stood in every rated cell.

    `segment` and `annotator` play the same part; the one with more levels is best given first.
    """
    systems = system.max() + 1
    circumstances = Circumstances(segment, annotator, weight)
    cells = totals(system, weight)
    columns = (circumstances.remove((system == each) * 1.0) for each in range(systems))
    spectrum, axes = np.linalg.eigh([totals(system, weight * column) for column in columns])
    known = spectrum > ROUNDING * cells.max()
    inverse = axes[:, known] / spectrum[known] @ axes[:, known].T
    # A gap can be estimated if no direction that the data leaves open changes it.
    open_ended = axes[:, ~known]
    alike = np.array([np.abs(open_ended - row).max(axis=1) < 1e-6 for row in open_ended])
    linked = largest_group(alike.argmax(axis=1))
    score, units = np.full(systems, np.nan), np.zeros(systems)
    influence = np.zeros((systems, unit.max() + 1))
    if not linked.any():
        return Fit(score, influence, units)

    effect = inverse @ totals(system, weight * circumstances.remove(value))
    adjusted = value - effect[system]
    residual = circumstances.remove(adjusted)
    # Fitting each annotator's harshness makes residuals smaller than the errors they stand for.
    spare = len(value) - (segment.max() + 1) - known.sum()
    left = spare - len(circumstances.free)
    residual *= np.sqrt(spare / left) if left > 0 else 1

    share = weight * linked[system] / cells[linked].sum()
    level = share @ adjusted
    average = totals(system, share)
    for each in np.flatnonzero(linked):
        # Each rating's coefficient in the gap between this system and the average one.
        pull = weight * circumstances.remove((inverse[each] - inverse @ average)[system])
        score[each] = level + effect[each]
        influence[each] = totals(unit, share * (adjusted - level) + pull * residual)
        basis = pull if linked.sum() > 1 else share
        units[each] = effective_number(totals(unit, basis**2 / weight))
    # Gaps have no more evidence behind them than the model leaves ratings to check them with.
    return Fit(score, influence, np.minimum(units, left + 1) if linked.sum() > 1 else units)
