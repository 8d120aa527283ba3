"""Working out how large a study must be."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.actions import sizing
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.api.setup import DesignSerializer, given_protocol
from annotation.models import Campaign, Role
from annotation.protocols.advice import advise


def _number(help_text: str) -> serializers.FloatField:
    return serializers.FloatField(required=False, help_text=help_text)


def _count(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, help_text=help_text)


def _sentences() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class AimSerializer(DesignSerializer):
    gap = _number("The smallest that matters, in the rating's points")
    win_rate = _number("Or for preferences, such as 0.55; a tie is half")
    power = _number("The chance of detecting it; 0.8 if left out")
    level = _number("Of the test, if not the report's")
    criterion = serializers.CharField(required=False)
    items = _count("A budget in segments, or whole documents")
    judgements = _number("Or in judgements, hidden checks among them")
    hours = _number("Or in hours")
    money = _number("Or in the currency of `rate`")
    sd = _number("Of the gap between two systems on one item")
    ties = _number("Their share of preferences")
    seconds = _number("For one judgement")
    rate = _number("The pay for an hour")
    pilot = serializers.CharField(required=False, help_text="A campaign that you may read")
    like = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Only these systems of the pilot"
    )


class OutlineSerializer(AimSerializer):
    systems = _count("How many are compared")
    segments = _count("In the test set")
    documents = _count("In the test set")
    words = _number("In an average output")


class PointSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    power = serializers.FloatField()


class AdviceSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    unit = serializers.CharField(help_text="segment or document")
    items_available = serializers.IntegerField(allow_null=True)
    fits = serializers.BooleanField(help_text="False if the test set is too small")
    judgements = serializers.IntegerField()
    checks = serializers.IntegerField(help_text="Hidden ones, beside the judgements")
    hours = serializers.FloatField(allow_null=True)
    money = serializers.FloatField(allow_null=True)
    criterion = serializers.CharField(allow_null=True)
    gap = serializers.FloatField()
    win_rate = serializers.FloatField(allow_null=True)
    power = serializers.FloatField()
    level = serializers.FloatField()
    systems = serializers.IntegerField()
    sd = serializers.FloatField()
    pilot = serializers.CharField(allow_null=True)
    items_range = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="From the pilot's noise"
    )
    items_for_report = serializers.IntegerField(
        allow_null=True, help_text="Where `items` is for the textbook test at 5%"
    )
    summary = serializers.CharField()
    warnings = _sentences()
    notes = _sentences()
    curve = PointSerializer(many=True)


class PlanView(AccountView):
    def pilot(self, fields: dict[str, Any]) -> Campaign | None:
        name = fields.get("pilot")
        return access.campaign_for(self.user, name, Role.RESEARCHER) if name else None


class Plan(PlanView):
    @extend_schema(request=OutlineSerializer, responses=AdviceSerializer)
    def post(self, request: Request) -> Response:
        """The work that a gap needs, or what a budget can show, before there are any texts."""
        fields = validated(OutlineSerializer, request.data)
        found = sizing.without_texts(fields, given_protocol(fields), self.pilot(fields))
        return Response(AdviceSerializer(advise(found)).data)


class CampaignPlan(PlanView):
    @extend_schema(request=AimSerializer, responses=AdviceSerializer)
    def post(self, request: Request, name: str) -> Response:
        """The same for this campaign's texts. Nothing is changed."""
        campaign, fields = self.campaign(Role.ORGANISER), validated(AimSerializer, request.data)
        found = sizing.for_campaign(campaign, fields, given_protocol(fields), self.pilot(fields))
        return Response(AdviceSerializer(advise(found)).data)


site_urlpatterns = [path("plan/", Plan.as_view(), name="plan")]
urlpatterns = [path("plan/", CampaignPlan.as_view(), name="campaign-plan")]
