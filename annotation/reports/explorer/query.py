from typing import Literal

from pydantic import Field

from annotation.reports.settings import Filters, Settings

Sort = Literal["order", "worst", "best", "annotators", "metric", "ties"]


class Exploration(Filters):
    weights: str | None = Field(None, description="Error weights, as for the report.")
    criterion: str | None = Field(None, description="Only segments judged on it, and sort by it.")
    system: tuple[str, ...] = Field((), description="Search, filter and sort by these systems.")
    segment: tuple[int, ...] = Field((), description="Only these segments, by number from 1.")
    category: str | None = Field(None, description="Only errors of this category or below it.")
    severity: str | None = Field(None, description="Only errors of this severity.")
    search: str | None = Field(
        None, max_length=200, description="Text in the source, a reference or an output."
    )
    metric: str | None = Field(None, description="The metric to sort by.")
    sort: Sort = Field(
        "order",
        description="`annotators` puts first where they differ most, and `metric` where it differs"
        " most from them. `worst` and `best` follow people, or `metric` if no criterion is given."
        " `ties` puts first where people tied most pairs of outputs.",
    )
    page: int = Field(1, ge=1, description="From 1.")

    @property
    def index_settings(self) -> Settings:
        """One index serves all filters."""
        return Settings.checked({"weights": self.weights})
