"""What annotators may not see, because it has the text of a system of their own."""

from collections import Counter, defaultdict
from collections.abc import Collection

from annotation.models import Campaign, Conflict, Output
from annotation.reports.loading import columns

# Missing this share of the blocks can hardly move a gap, and most test sets have a few lines on
# which all systems agree.
NEGLIGIBLE = 0.01


class Owners:
    """Those of `annotators` who have systems of their own, by their ids."""

    def __init__(self, campaign: Campaign, annotators: Collection[int]) -> None:
        self._campaign = campaign
        people = campaign.annotators.values_list("pk", "own_systems")
        self._own = {pk: frozenset(own) for pk, own in people if own and pk in annotators}
        showing = defaultdict(set)
        conflicts = Conflict.objects.filter(task__campaign=campaign)
        for task, system in conflicts.values_list("task", "system"):
            showing[system].add(task)
        self.barred_by_team: dict[frozenset[str], set[int]] = {
            team: set().union(*(showing[system] for system in team)) for team in self._own.values()
        }

    def barred(self, annotator: int) -> set[int]:
        """The ids of the tasks."""
        return self.barred_by_team[self._own[annotator]] if annotator in self._own else set()

    def hidden(self) -> dict[int, set[str]]:
        """The systems of which an owner sees no fair sample: their own, and those often equal."""
        if not self._own:
            return {}
        outputs = Output.objects.filter(system__dataset=self._campaign.dataset_id)
        name_of = dict(outputs.values_list("pk", "system__name"))
        planned = self._campaign.tasks.pooled().filter(steered=False)
        ids, blocks, slots = columns(planned, "pk", "block", "slots")
        most, by_team = NEGLIGIBLE * len(set(blocks)), {}
        for team, barred in self.barred_by_team.items():
            missed = Counter(
                name
                for task, screen in zip(ids, slots, strict=True)
                if task in barred
                for name in {name_of[output] for slot in screen for output in slot}
            )
            by_team[team] = {*team, *(name for name, count in missed.items() if count > most)}
        return {annotator: by_team[team] for annotator, team in self._own.items()}
