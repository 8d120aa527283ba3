"""Which segments an exploration shows, and in what order."""

import re

import numpy as np

from annotation.errors import InputError
from annotation.models import Dataset, Output
from annotation.reports.explorer.index import Index, Opinions
from annotation.reports.explorer.query import Exploration
from annotation.reports.rows import NONE, Codes, Floats, Mask, codes
from annotation.reports.segments import Segments, check_known, chosen_annotators
from metrics.codes import combined, mid_ranks, sizes_of
from metrics.resampling import DECIMALS, totals


class Selection:
    def __init__(self, dataset: Dataset, index: Index, query: Exploration) -> None:
        check_known("system", query.system, index.systems)
        check_known("criterion", [query.criterion] if query.criterion else [], index.criteria)
        check_known("metric", [query.metric] if query.metric else [], index.metrics)
        self.index, self.query = index, query
        self.annotators = chosen_annotators(index.annotators, query)
        self._systems = np.isin(index.systems, query.system or index.systems)
        self.criterion = query.criterion or self._usual_criterion()
        self.metric = query.metric or next(iter(index.metrics), None)

        self._kept = Segments(dataset, query).kept
        if query.segment:
            self._kept &= self._among(codes(n for n in query.segment if 0 < n < len(self._kept)))
        if query.search:
            self._kept &= self._among(_containing(dataset, query.search, query.system))
        if query.category or query.severity:
            self._kept &= self._among(self._with_errors())
        elif query.criterion or query.annotator:
            judged = [query.criterion] if query.criterion else index.criteria
            self._kept &= self._among(*(self._opinions(name).segment for name in judged))

    def numbers(self) -> list[int]:
        """Segments that have nothing to be sorted by come last."""
        numbers = np.flatnonzero(self._kept)
        if self.query.sort == "order":
            return numbers.tolist()
        segment, weight = self._weights()
        greatest = np.full(len(self._kept), -np.inf)
        np.fmax.at(greatest, segment, weight)
        total = np.bincount(segment, np.nan_to_num(weight), len(self._kept))
        return numbers[np.lexsort((-total[numbers], -greatest[numbers]))].tolist()

    def _weights(self) -> tuple[Codes, Floats]:
        """For each output or pair: its segment, and how early that should come."""
        query = self.query
        sign = 1 if query.sort == "best" else -1
        by_metric = query.sort in ("best", "worst") and query.metric and not query.criterion
        if by_metric or (query.sort in ("best", "worst") and not self.criterion):
            scores = self._scores()[self._systems]
            return np.indices(scores.shape)[1].ravel(), sign * scores.ravel()
        if not self.criterion:
            raise InputError("This campaign has no judgements to sort by.")
        opinions = self._opinions(self.criterion)
        if query.sort == "annotators":
            return _spread_between_annotators(opinions[opinions.repeat == 0])
        about = self.index.criteria[self.criterion]
        if query.sort == "ties" and about["kind"] == "preference":
            return _means_by(opinions.segment, opinions.value == 0.5)
        width = len(self._kept)
        cells, human = _means_by(opinions.system * width + opinions.segment, opinions.value)
        human = human if about["higher_is_better"] else -human
        system, segment = np.divmod(cells, width)
        if query.sort == "ties":
            return _shares_tied(segment, human)
        if query.sort != "metric":
            return segment, sign * human
        if about["per"] == "document":
            raise InputError(
                f"{about['label']} is judged for whole documents, and metrics are not."
            )
        scores = self._scores()
        if about["kind"] == "preference":  # which says nothing of how hard a segment is
            known = np.maximum(np.count_nonzero(~np.isnan(scores), axis=0), 1)
            scores = scores - np.nansum(scores, axis=0) / known
        score = scores[system, segment]
        both = ~np.isnan(score)
        return segment[both], np.abs(
            mid_ranks(combined(human[both])) - mid_ranks(combined(score[both]))
        )

    def _scores(self) -> Floats:
        if self.metric is None:
            raise InputError("No metric has been computed to sort by.")
        scores = self.index.scores(self.metric)
        return scores if self.index.metrics[self.metric] else -scores

    def _usual_criterion(self) -> str | None:
        criteria = self.index.criteria
        return min(criteria, key=lambda name: criteria[name]["per"] != "segment", default=None)

    def _opinions(self, criterion: str) -> Opinions:
        opinions = self.index.opinions(criterion)
        return opinions[self._counts(opinions)]

    def _counts(self, opinions: Opinions) -> Mask:
        counts = self._systems[opinions.system] & self.annotators[opinions.annotator]
        if len(self.query.system) > 1:  # head to head
            counts &= (opinions.rival == NONE) | self._systems[opinions.rival]
        return counts

    def _with_errors(self) -> Codes:
        wanted = [at for at, one in enumerate(self.index.error_types) if self.is_wanted(*one)]
        found = [codes(())]
        for name, about in self.index.criteria.items():
            if about["kind"] == "spans":
                row, error_type = self.index.errors(name)
                opinions = self.index.opinions(name)[row[np.isin(error_type, wanted)]]
                found.append(opinions.segment[self._counts(opinions)])
        return np.concatenate(found)

    def is_wanted(self, category: str, severity: str) -> bool:
        parent = f"{self.query.category}/" if self.query.category else ""
        return f"{category}/".casefold().startswith(parent.casefold()) and (
            severity.casefold() == (self.query.severity or severity).casefold()
        )

    def _among(self, *numbers: Codes) -> Mask:
        among = np.zeros_like(self._kept)
        for some in numbers:
            among[some[some < len(among)]] = True
        return among


def any_case(text: str) -> str:
    """A pattern for Python and both databases, which differ in the letters whose case they know."""
    cases = (sorted({one, one.lower(), one.upper(), one.title()}) for one in text)
    letters = ("".join(case for case in each if len(case) == 1) for each in cases)
    return "".join(f"[{each}]" if len(each) > 1 else re.escape(each) for each in letters)


def _containing(dataset: Dataset, text: str, systems: tuple[str, ...]) -> Codes:
    pattern, searched = any_case(text), dataset.systems.filter(purpose="")
    if systems:
        searched = searched.filter(name__in=systems) | searched.filter(is_reference=True)
    outputs = Output.objects.filter(system__in=searched, text__regex=pattern)
    sources = dataset.segments.filter(source__regex=pattern).values_list("number", flat=True)
    return codes([*sources, *outputs.values_list("segment__number", flat=True)])


def _spread_between_annotators(opinions: Opinions) -> tuple[Codes, Floats]:
    _, first, unit, count = np.unique(opinions.unit, True, True, True)
    centred = opinions.value - (np.bincount(unit, opinions.value) / count)[unit]
    several = count > 1
    variance = np.bincount(unit, centred**2)[several] / (count[several] - 1)
    return opinions.segment[first[several]], variance


def _means_by(label: Codes, values: Floats | Mask) -> tuple[Codes, Floats]:
    labels, code = np.unique(label, return_inverse=True)
    return labels, totals(code, values) / np.bincount(code)


def _shares_tied(segment: Codes, human: Floats) -> tuple[Codes, Floats]:
    """Of the pairs of each segment's rated outputs."""
    others, equals = sizes_of(segment) - 1, sizes_of(combined(segment, human.round(DECIMALS))) - 1
    return _means_by(segment[others > 0], equals[others > 0] / others[others > 0])
