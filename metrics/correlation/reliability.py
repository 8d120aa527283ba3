"""How much of the variance of mean ratings is true, if rating = item + harshness + noise."""

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

from metrics.codes import combined, first_rows, sizes_of
from metrics.resampling import ROUNDING, Codes, Floats, totals


def reliability(item: Codes, annotator: Codes, value: Floats, within: Codes) -> float:
    """An intraclass correlation of the items' means, among items with the same code `within`.

    Harshness counts as far as those items had different annotators. Items that several people
    rated give the variances, by Henderson's third method. It is 0 if no true variance shows.
    """
    annotator, shared = combined(within, annotator), sizes_of(item) > 1
    own_item, own_annotator, own_within = (combined(x[shared]) for x in (item, annotator, within))
    if not (freedom := _freedom(own_item, own_within)):
        return 0
    variances = _noise_and_harshness(own_item, own_annotator, value[shared])
    means = totals(own_item, value[shared]) / np.bincount(own_item)
    spread = np.sum(centred_within(own_within[first_rows(own_item)], means) ** 2) / freedom
    true = spread - variances @ _exposure(own_item, own_annotator, own_within)
    if true <= ROUNDING * value.var():
        return 0
    return float(true / (true + variances @ _exposure(combined(item), annotator, combined(within))))


def without_harshness(item: Codes, annotator: Codes, value: Floats) -> Floats:
    """Each annotator is set against those with whom they share items."""
    if not (shared := sizes_of(item) > 1).any():
        return value
    people = combined(annotator[shared])
    harshness, team = _harshness(combined(item[shared]), people, value[shared])
    value = value.copy()
    value[shared] -= centred_within(team[people], harshness[people])
    return value


def centred_within(group: Codes, value: Floats) -> Floats:
    return value - totals(group, value)[group] / sizes_of(group)


def _noise_and_harshness(item: Codes, annotator: Codes, value: Floats) -> Floats:
    spare = len(item) - (item.max() + 1)
    both = np.sum(centred_within(item, value) ** 2) / spare
    harshness, team = _harshness(item, annotator, value)
    left = spare - (len(team) - (team.max() + 1))
    residual = centred_within(item, value - harshness[annotator])
    noise = residual @ residual / left if left else both
    return np.array([noise, both - noise])


def _harshness(item: Codes, annotator: Codes, value: Floats) -> tuple[Floats, Codes]:
    """Each annotator's least-squares offset, and the team within which offsets compare."""
    work = coo_array((np.ones(len(item)), (annotator, item))).tocsr()
    overlap = work @ diags_array(1 / np.bincount(item)) @ work.T
    equations = diags_array(np.bincount(annotator) * 1.0) - overlap
    sums = totals(annotator, centred_within(item, value))
    # Factorising takes many seconds where thousands of annotators meet at random.
    scaling = diags_array(1 / equations.diagonal())
    offsets, _ = cg(equations, sums, M=scaling, rtol=1e-12, atol=1e-12 * np.linalg.norm(value))
    return offsets, connected_components(overlap)[1]


def _exposure(item: Codes, annotator: Codes, within: Codes) -> Floats:
    """How much of the variance of noise, and of harshness, reaches the variance of the means."""
    weight, rivals = 1 / sizes_of(item), np.bincount(within[first_rows(item)])[within]
    cancelled = np.array([weight, totals(annotator, weight)[annotator]]) @ (weight / rivals)
    return (weight @ weight - cancelled) / _freedom(item, within)


def _freedom(item: Codes, within: Codes) -> int:
    return int(item.max(initial=-1) - within.max(initial=-1))
