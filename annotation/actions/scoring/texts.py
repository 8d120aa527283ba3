"""A dataset's texts, lined up as metrics take them."""

from functools import cached_property

from annotation.models import Dataset, Output, System
from annotation.models.texts import texts_of
from metrics.scores import Need

# On fewer segments, an ordinary system may equal a reference by being right.
FEWEST_TO_BE_A_COPY = 20


class LinedUp:
    """The segments that have an output and all that is needed. Texts are read only when used."""

    def __init__(self, dataset: Dataset, needs: frozenset[Need]) -> None:
        self._dataset, self._with_sources = dataset, Need.SOURCES in needs
        references = dataset.systems.filter(is_reference=True)
        self.reference_systems = list(references) if Need.REFERENCES in needs else []
        # A reference that was judged like a system is never scored against itself.
        names = [reference.name for reference in self.reference_systems]
        self.contestants = list(dataset.contestants.exclude(name__in=names))

    @cached_property
    def numbers(self) -> list[int]:
        present = Output.objects.filter(text__isnull=False)
        segments = self._dataset.segments.all()
        for systems in [self.contestants, *([one] for one in self.reference_systems)]:
            segments = segments.filter(pk__in=present.filter(system__in=systems).values("segment"))
        if self._with_sources:
            segments = segments.filter(source__isnull=False, media_type="")
        return list(segments.order_by("number").values_list("number", flat=True))

    @cached_property
    def notes(self) -> list[str]:
        """A score on part of a test set must not pass for one on all of it."""
        if len(self.numbers) >= self._dataset.segments.filter(tutorial=False).count():
            return []
        return [
            "Segments that lack a text that this metric needs are left out. "
            f"Segments scored: {len(self.numbers):,}."
        ]

    @cached_property
    def references(self) -> list[list[str]]:
        return [self._column(texts) for texts in texts_of(self.reference_systems)]

    @cached_property
    def sources(self) -> list[str] | None:
        if not self._with_sources:
            return None
        return self._column(dict(self._dataset.segments.values_list("number", "source")))  # type: ignore[arg-type]

    def outputs(self, systems: list[System]) -> dict[str, list[str]]:
        """Corpus scores compare only on the same segments, so a system that lacks some is out."""
        if not (wanted := set(self.numbers)):
            return {}
        columns = zip(systems, texts_of(systems), strict=True)
        whole = {one.name: self._column(texts) for one, texts in columns if texts.keys() >= wanted}
        return {name: column for name, column in whole.items() if not self._is_reference(column)}

    def _is_reference(self, column: list[str]) -> bool:
        """Whether this is a reference under another name."""
        return len(column) >= FEWEST_TO_BE_A_COPY and any(
            all(one.split() == other.split() for one, other in zip(column, reference, strict=True))
            for reference in self.references
        )

    def _column(self, texts: dict[int, str]) -> list[str]:
        return [texts[number] for number in self.numbers]
