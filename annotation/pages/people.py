"""A campaign's people and their links."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation.actions.members import erasing, mailing, people
from annotation.formats.contacts import Contact, read_contacts
from annotation.models import Campaign, Role
from annotation.pages.guards import account, button, needs_role
from annotation.pages.shortcuts import paged, refusal_on, render_form
from annotation.protocols.design import MOST_ANNOTATORS
from annotation.transfers import attachment, exported_links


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
        with refusal_on(form):
            added = mailing.invite_contacts(campaign, form.cleaned_data["role"], form.contacts)
            names = people.span(added)
            messages.success(request, f"Added {names}. Send each person their own link.")
            return redirect("people", campaign.name)
    annotators = campaign.annotators.select_related("participant").order_by("imported", "id")
    team = campaign.members.exclude(role=Role.ANNOTATOR)
    context = {
        "can_mail": mailing.is_set_up(),
        "unsent": mailing.unsent(campaign).count(),
        "campaign": campaign,
        "form": form,
        "page": paged(request, annotators),
        "team": paged(request, team, parameter="team-page"),
    }
    return render_form(request, "campaigns/people.html", context)


@require_safe
@needs_role(Role.ORGANISER)
def links(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    return attachment(exported_links(campaign), for_people=True)


@button("people")
def renew_link(request: HttpRequest, campaign: Campaign, member: str) -> str:
    people.renew_link(campaign, member)
    return f"{member} has a new link. The old one no longer works."


@button("people")
def remove(request: HttpRequest, campaign: Campaign, member: str) -> str:
    people.remove(campaign, member)
    return f"{member} is removed."


@require_POST
@needs_role(Role.ORGANISER)
def annotate_yourself(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    annotator = people.add_member(campaign, Role.ANNOTATOR, account(request))
    return redirect("personal-link", annotator.key)


@button("people")
def revoke_link(request: HttpRequest, campaign: Campaign, member: str) -> str:
    people.revoke_link(campaign, member)
    return f"The link of {member} no longer works. Their work is kept."


@button("people")
def erase(request: HttpRequest, campaign: Campaign, member: str) -> str:
    erased = " and ".join(one.name for one in erasing.erase_annotator(campaign, member))
    return f"What identified {erased} is erased. The judgements are kept."


@button("people")
def mail_links(request: HttpRequest, campaign: Campaign) -> str:
    sent = mailing.send_links(campaign, request.POST.get("member"))
    return f"Sent {sent} email{'s' * (sent != 1)}."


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
