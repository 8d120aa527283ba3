"""The dashboard, the payment sheet, the inbox, and groups of campaigns."""

from dataclasses import asdict

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.actions import goals, tallying
from annotation.actions.running.inbox import set_handled
from annotation.actions.running.paying import payment_sheet
from annotation.api.base import AccountView
from annotation.api.parsing import JSONParser, validated
from annotation.api.serializers import CampaignSerializer
from annotation.models import Role
from annotation.reports import inbox, pay
from annotation.reports.progress import with_totals
from annotation.transfers import attachment

LARGEST_ID = 2**63 - 1


class PayQuerySerializer(serializers.Serializer):
    rate = serializers.DecimalField(max_digits=14, decimal_places=4)
    per = serializers.ChoiceField(pay.UNITS)
    format = serializers.ChoiceField(list(pay.WRITERS), default="csv")


class InboxQuerySerializer(serializers.Serializer):
    handled = serializers.BooleanField(default=False)
    page = serializers.IntegerField(required=False)


class HandledSerializer(serializers.Serializer):
    judgements = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID), max_length=1000
    )
    handled = serializers.BooleanField(default=True)


class GroupQuerySerializer(serializers.Serializer):
    name = serializers.CharField()
    page = serializers.IntegerField(required=False)


class GroupedCampaignSerializer(CampaignSerializer):
    scored = serializers.IntegerField()
    wanted = serializers.IntegerField()

    class Meta(CampaignSerializer.Meta):
        fields = [*CampaignSerializer.Meta.fields, "scored", "wanted"]


class Dashboard(AccountView):
    @extend_schema(responses={200: OpenApiTypes.OBJECT, 202: None})
    def get(self, request: Request, name: str) -> Response:
        """Progress, timeline, coverage and projected finish as of `counted_at`, and the verdict.

        A large campaign answers 202 until it has first been counted. Ask again.
        """
        campaign = self.campaign(Role.RESEARCHER)
        if tally := tallying.latest(campaign):
            return Response(asdict(tally) | {"verdict": goals.verdict_of(campaign)})
        return Response(status=status.HTTP_202_ACCEPTED, headers={"Retry-After": "2"})


class Pay(AccountView):
    @extend_schema(parameters=[PayQuerySerializer], responses=OpenApiTypes.BINARY)
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """What each annotator is owed at this rate."""
        campaign = self.campaign(Role.ORGANISER)
        query = validated(PayQuerySerializer, request.query_params)
        return attachment(payment_sheet(campaign, **query))


class Inbox(AccountView):
    parser_classes = [JSONParser]

    @extend_schema(parameters=[InboxQuerySerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str) -> Response:
        """Flags, skips and comments, newest first, each with its item."""
        campaign = self.campaign(Role.ORGANISER)
        handled = validated(InboxQuerySerializer, request.query_params)["handled"]
        page = self.paginate_queryset(inbox.remarks(campaign, handled)) or []
        return self.get_paginated_response(inbox.described(campaign, page))

    @extend_schema(request=HandledSerializer, responses=OpenApiTypes.OBJECT)
    def patch(self, request: Request, name: str) -> Response:
        """Mark remarks as done, or as open again. `found` counts those that exist."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(HandledSerializer, request.data)
        return Response({"found": set_handled(campaign, fields["judgements"], fields["handled"])})


class Group(AccountView):
    @extend_schema(
        parameters=[GroupQuerySerializer], responses=GroupedCampaignSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """The progress of each campaign in a group that you may read."""
        name = validated(GroupQuerySerializer, request.query_params)["name"]
        campaigns = access.campaigns_for(self.user, Role.RESEARCHER).filter(group=name)
        page = self.paginate_queryset(with_totals(campaigns.order_by("name")))
        return self.get_paginated_response(GroupedCampaignSerializer(page, many=True).data)


urlpatterns = [
    path("dashboard/", Dashboard.as_view(), name="dashboard"),
    path("pay/", Pay.as_view(), name="pay"),
    path("inbox/", Inbox.as_view(), name="inbox"),
]
