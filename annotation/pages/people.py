"""A campaign's people and their links."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation.actions import audit
from annotation.actions.members import erasing, mailing, people
from annotation.errors import InputError
from annotation.formats.contacts import Contact, read_contacts
from annotation.models import Campaign, Role
from annotation.pages.guards import account, needs_role
from annotation.protocols.design import MOST_ANNOTATORS
from annotation.reports.downloads import links_file
from annotation.transfers import attachment

PAGE_SIZE = 50


class InviteForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices[::-1])
    count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_ANNOTATORS, initial=1)
    names = forms.CharField(
        label="Or one for each of these people",
        help_text="On each line a name, an email address or both. Only organisers see them;"
        " reports say a01, a02 and so on.",
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    @property
    def contacts(self) -> list[Contact]:
        given = self.cleaned_data
        return read_contacts(given["names"]) or [Contact("")] * given["count"]


@needs_role(Role.ORGANISER)
def members(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        try:
            added = mailing.invite_contacts(campaign, form.cleaned_data["role"], form.contacts)
            names = people.span(added)
            messages.success(request, f"Added {names}. Send each person their own link.")
            return redirect("people", campaign.name)
        except InputError as error:
            form.add_error(None, str(error))
    annotators = campaign.annotators.select_related("participant").order_by("imported", "id")
    team = campaign.members.exclude(role=Role.ANNOTATOR)
    context = {
        "can_mail": mailing.is_set_up(),
        "unsent": mailing.unsent(campaign).count(),
        "campaign": campaign,
        "form": form,
        "page": Paginator(annotators, PAGE_SIZE).get_page(request.GET.get("page")),
        "team": Paginator(team, PAGE_SIZE).get_page(request.GET.get("team-page")),
    }
    return render(request, "campaigns/people.html", context, status=400 if form.errors else 200)


@require_safe
@needs_role(Role.ORGANISER)
def links(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    audit.record(campaign, "Downloaded the personal links")
    return attachment(links_file(campaign), for_people=True)


@require_POST
@needs_role(Role.ORGANISER)
def renew_link(request: HttpRequest, campaign: Campaign, member: str) -> HttpResponse:
    people.renew_link(campaign, member)
    messages.success(request, f"{member} has a new link. The old one no longer works.")
    return redirect("people", campaign.name)


@require_POST
@needs_role(Role.ORGANISER)
def remove(request: HttpRequest, campaign: Campaign, member: str) -> HttpResponse:
    people.remove(campaign, member)
    messages.success(request, f"{member} is removed.")
    return redirect("people", campaign.name)


@require_POST
@needs_role(Role.ORGANISER)
def annotate_yourself(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    annotator = people.add_member(campaign, Role.ANNOTATOR, account(request))
    return redirect("personal-link", annotator.key)


@require_POST
@needs_role(Role.ORGANISER)
def revoke_link(request: HttpRequest, campaign: Campaign, member: str) -> HttpResponse:
    people.revoke_link(campaign, member)
    messages.success(request, f"The link of {member} no longer works. Their work is kept.")
    return redirect("people", campaign.name)


@require_POST
@needs_role(Role.ORGANISER)
def erase(request: HttpRequest, campaign: Campaign, member: str) -> HttpResponse:
    erased = " and ".join(one.name for one in erasing.erase_annotator(campaign, member))
    messages.success(request, f"What identified {erased} is erased. The judgements are kept.")
    return redirect("people", campaign.name)


@require_POST
@needs_role(Role.ORGANISER)
def mail_links(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    try:
        sent = mailing.send_links(campaign, request.POST.get("member"))
        messages.success(request, f"Sent {sent} email{'s' * (sent != 1)}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("people", campaign.name)


urlpatterns = [
    path("people/", members, name="people"),
    path("people/<slug:member>/renew/", renew_link, name="renew-link"),
    path("people/<slug:member>/revoke/", revoke_link, name="revoke-link"),
    path("people/<slug:member>/remove/", remove, name="remove-member"),
    path("people/<slug:member>/erase/", erase, name="erase-member"),
    path("links.csv", links, name="links"),
    path("links/mail/", mail_links, name="mail-links"),
    path("annotate/", annotate_yourself, name="annotate-yourself"),
]
