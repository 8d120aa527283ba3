"""A campaign with a goal, and simulated annotators who work on it through the API."""

import random
import re
from collections import Counter

from django.test import Client

from annotation.actions import watching
from annotation.actions.members import accounts
from annotation.actions.setup import campaigns
from annotation.formats.texts import Texts
from annotation.models import Campaign, Output
from annotation.protocols.design import Design
from tests.actions.pool import check_books, fresh
from tests.crowd import Worker, work_in_turns


def graded_texts(grades, segments=120, equal=(), **more):
    """Each output states its own grade, from 1 to 5. `grades` has those that a system draws from.

    The systems in `equal` have the first one's text on every third line.
    """
    chance = random.Random(0)
    outputs = {
        name: [f"grade {chance.choice(own)} by {name} on line {line}" for line in range(segments)]
        for name, own in grades.items()
    }
    for name in equal[1:]:
        outputs[name][::3] = outputs[equal[0]][::3]
    sources = [f"source {line}" for line in range(segments)]
    return Texts(sources=sources, outputs=outputs, **more)


class Reader(Worker):
    harshness = 0

    def grade(self, text):
        stated = re.search(r"grade ([1-5])", text)
        return max(int(stated[1]) - self.harshness, 1) if stated else 1

    def ranks(self, question, grades):
        return [1 + sum(other > own for other in grades) for own in grades]


class Study:
    def __init__(self, protocol, texts, name="study", suggestions=None, **choices):
        choices = {"annotators": 2, "overlap": 0} | choices
        draft = campaigns.create_draft(name, texts, ("en", "de"))
        Campaign.objects.filter(pk=draft.pk).update(seed=1)
        self.campaign = campaigns.start(
            draft, Design.chosen(protocol, **choices), None, suggestions
        )
        self.readers = [Reader(one, "careful", texts) for one in self.campaign.annotators]
        self.boss = Client()
        self.boss.force_login(accounts.first_organiser())

    def call(self, method, route="", status=200, **body):
        address = f"/api/v1/campaigns/{self.campaign.name}/{route}{'/' * bool(route)}"
        response = getattr(self.boss, method)(address, body, "application/json")
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def get(self, route=""):
        address = f"/api/v1/campaigns/{self.campaign.name}/{route}{'/' * bool(route)}"
        return self.boss.get(address).json()

    def aim(self, aim, **more):
        self.call("put", "goal", aim=aim, **more)
        return self.look()

    def look(self):
        """One round of the worker. Returns the verdict."""
        watching.look_now(self.campaign)
        self.campaign = fresh(self.campaign)
        return self.get("goal")["verdict"]

    def run(self, until=lambda verdict: False, readers=None, every=12):
        """Work with a look every few screens, until nobody has or is promised any work."""
        readers = readers or self.readers
        for _ in range(500):
            done = sum(one.step() for _ in range(every // len(readers)) for one in readers)
            verdict = self.look()
            if until(verdict) or not (done or any(one.tasks() for one in readers)):
                check_books(self.campaign)
                return verdict
        raise AssertionError("The work never ended.")

    def finish_hands(self):
        """Answer what has been handed out, and take no more."""
        self.call("patch", state="paused")
        work_in_turns(self.readers)
        self.call("patch", state="open")

    def judged(self):
        """How often each system has been scored on each segment."""
        return self.shown(self.campaign.judgements.scored(), "assignment__task__slots")

    def shown(self, screens, field):
        rows = Output.objects.values_list("pk", "system__name", "segment__number")
        place = {pk: tuple(rest) for pk, *rest in rows}
        slots = screens.values_list(field, flat=True)
        return Counter(place[pk] for screen in slots for slot in screen for pk in slot)

    def judged_by_system(self):
        return Counter(system for system, _ in self.judged().elements())

    def situations(self):
        return {one.claim()["situation"] for one in self.readers}
