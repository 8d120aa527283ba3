"""What files hold, in terms that belong to no one format.

Readers produce these and writers consume them. `Contents` is also stored as JSON, so that
judgements can be joined to texts that arrive later.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from annotation.errors import InputError
from annotation.formats.texts import Texts
from annotation.protocols.measure import Measure
from annotation.protocols.preference import Preference
from annotation.protocols.protocol import Protocol
from annotation.protocols.scale import Scale
from annotation.protocols.spans import Spans
from annotation.protocols.text import Text

Criterion = Annotated[Measure | Scale | Preference | Spans | Text, Field(discriminator="kind")]
CRITERIA: TypeAdapter[list[Criterion]] = TypeAdapter(list[Criterion])
# Why an output was shown, if not to be scored. A filler only pads a batch to its size.
Purpose = Literal["", "tutorial", "damaged", "repeat", "reference", "filler"]


@dataclass(slots=True)
class Entry:
    """One text on a screen."""

    item: str  # the file's id for the segment
    systems: tuple[str, ...]  # several where the file says that they gave the same text
    document: str = ""
    source: str | None = None
    text: str | None = None
    purpose: Purpose = ""
    # How Appraise's batches and its score exports both name this entry, which joins the two.
    origin: str = ""
    domain: str = ""


@dataclass(slots=True)
class Judged:
    """One annotator's answer to one screen.

    `answers` has, for each criterion, a value or None for each entry. A span is a dict of side,
    start, end, text, category and severity, in half-open code points. Its start and end are None
    if the file does not place it, or places it only by `raw`: see `offsets.py`.
    """

    annotator: str
    entries: list[Entry]
    answers: dict[str, list[Any]]
    row: int = 0  # where it is in its file, for messages
    # The ordered pairs of entries that a preference speaks of. None means every pair.
    pairs: list[tuple[int, int]] | None = None
    flag: str = ""  # why it was skipped; `answers` is then empty
    comment: str = ""
    seconds: float | None = None
    ended_at: float | None = None  # Unix time
    # Of the judgements that share an identity, in any file, the last to end supersedes the rest.
    identity: str = ""
    superseded: bool = False  # the file itself says that it no longer counts


@dataclass(slots=True)
class PlannedScreen:
    """A screen of another tool's campaign. Its entries come segment by segment."""

    block: int  # the screens of a block go to one annotator, in order
    entries: list[Entry]
    columns: int
    wanted: int = 1
    suggestions: list[list[dict[str, Any]]] | None = None  # pre-filled spans for each entry
    note: str = ""  # guidance for this screen, as plain text
    expected: dict[str, Any] | None = None  # a tutorial's right answer, as an `Expected`


@dataclass(slots=True)
class MetricValues:
    metric: str
    system: str
    corpus: float | None = None
    segments: dict[str, float | None] = field(default_factory=dict)  # by item, or line from 1
    higher_is_better: bool = True
    direction_given: bool = False  # by the user, and not guessed from the metric's name


@dataclass
class Contents:
    """Everything that one file, or one group of files that belong together, holds."""

    filename: str
    format: str  # as people know it, for the import's summary
    languages: tuple[str, str] = ("", "")
    texts: Texts | None = None
    criteria: list[Criterion] = field(default_factory=list)
    judgements: list[Judged] = field(default_factory=list)
    scores: list[MetricValues] = field(default_factory=list)
    protocol: Protocol | None = None
    screens: list[PlannedScreen] = field(default_factory=list)
    annotators: list[str] = field(default_factory=list)  # a label, or "", for each link to make
    # What numbered items count from, if the format or the user says. Otherwise it is worked out.
    first_item: Literal[0, 1] | None = None
    likely_from_zero: bool = False  # going by the campaign's other files
    # Of a table: its headings, its sheet's or file's name, and what no column or hint tells.
    headings: list[str] = field(default_factory=list)
    title: str = ""
    unsaid: list[Literal["system", "annotator"]] = field(default_factory=list)
    groups_tie: bool = True  # whether systems that share an entry tie in a ranking
    notes: list[str] = field(default_factory=list)  # what the user should know, in sentences


@dataclass(frozen=True)
class Rating:
    """What the user says about one column of ratings or metric scores."""

    low: float | None = None
    high: float | None = None
    lower_is_better: bool | None = None


@dataclass(frozen=True)
class Hints:
    """What the user tells us about files that do not say it themselves."""

    languages: tuple[str, str] = ("", "")  # also picks one pair's rows from a file with several
    columns: dict[str, str] = field(default_factory=dict)  # heading -> one of COLUMN_ROLES
    ratings: dict[str, Rating] = field(default_factory=dict)  # by heading, criterion or metric
    system: str = ""  # for a table with no system column
    criterion: str = ""  # for a table with a column per annotator or per system
    first_item: Literal[0, 1] | None = None
    name_ends: tuple[str, str] = ("", "")  # the dataset's; see `Texts`
    choose_columns: bool = False  # ask for a table's mapping even if we could guess it
    lines: int = 0  # how many segments the dataset has, which plain files must then match


COLUMN_ROLES = {
    "item": "Segment id",
    "document": "Document id",
    "domain": "Domain",
    "source": "Source text",
    "reference": "Reference text",
    "system": "System name",
    "output": "Output text",
    "annotator": "Annotator",
    "rating": "Rating",
    "annotator-rating": "One annotator’s ratings",
    "system-rating": "One system’s ratings",
    "metric": "Metric score",
    "ignore": "Not used",
}


class MappingNeededError(InputError):
    """A table whose columns we cannot tell. The page offers a mapping with a preview."""

    def __init__(
        self, message: str, filename: str, roles: dict[str, str], rows: list[list[str]]
    ) -> None:
        super().__init__(message)
        self.filename = filename
        self.roles = roles  # our best guess for every heading, in the table's order
        self.rows = rows  # the first few

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.filename, self.roles, self.rows)
