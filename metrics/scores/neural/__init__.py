"""Metrics on pretrained models. They import torch only when they score."""

from metrics.scores.base import Metric
from metrics.scores.neural.bertscore import BertScore
from metrics.scores.neural.moverscore import MoverScore
from metrics.scores.neural.perplexity import Perplexity

METRICS: list[type[Metric]] = [BertScore, MoverScore, Perplexity]
