"""A campaign's people and their links."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions import audit
from annotation.actions.members import mailing, people
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.api.serializers import InvitationSerializer, MemberSerializer
from annotation.formats.contacts import Contact, read_contacts
from annotation.models import Role
from annotation.reports.downloads import links_file
from annotation.transfers import attachment


class Members(AccountView):
    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Everyone in the campaign, with each annotator's link and progress."""
        page = self.paginate_queryset(self.campaign(Role.ORGANISER).members.all())
        return self.get_paginated_response(MemberSerializer(page, many=True).data)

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


class MailSerializer(serializers.Serializer):
    member = serializers.CharField(required=False, write_only=True)
    sent = serializers.IntegerField(read_only=True)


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
        audit.record(campaign, "Downloaded the personal links")
        return attachment(links_file(campaign))
