"""How well an automatic metric follows people. Higher must mean better on both sides."""

from metrics.correlation.ceiling import preference_ceilings, rating_ceilings, system_ceilings
from metrics.correlation.ranking import MetricRanking, SegmentContest, rank_by_systems
from metrics.correlation.segments import (
    JudgedPairs,
    RatedOutputs,
    preference_soft_accuracy,
    segment_correlations,
)
from metrics.correlation.systems import family_bias, system_correlations, williams

__all__ = [
    "JudgedPairs",
    "MetricRanking",
    "RatedOutputs",
    "SegmentContest",
    "family_bias",
    "preference_ceilings",
    "preference_soft_accuracy",
    "rank_by_systems",
    "rating_ceilings",
    "segment_correlations",
    "system_ceilings",
    "system_correlations",
    "williams",
]
