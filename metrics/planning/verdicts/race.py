"""Which of a goal's questions are answered, and which deserve the next judgements."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from metrics.planning.verdicts.gaps import Gaps
from metrics.planning.verdicts.sequences import ALPHA, critical_value, ratio
from metrics.ranking.significance import Mask
from metrics.resampling import Codes, Floats

Aim = Literal["rank", "best", "baseline"]

# Nothing rests until about this many blocks are done, which gives a first idea of the noise.
WARM_UP = 4
# The leader is in doubt while its closest rival trails by fewer standard errors than this.
DOUBT = 2.0
# Meanwhile rivals rest if they trail by this many more than the closest one,
SLACK = 0.5
# unless they trail by this many in all, so that little more work will settle them,
NEARLY_BEATEN = 5.0
# or have fallen to this share of the work, so that bad luck cannot last.
LEAST_SHARE = 0.1


@dataclass(frozen=True)
class Goal:
    """A gap within `margin` does not matter. `baseline` is a system's position."""

    aim: Aim = "rank"
    margin: float = 0
    baseline: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.margin < np.inf:
            raise ValueError("The margin must be a number, 0 or more.")
        if (self.aim == "baseline") != (self.baseline is not None):
            raise ValueError("A baseline goes with the aim `baseline`, and with no other.")

    def alpha(self, systems: int) -> float:
        """Each pair's share of the risk of a wrong verdict.

        To name a wrong best system takes an error in one of the true best's own pairs. One share
        is kept spare, since skewed gaps overspend theirs, which shows when pairs are few.
        """
        pairs = systems * (systems - 1) // 2 if self.aim == "rank" else systems - 1
        return ALPHA / (pairs + 1)

    def room(self, gap: Floats) -> Floats:
        """How far an interval may reach from `gap` and still answer the question."""
        if self.aim == "best":
            return gap + self.margin
        return np.maximum(np.abs(gap), self.margin - np.abs(gap))

    def questions(self, leader: Codes, systems: int) -> Mask:
        """The pairs that must be decided, with the leader or the baseline in the row."""
        others = ~np.eye(systems, dtype=bool)
        if self.aim == "rank":
            return np.triu(others)
        row = leader if self.baseline is None else np.asarray(self.baseline)
        return others & (np.arange(systems) == row[..., None])[..., None]


@dataclass(frozen=True)
class Race:
    """The arrays behind a verdict. Like `Gaps`, it can hold many campaigns at once."""

    gaps: Gaps
    goal: Goal

    @cached_property
    def error(self) -> Floats:
        return self.gaps.error(self.gaps.units)

    def reach(self, alpha: Floats | float) -> Floats:
        """From each gap to the ends of its interval."""
        return critical_value(self.gaps.units, alpha) * self.error

    @cached_property
    def decided(self) -> Mask:
        reach = self.reach(self.goal.alpha(self.gaps.systems))
        return (reach < self.goal.room(self.gaps.mean)) | np.eye(self.gaps.systems, dtype=bool)

    @cached_property
    def leader(self) -> Codes:
        """The system that looks best, unless another is already known to be good enough."""
        merit = np.where(self.gaps.weight.any(axis=-1), self.gaps.merit, -np.inf)
        if self.goal.aim == "best":
            proven = self.decided.all(axis=-1)
            merit[proven.any(axis=-1, keepdims=True) & ~proven] = -np.inf
        return merit.argmax(axis=-1)

    @cached_property
    def questions(self) -> Mask:
        return self.goal.questions(self.leader, self.gaps.systems)

    @cached_property
    def open(self) -> Mask:
        return self.questions & ~self.decided

    @property
    def done(self) -> Mask:
        return np.asarray(~self.open.any(axis=(-2, -1)))

    @cached_property
    def clarity(self) -> Floats:
        """How many standard errors each question is from going the other way."""
        return np.maximum(self.goal.room(self.gaps.mean), 0) / self.error

    @cached_property
    def wanted(self) -> Mask:
        """The pairs to work on now."""
        is_early = (self.gaps.blocks < WARM_UP) & ~self.done
        pairs = self._contenders() if self.goal.aim == "best" else self.open
        return np.where(is_early[..., None, None], ~np.tri(self.gaps.systems, dtype=bool), pairs)

    def _contenders(self) -> Mask:
        """Once the leader is clear nobody rests: each rating of it serves all its open pairs."""
        merit, units = self.gaps.merit, self.gaps.units
        lead = merit[..., None] - merit[..., None, :]
        behind = ratio(self.goal.room(lead), self.gaps.merit_error)
        closest = behind.min(axis=(-2, -1), where=self.open, initial=np.inf, keepdims=True)
        most = units.max(axis=(-2, -1), where=self.open, initial=0, keepdims=True)
        trails = (closest + SLACK < behind) & (behind < NEARLY_BEATEN)
        least = LEAST_SHARE * most
        if not self.gaps.by_pairs:  # early on, one large error can sink the best system's mean
            least = np.maximum(least, np.sqrt(WARM_UP * most))
        return self.open & ~(trails & (closest < DOUBT) & (units >= least))


def members(pairs: Mask) -> Mask:
    """The systems that are in any of the pairs."""
    return np.asarray((pairs | pairs.mT).any(axis=-1))
