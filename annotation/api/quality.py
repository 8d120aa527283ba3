"""Annotators' checks and signals."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions import assessing
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.models import Role


class CheckRateSerializer(serializers.Serializer):
    check_rate = serializers.IntegerField(help_text="Percent of screens; 0 for no hidden checks")


class AssessmentSerializer(serializers.Serializer):
    name = serializers.CharField()
    excluded = serializers.BooleanField()
    verdict = serializers.CharField(
        source="assessment.verdict", allow_null=True, help_text="passed, failed or too few"
    )
    checks = serializers.IntegerField(source="assessment.checks", allow_null=True)
    hits = serializers.IntegerField(source="assessment.hits", allow_null=True)
    signals = serializers.ListField(
        source="assessment.signals", child=serializers.CharField(), allow_null=True
    )


class SignalSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.FloatField(allow_null=True)
    n = serializers.IntegerField()
    raised = serializers.BooleanField()
    finding = serializers.CharField()


class CheckSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="damaged, reference or gold")
    segment = serializers.CharField(allow_null=True)
    outcome = serializers.CharField(help_text="hit, tie or miss")
    text = serializers.CharField(allow_null=True)
    damaged_text = serializers.CharField(allow_null=True)
    rating = serializers.FloatField(allow_null=True)
    damaged_rating = serializers.FloatField(allow_null=True)


class AnnotatorQualitySerializer(serializers.Serializer):
    name = serializers.CharField()
    excluded = serializers.BooleanField()
    verdict = serializers.CharField(help_text="passed, failed or too few")
    checks = serializers.IntegerField()
    hits = serializers.IntegerField()
    p = serializers.FloatField(allow_null=True)
    signals = SignalSerializer(many=True)
    references = serializers.DictField(allow_null=True)
    items = CheckSerializer(many=True)


class CheckRate(AccountView):
    @extend_schema(responses=CheckRateSerializer)
    def get(self, request: Request, name: str) -> Response:
        """How many screens are hidden checks."""
        return Response(CheckRateSerializer(self.campaign(Role.ORGANISER)).data)

    @extend_schema(request=CheckRateSerializer, responses=CheckRateSerializer)
    def put(self, request: Request, name: str) -> Response:
        """Change the rate of hidden checks in a running campaign."""
        campaign = self.campaign(Role.ORGANISER)
        rate = validated(CheckRateSerializer, request.data)["check_rate"]
        return Response(CheckRateSerializer(assessing.set_check_rate(campaign, rate)).data)


class Everyone(AccountView):
    @extend_schema(operation_id="campaigns_quality_list", responses=AssessmentSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Everyone who has answered, those who failed first. Null means not assessed yet."""
        return self.listed(
            assessing.worst_first(self.campaign(Role.ORGANISER)), AssessmentSerializer
        )


class OneAnnotator(AccountView):
    @extend_schema(responses=AnnotatorQualitySerializer)
    def get(self, request: Request, name: str, member: str) -> Response:
        """One annotator's checks and signals, as of their last answer."""
        annotator = get_object_or_404(self.campaign(Role.ORGANISER).annotators, name=member)
        return Response(assessing.details(annotator))


urlpatterns = [
    path("checks/", CheckRate.as_view(), name="checks"),
    path("quality/", Everyone.as_view(), name="quality"),
    path("quality/<slug:member>/", OneAnnotator.as_view(), name="annotator-quality"),
]
