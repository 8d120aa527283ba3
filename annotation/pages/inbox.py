"""Annotators' flags, skips and comments."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.actions.running.inbox import set_handled
from annotation.models import Campaign, Role
from annotation.pages.guards import needs_role
from annotation.pages.shortcuts import paged
from annotation.reports.desk.inbox import described, remarks
from annotation.writing import is_number

PAGE_SIZE = 20


@needs_role(Role.ORGANISER)
def inbox(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    done = "done" in request.GET
    if request.method == "POST":
        ids = [int(one) for one in request.POST.getlist("judgement") if is_number(one)]
        set_handled(campaign, ids, not done)
        return redirect(request.get_full_path())
    page = paged(request, remarks(campaign, done), PAGE_SIZE)
    context = {
        "campaign": campaign,
        "done": done,
        "page": page,
        "page_query": "done=1&" if done else "",
        "remarks": described(campaign, list(page)),
    }
    return render(request, "desk/inbox.html", context)


urlpatterns = [path("inbox/", inbox, name="inbox")]
