"""A dataset's texts side by side, for checking that the files line up."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.models import Dataset, Output, Segment


@dataclass(frozen=True)
class AlignedRow:
    number: int
    id: str
    document: str
    source: str | None
    references: dict[str, str | None]
    outputs: dict[str, str | None]

    @property
    def labelled_texts(self) -> list[tuple[str, str | None]]:
        several = len(self.references) > 1
        references = [
            (f"Reference {name}" if several else "Reference", text)
            for name, text in self.references.items()
        ]
        return [("Source", self.source), *references, *self.outputs.items()]


def sample_rows(dataset: Dataset) -> list[AlignedRow]:
    """The first, middle and last lines. Files that slip out of step usually start well."""
    count = dataset.segments.filter(tutorial=False).count()
    sample = dataset.segments.filter(number__in=[1, (count + 1) // 2, count]).order_by("number")
    return aligned_rows(dataset, list(sample))


def aligned_rows(dataset: Dataset, segments: Sequence[Segment]) -> list[AlignedRow]:
    systems = list(dataset.systems.filter(purpose=""))
    outputs = Output.objects.filter(segment__in=[segment.pk for segment in segments])
    texts = {(output.segment_id, output.system_id): output.text for output in outputs}

    def column(segment: Segment, references: bool) -> dict[str, str | None]:
        wanted = (system for system in systems if system.is_reference == references)
        return {system.name: texts.get((segment.pk, system.pk)) for system in wanted}

    return [
        AlignedRow(
            segment.number,
            segment.key,
            segment.document,
            segment.source,
            column(segment, references=True),
            column(segment, references=False),
        )
        for segment in segments
    ]
