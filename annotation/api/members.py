"""A campaign's people and their links."""

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.members import mailing, people
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.formats.contacts import Contact, read_contacts
from annotation.models import Member, Role
from annotation.protocols.design import MOST_ANNOTATORS
from annotation.transfers import attachment, exported_links


class MemberSerializer(serializers.ModelSerializer):
    link = serializers.CharField(allow_null=True)
    seconds_per_item = serializers.FloatField(allow_null=True)

    class Meta:
        model = Member
        fields = [
            *("name", "role", "label", "link", "simulated"),
            *("answered", "active_seconds", "seconds_per_item", "last_answer_at"),
        ]


class InvitationSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, default=Role.ANNOTATOR)
    count = serializers.IntegerField(default=1, min_value=1, max_value=MOST_ANNOTATORS)
    labels = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="One link for each name, email address or `Name <address>`, not `count`",
    )


class MailSerializer(serializers.Serializer):
    member = serializers.CharField(required=False, write_only=True)
    sent = serializers.IntegerField(read_only=True)


class Members(AccountView):
    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Everyone in the campaign, with each annotator's link and progress."""
        return self.listed(self.campaign(Role.ORGANISER).members.all(), MemberSerializer)

    @extend_schema(request=InvitationSerializer, responses={201: MemberSerializer(many=True)})
    def post(self, request: Request, name: str) -> Response:
        """Make personal links for annotators, or invitations for the other roles."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(InvitationSerializer, request.data)
        contacts = read_contacts("\n".join(fields.get("labels", [])))
        contacts = contacts or [Contact("")] * fields["count"]
        members = mailing.invite_contacts(campaign, fields["role"], contacts)
        added = {"count": len(members), "results": MemberSerializer(members, many=True).data}
        return Response(added, status.HTTP_201_CREATED)


class OneMember(AccountView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str, member: str) -> Response:
        """Take away an organiser's or researcher's role, or withdraw their invitation."""
        people.remove(self.campaign(Role.ORGANISER), member)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Link(AccountView):
    @extend_schema(request=None, responses=MemberSerializer)
    def post(self, request: Request, name: str, member: str) -> Response:
        """Replace a member's link. The old one stops working."""
        renewed = people.renew_link(self.campaign(Role.ORGANISER), member)
        return Response(MemberSerializer(renewed).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str, member: str) -> Response:
        """Revoke an annotator's link. Their work is kept."""
        people.revoke_link(self.campaign(Role.ORGANISER), member)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Mail(AccountView):
    @extend_schema(request=MailSerializer, responses=MailSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Email one member their link, or up to 200 who have not had theirs."""
        campaign = self.campaign(Role.ORGANISER)
        member = validated(MailSerializer, request.data).get("member")
        return Response({"sent": mailing.send_links(campaign, member)})


class Links(AccountView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """The annotators' links, in the columns of Appraise's credentials."""
        campaign = self.campaign(Role.ORGANISER)
        return attachment(exported_links(campaign))


urlpatterns = [
    path("members/", Members.as_view(), name="members"),
    path("members/<slug:member>/", OneMember.as_view(), name="member"),
    path("members/<slug:member>/link/", Link.as_view(), name="link"),
    path("links/", Links.as_view(), name="links"),
    path("links/mail/", Mail.as_view(), name="mail-links"),
]
