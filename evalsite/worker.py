"""The worker's process: the queue of jobs, and beside it a thread for each standing chore."""

import logging
import os
import threading
import time
from collections.abc import Callable

from django.db import connections

from annotation.actions import assessing, reporting, scoring, tallying, watching
from annotation.reports import document  # noqa: F401  (SciPy loads before anyone waits)
from evalsite import job_queue

Chore = Callable[[], bool | None]  # true if it should go on without a rest


def work() -> None:
    """Chores stay out of the queue, where they could wait for hours behind a slow metric."""
    os.nice(10)  # annotators wait for the web processes, which may share this machine
    chores: list[tuple[Chore, float, str]] = [
        (_build_or_count, 0.1, "A report could not be built."),
        (assessing.work_once, 2, "An annotator could not be assessed."),
        (watching.work_once, 0.5, "A verdict could not be worked out."),
        (scoring.requeue_lost_jobs, 2, "Lost jobs could not be queued again."),
    ]
    for chore in chores:
        threading.Thread(target=_repeat, args=chore, daemon=True).start()
    job_queue.work()


def _build_or_count() -> bool:
    return reporting.work_once() | tallying.work_once()


def _repeat(chore: Chore, rest_seconds: float, failure: str) -> None:
    last_error = None
    while True:
        try:
            if not chore():
                time.sleep(rest_seconds)
            last_error = None
        except Exception as error:
            if repr(error) != last_error:  # an outage would otherwise fill the log
                logging.getLogger(__name__).exception(failure)
            last_error = repr(error)
            connections.close_all()
            time.sleep(1)
