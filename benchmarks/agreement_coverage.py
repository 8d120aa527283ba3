"""How often the 95% intervals of agreement and correlation cover the truth.

python -m benchmarks.agreement_coverage [RUNS] [ceilings]      reads EVALSITE_REFERENCE_DATA
"""

import os
import re
import sys
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.metrics.agreement_simulations import CAMPAIGNS, coverage, real_mqm
from tests.metrics.ceiling_simulations import CEILINGS, excess

DATA = Path(os.environ.get("EVALSITE_REFERENCE_DATA", "../shared/data"))
RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
EVERY = {"Google's MQM ratings": (real_mqm(DATA), [15, 30, 100, 300])} | CAMPAIGNS
KINDS = {
    "r": "(segment|system)_pearson",
    "Rho, tau": "(segment|system)_(spearman|kendall)",
    "By item": "item",
    "Accuracy": "accuracy",
    "With ties": "acc_eq",
}


def coverage_cells(campaign: Callable, sizes: list[int]) -> list[str]:
    covered, outside = [], []
    for size in sizes:
        shares = {key: 100 * one for key, (one, _) in coverage(campaign, size, RUNS).items()}
        covered.append(span(shares.values(), ".1f"))
        missed = [f"`{key}`" for key, one in shares.items() if not 93 <= one <= 97]
        named = [f"{len(missed)} figures"] if len(missed) > 2 else missed
        outside += [f"{name} at {size}" for name in named]
    return [str(len(shares)), *(", ".join(map(str, parts)) for parts in (sizes, covered, outside))]


def span(values: Collection[float], form: str) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):{form}}" for end in (min, max)))


def row(name: str) -> str:
    return f"| {name} | {' | '.join(coverage_cells(*EVERY[name]))} |"


def ceiling_row(name: str) -> str:
    """First how far each kind of ceiling lies above what the perfect metric reaches."""
    campaign, sizes = CEILINGS[name]
    above = excess(campaign)
    kinds = ([above[key] for key in above if re.search(kind, key)] for kind in KINDS.values())
    cells = [span(kind, "+z.2f") if kind else "" for kind in kinds]
    return f"| {name} | {' | '.join(cells + coverage_cells(campaign, sizes)[1:])} |"


def header(*names: str) -> str:
    columns = ["Campaign", *names, "Sizes", "Covered, %", "Outside 93 to 97"]
    return f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}"


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        if "ceilings" not in sys.argv:
            print(header("Figures"), *pool.map(row, EVERY), sep="\n")
        print(header(*KINDS), *pool.map(ceiling_row, CEILINGS), sep="\n")
