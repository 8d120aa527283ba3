"""Takes an annotator through the tutorial and the qualification round."""

import random
from typing import Any

from annotation.actions.work import admission, places
from annotation.actions.work.screens import Screen, screens
from annotation.models import Judgement, Mark, Member, Step, Stop, Task
from annotation.models.work import TRAINING
from annotation.protocols.expected import Expected
from annotation.protocols.question import Miss

TRIES = 3  # at a tutorial screen, before its answer is shown


def next_tasks(annotator: Member, step: Step) -> list[Task]:
    """The step's screens that the annotator has neither answered nor in hand."""
    tasks = _tasks(annotator, step)
    had = annotator.assignments.had().filter(task__in=tasks)
    had_ids = set(had.values_list("task", flat=True))
    left = [task for task in tasks if task.pk not in had_ids]
    if not left:  # the item that they still owed may have been removed
        _conclude(annotator, step, tasks)
    return left if step == Step.TUTORIAL else random.sample(left, len(left))


def note_answer(annotator: Member) -> None:
    """Called once for each stored answer to a training screen."""
    current = places.lock_annotator(annotator)  # an answer just before may have ended the step
    if (step := current.obstacle) in TRAINING:
        _conclude(current, Step(step), _tasks(current, Step(step)))


def feedback(annotator: Member, judgement: Judgement) -> dict[str, Any]:
    """What to say to an attempt at a tutorial screen, in the order of that screen."""
    assignment = judgement.assignment
    expected = Expected.model_validate(assignment.task.expected)
    misses, settled = _misses(annotator, judgement), _settles(annotator, judgement)
    said: dict[str, Any] = {
        "right": not misses,
        "tries_left": 0 if settled else TRIES - judgement.revision,
        "misses": [
            {
                "question": miss.question,
                "reason": miss.reason,
                "output": None if miss.slot is None else assignment.screen_order.index(miss.slot),
                "text": miss.text,
            }
            for miss in misses
        ],
        "explanation": expected.explanation,
    }
    if misses and settled and not judgement.flag:
        solution = expected.solution(annotator.campaign.started_protocol, judgement.answers)
        said["solution"] = assignment.answers_on_screen(solution)
    return said


def screens_to_retry(annotator: Member) -> list[Screen]:
    """Tutorial screens that were answered wrongly and have tries left, with the last attempt."""
    attempts = _attempts(annotator, _tasks(annotator, Step.TUTORIAL)).values()
    latest = [tries[-1] for tries in attempts if not any(_settles(annotator, one) for one in tries)]
    found = screens(annotator.campaign, [one.assignment for one in latest])
    for screen, attempt in zip(found, latest, strict=True):
        screen["answers"] = attempt.assignment.answers_on_screen(attempt.answers)
        screen["feedback"] = feedback(annotator, attempt)
    return found


def _conclude(annotator: Member, step: Step, tasks: list[Task]) -> None:
    """End the step, if nothing of it is left to do."""
    if annotator.assignments.filter(task__in=tasks, answered=True).count() < len(tasks):
        return
    attempts = _attempts(annotator, tasks).values()
    if step == Step.TUTORIAL:
        if all(any(_settles(annotator, one) for one in tries) for tries in attempts):
            admission.set_passed(annotator, step)
        return
    right = sum(not _misses(annotator, tries[-1]) for tries in attempts)
    Mark.objects.update_or_create(
        annotator=annotator, defaults={"right": right, "asked": len(tasks)}
    )
    if 100 * right >= annotator.campaign.pass_mark * len(tasks):
        admission.set_passed(annotator, step)
    else:
        admission.set_stop(annotator, Stop.UNQUALIFIED)


def _tasks(annotator: Member, step: Step) -> list[Task]:
    items = annotator.campaign.gold_items.filter(task__purpose=step).select_related("task")
    return [item.task for item in items]


def _attempts(annotator: Member, tasks: list[Task]) -> dict[int, list[Judgement]]:
    """The answers to each of these tasks that has any, oldest first."""
    given = Judgement.objects.filter(assignment__annotator=annotator, assignment__task__in=tasks)
    attempts: dict[int, list[Judgement]] = {}
    for judgement in given.select_related("assignment__task").order_by("pk"):
        attempts.setdefault(judgement.assignment_id, []).append(judgement)
    return attempts


def _settles(annotator: Member, attempt: Judgement) -> bool:
    """Whether this attempt ends a tutorial screen: it is a skip, the last try, or right."""
    return bool(attempt.flag) or attempt.revision >= TRIES or not _misses(annotator, attempt)


def _misses(annotator: Member, attempt: Judgement) -> list[Miss]:
    expected = Expected.model_validate(attempt.assignment.task.expected)
    return expected.misses(annotator.campaign.started_protocol, attempt.answers)
