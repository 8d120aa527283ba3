"""Says where in a file a fault is."""

import csv
from dataclasses import dataclass
from typing import Self

from pydantic_core import ValidationError

from annotation.errors import InputError


@dataclass
class Place:
    """Puts the file's name, and the row that it has reached, in front of any complaint.

    A loop keeps it up to date with `for place.number, row in enumerate(rows, 1)`.
    """

    filename: str
    unit: str = "row"
    number: int = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            steps = (str(step + 1 if isinstance(step, int) else step) for step in first["loc"])
            fault = first["msg"].removeprefix("Value error, ").rstrip(".")
            cause = ": ".join(filter(None, [" > ".join(steps), fault])) + "."
        elif isinstance(error, csv.Error):
            self.number += 1  # it is the next row that could not be read
            cause = (
                f"{error}. A cell that starts with a quotation mark must end with one,"
                " and have each one inside it doubled."
            )
        elif isinstance(error, InputError):
            cause = str(error)
        else:
            return
        where = f", {self.unit} {self.number}" if self.number else ""
        raise InputError(f"{self.filename}{where}: {cause}") from error
