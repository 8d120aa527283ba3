"""How gaps vary where no pilot says. These are rough: docs/savings.md has their origin."""

import math

from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.protocols.spans import Spans
from metrics.planning.power import Variation, sd_of_preferences

WORDS = 25  # in an output
TIES = 0.3
FROM_DOCUMENTS, FROM_ANNOTATORS = 0.1, 0.7
SHARE_OF_RANGE = {"ordinal": 0.28, "interval": 0.22}  # a few points, or a slider
PENALTY_OF_A_WORD = 0.9  # the variance of a sum of errors grows with the length
HTER = 20


def usual_variation(question: RatingQuestion | Preference, words: float = WORDS) -> Variation:
    if isinstance(question, Preference):
        sd = sd_of_preferences(TIES)
    elif isinstance(question, Spans):
        sd = PENALTY_OF_A_WORD * math.sqrt(max(words, 1))
    else:
        low, high = question.bounds
        sd = HTER if low is None or high is None else SHARE_OF_RANGE[question.level] * (high - low)
    return Variation(sd, FROM_DOCUMENTS, FROM_ANNOTATORS)
