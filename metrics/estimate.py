"""A statistic with its uncertainty, or the reason why it has none."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Estimate:
    """`interval` is the 95% interval. `reason` says why it, or `value`, is None."""

    value: float | None
    interval: tuple[float, float] | None
    n: int
    reason: str | None = None

    @classmethod
    def undefined(cls, n: int, reason: str) -> Estimate:
        return cls(None, None, n, reason)


def plain(estimates: dict[str, Estimate]) -> dict[str, Any]:
    """As data for JSON."""
    return {name: dict(vars(estimate)) for name, estimate in estimates.items()}
