"""Time the full report, new and unchanged, through the command line, the API and the page.

python -m benchmarks.report [--sizes 20000 200000] [--protocols adequacy-fluency mqm pairwise]
"""

import argparse
import os
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import requests

from tests.running import Site

SYSTEMS, METRICS, ANNOTATORS, JUDGEMENTS_PER_ITEM = 10, 5, 20, 2
ERRORS = ["Accuracy/Mistranslation", "Accuracy/Omission", "Fluency/Grammar", "Style/Awkward"]
HEADINGS = ["Command", "API", "Page", "Unchanged: API", "Unchanged: page", "Explorer, sorted"]


def fill(environment: dict[str, str], protocol: str, judgements: int) -> None:
    """Make a campaign of simulated judgements, one output or one pair to a screen."""
    os.environ.update(environment)
    from evalsite.cli import site

    site.prepare()
    from django.db import transaction

    from annotation.actions import bulk
    from annotation.actions.setup import campaigns
    from annotation.formats.texts import Texts
    from annotation.models import Assignment, Judgement, MetricScore, Output, Task
    from annotation.protocols.design import Design

    chance = np.random.default_rng(judgements)
    lines = judgements // SYSTEMS // JUDGEMENTS_PER_ITEM
    quality = chance.normal(size=(SYSTEMS, lines)) + np.linspace(-1, 1, SYSTEMS)[:, None]
    filler = "and twenty words more, as many as a sentence of news has, " * 2
    texts = Texts(
        {
            f"s{system}": [f"output {system} of line {line} {filler}" for line in range(lines)]
            for system in range(SYSTEMS)
        },
        sources=[f"source of line {line} {filler}" for line in range(lines)],
        documents=[f"document {line // 10}" for line in range(lines)],
    )
    with transaction.atomic():
        draft = campaigns.create_draft("bench", texts, ("en", "de"))
        campaign = campaigns.start(draft, Design.chosen(protocol, annotators=ANNOTATORS))
        people = [one.pk for one in campaign.annotators]
        rows = Output.objects.order_by("system", "segment").values_list("pk", flat=True)
        output = np.reshape(rows, (SYSTEMS, lines)).tolist()
        screens = [
            (line, [system, (system + 1 + line % 9) % SYSTEMS][: 1 + (protocol == "pairwise")])
            for line in range(lines)
            for system in range(SYSTEMS)
        ]
        width = len(screens[0][1])
        slots = (([[output[one][line]] for one in systems],) for line, systems in screens)
        shared = {"campaign": campaign, "columns": width, "block": 0, "wanted": 0, "vacancies": 0}
        tasks = bulk.insert(Task, ["slots"], slots, **shared)
        shown = (
            (task, people[(line + turn * (1 + line % 7)) % ANNOTATORS], [*range(width)][::way])
            for task, (line, _) in zip(tasks, screens, strict=True)
            for turn, way in enumerate((1, -1))
        )
        assignments = bulk.insert(
            Assignment, ["task", "annotator", "screen_order"], shown, answered=True
        )
        answers = (
            _answers(protocol, (quality[systems, line] + chance.normal(size=width)).tolist())
            for line, systems in screens
            for _ in range(JUDGEMENTS_PER_ITEM)
        )
        bulk.insert(
            Judgement,
            ["assignment", "key", "answers"],
            ((pk, uuid.UUID(int=pk), one) for pk, one in zip(assignments, answers, strict=True)),
            **{"campaign": campaign, "revision": 1, "status": "scored", "active_seconds": 20},
        )
        for metric in range(METRICS):
            scores = quality + chance.normal(0, 1 + metric / 2, quality.shape)
            for system, each in zip(campaign.dataset.contestants, scores, strict=True):
                values = {"corpus": each.mean(), "segments": each.tolist(), "imported": True}
                MetricScore.objects.create(system=system, metric=f"m{metric}", **values)


def _answers(protocol: str, seen: list[float]) -> dict[str, Any]:
    if protocol == "pairwise":
        gap = seen[0] - seen[1]
        return {"preference": [1 + (gap < -0.3), 1 + (gap > 0.3)]}
    if protocol == "mqm":
        spans = [
            {"side": "output", "start": at, "end": 6, "text": "output"[at:]}
            | {"category": ERRORS[at % 4], "severity": "major" if at % 2 else "minor"}
            for at in range(min(max(round(1.5 - seen[0]), 0), 5))
        ]
        return {"mqm": [spans]}
    adequacy, fluency = (min(max(round(3 + seen[0] * scale), 1), 5) for scale in (1, 0.7))
    return {"adequacy": [adequacy], "fluency": [fluency]}


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(site: Site, every_interface: bool) -> list[float | None]:
    """A new seed makes a new report."""
    command = timed(lambda: site.run("report", "bench", "--seed", "1"))
    with site.serving() as server, requests.Session() as session:
        session.trust_env = False
        session.get(server.link)

        def get(path: str) -> None:
            response = session.get(site.url + path)
            while response.status_code == 202:
                time.sleep(1)
                later = response.headers.get("Location")
                response = session.get(later or site.url + response.headers["Refresh"][7:])
            if response.status_code != 200 or response.history:
                raise RuntimeError(f"{path}: {response.status_code}")

        def again(path: str) -> float:
            return statistics.median(timed(lambda: get(path)) for _ in range(7))

        api, page = "/api/v1/campaigns/bench/report/?seed=", "/campaigns/bench/report/?seed="
        unchanged = [again(api + "1"), again(page + "1")]
        new = [
            timed(lambda path=path: get(path)) if every_interface else None
            for path in (api + "2", page + "3")
        ]
        return [command, *new, *unchanged, again("/campaigns/bench/explore/?sort=metric")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--protocols", nargs="+", default=["adequacy-fluency", "mqm", "pairwise"])
    parser.add_argument("--all", action="store_true", help="every interface at every size")
    options = parser.parse_args()
    print(f"Seconds, with {SYSTEMS} systems, {METRICS} metrics and {ANNOTATORS} annotators\n")
    print("| Judgements | Protocol |", " | ".join(HEADINGS), "|\n" + "|---" * 8 + "|")
    for size in options.sizes:
        for protocol in options.protocols:
            with tempfile.TemporaryDirectory() as folder:
                site = Site(Path(folder))
                with ProcessPoolExecutor(1) as fresh:
                    fresh.submit(fill, site.environment, protocol, size).result()
                times = run(site, options.all or size == options.sizes[0])
            cells = ("" if one is None else f"{one:.2f}" for one in times)
            print(f"| {size:,} | {protocol} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
