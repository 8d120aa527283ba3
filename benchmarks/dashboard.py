"""Time an organiser's pages on a very large campaign, over HTTP, with the site's worker running.

python -m benchmarks.dashboard [--judgements 1000000] [--annotators 1000]
"""

import argparse
import os
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import requests

from benchmarks.serving import SYSTEMS, text
from tests.running import Site

JUDGEMENTS_PER_ITEM, DAYS = 5, 14
ONE_COMMENT_IN = 200
PAGE, API = "/campaigns/bench/", "/api/v1/campaigns/bench/"
PATHS = {  # each with the number of requests
    "Dashboard": (PAGE, 40),
    "Dashboard, last page of annotators": (f"{PAGE}?page=9999", 20),
    "Dashboard, API": (f"{API}dashboard/", 20),
    "Inbox": (f"{PAGE}inbox/", 10),
    "List of campaigns": ("/", 2),
    "Disagreements": (f"{PAGE}disagreements/", 9),
}


def fill(environment: dict[str, str], judgements: int, annotators: int) -> None:
    """Make a campaign whose simulated annotators have done five sixths of the work."""
    os.environ.update(environment)
    from evalsite.cli import site

    site.prepare()
    from django.db import connection, transaction

    from annotation.actions import bulk, scoring
    from annotation.actions.setup import campaigns
    from annotation.formats.records import Texts
    from annotation.models import Assignment, Judgement
    from annotation.protocols.design import Design

    judged = judgements // JUDGEMENTS_PER_ITEM
    lines = range(judged * 6 // 5 // SYSTEMS)
    sources, reference, *outputs = (
        [text(kind, line) for line in lines] for kind in range(SYSTEMS + 2)
    )
    named = {f"s{number}": column for number, column in enumerate(outputs)}
    texts = Texts(named, sources=sources, references={"ref": reference})
    design = Design.chosen("da", annotators=annotators, judgements_per_item=JUDGEMENTS_PER_ITEM)
    now = datetime.now(UTC)
    with transaction.atomic():
        campaign = campaigns.start(campaigns.create_draft("bench", texts, ("en", "de")), design)
        scoring.stop_scoring(campaign.dataset)
        people = [one.pk for one in campaign.annotators]
        tasks = list(campaign.tasks.order_by("block").values_list("pk", flat=True)[:judged])
        campaign.tasks.filter(pk__among=tasks).update(vacancies=0)
        # As in a real campaign, one annotator takes all the systems of a segment.
        places = (
            (task, people[(at // SYSTEMS * JUDGEMENTS_PER_ITEM + turn) % annotators])
            for at, task in enumerate(tasks)
            for turn in range(JUDGEMENTS_PER_ITEM)
        )
        ids = bulk.insert(
            Assignment, ["task", "annotator"], places, screen_order=[0], answered=True
        )
        step = timedelta(days=DAYS) / len(ids)
        rows = (
            (
                *(pk, uuid.UUID(int=pk), {"da": [pk * 37 % 101]}),
                *("" if pk % ONE_COMMENT_IN else "An odd source.", now - step * (ids[-1] - pk)),
            )
            for pk in ids
        )
        bulk.insert(
            Judgement,
            ["assignment", "key", "answers", "comment", "created_at"],
            rows,
            **{"campaign": campaign, "revision": 1, "protocol_version": 1},
            **{"status": "scored", "active_seconds": 20},
        )
        each = len(ids) // annotators
        campaign.annotators.update(answered=each, active_seconds=20 * each, last_answer_at=now)
    if connection.vendor == "postgresql":  # a campaign that grew over weeks has no such backlog
        for statement in ("VACUUM ANALYZE", "CHECKPOINT"):
            connection.cursor().execute(statement)


def measure(site: Site, judgements: int) -> None:
    with site.serving() as server, requests.Session() as session:
        session.trust_env = False
        session.get(server.link)

        def milliseconds(path: str) -> float:
            start = time.perf_counter()
            response = session.get(site.url + path)
            if response.status_code != 200 or response.history:
                raise RuntimeError(f"{path}: {response.status_code}")
            return 1000 * (time.perf_counter() - start)

        milliseconds("/account/")  # loads the site's code
        start = time.perf_counter()
        print(f"First view, before any count: {milliseconds(PAGE):.0f} ms")
        while (response := session.get(f"{site.url}{API}dashboard/")).status_code == 202:
            time.sleep(0.2)
        if (scored := response.json()["progress"]["scored"]) != judgements:
            raise RuntimeError(f"The dashboard counts {scored} judgements.")
        print(f"The first count is ready after {time.perf_counter() - start:.1f} s\n")
        print("| Page | Requests | Median, ms | Slowest, ms |\n|---|---|---|---|")
        for name, (path, repeats) in PATHS.items():
            times = [milliseconds(path) for _ in range(repeats)]
            figures = f"{statistics.median(times):,.0f} | {max(times):,.0f}"
            print(f"| {name} | {repeats} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judgements", type=int, default=1_000_000, help="a multiple of 5")
    parser.add_argument("--annotators", type=int, default=1000)
    options = parser.parse_args()
    print(f"{options.judgements:,} judgements by {options.annotators:,} annotators\n")
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        with ProcessPoolExecutor(1) as fresh:
            fresh.submit(fill, site.environment, options.judgements, options.annotators).result()
        measure(site, options.judgements)


if __name__ == "__main__":
    main()
