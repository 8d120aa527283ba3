"""A campaign, its texts and its progress."""

from dataclasses import asdict

from django.db import transaction
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions import goals, tallying
from annotation.actions.running.grouping import set_group
from annotation.actions.setup import campaigns
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.languages import split_pair
from annotation.models import Campaign, Role, State
from annotation.reports.desk.progress import progress
from annotation.reports.desk.texts import aligned_rows


class CampaignSerializer(serializers.ModelSerializer):
    source_language = serializers.CharField(source="dataset.source_language")
    target_language = serializers.CharField(source="dataset.target_language")
    protocol = serializers.CharField(source="protocol.name", allow_null=True)

    class Meta:
        model = Campaign
        fields = [
            *("name", "state", "protocol", "source_language", "target_language"),
            *("group", "created_at"),
        ]


class CampaignChangeSerializer(serializers.Serializer):
    state = serializers.ChoiceField([State.OPEN, State.PAUSED, State.CLOSED], required=False)
    lang = serializers.CharField(required=False)
    group = serializers.CharField(required=False, allow_blank=True)


class SegmentSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    id = serializers.CharField()
    document = serializers.CharField()
    source = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    references = serializers.DictField(child=serializers.CharField())
    outputs = serializers.DictField(child=serializers.CharField())


class ProgressSerializer(serializers.Serializer):
    wanted = serializers.IntegerField()
    scored = serializers.IntegerField()
    leased = serializers.IntegerField()
    vacant = serializers.IntegerField()
    resting = serializers.IntegerField(help_text="Planned, but not needed for the goal")
    surplus = serializers.IntegerField()
    flagged = serializers.IntegerField()
    simulated = serializers.IntegerField()
    imported = serializers.IntegerField()
    complete = serializers.BooleanField()


class OneCampaign(AccountView):
    @extend_schema(responses=CampaignSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(CampaignSerializer(self.campaign(Role.RESEARCHER)).data)

    @extend_schema(request=CampaignChangeSerializer, responses=CampaignSerializer)
    def patch(self, request: Request, name: str) -> Response:
        """Pause, close or reopen the campaign, correct its languages, or set its group."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(CampaignChangeSerializer, request.data)
        with transaction.atomic():
            if "state" in fields:
                campaign = campaigns.set_state(campaign, fields["state"])
            if "group" in fields:
                set_group(campaign, fields["group"])
            if "lang" in fields:
                campaigns.correct_languages(campaign, split_pair(fields["lang"]))
        return Response(CampaignSerializer(campaign).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Discard a draft. A campaign that has started cannot be deleted."""
        campaigns.discard_draft(self.campaign(Role.ORGANISER))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Segments(AccountView):
    @extend_schema(responses=SegmentSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """The uploaded texts, aligned."""
        dataset = self.campaign(Role.RESEARCHER).dataset
        page = self.paginate_queryset(dataset.segments.order_by("number")) or []
        rows = SegmentSerializer(aligned_rows(dataset, page), many=True)
        return self.get_paginated_response(rows.data)


class Progress(AccountView):
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, name: str) -> Response:
        campaign = self.campaign(Role.RESEARCHER)
        return Response(ProgressSerializer(progress(campaign)).data)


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


urlpatterns = [
    path("", OneCampaign.as_view(), name="campaign"),
    path("segments/", Segments.as_view(), name="segments"),
    path("progress/", Progress.as_view(), name="progress"),
    path("dashboard/", Dashboard.as_view(), name="dashboard"),
]
