"""System families, and two campaigns side by side."""

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.actions.running.families import families_of, set_families
from annotation.api.base import AccountView
from annotation.api.parsing import JSONParser, validated
from annotation.models import Role
from annotation.models.texts import Family
from annotation.reports.comparison import compare_campaigns


class FamiliesSerializer(serializers.Serializer):
    families = serializers.DictField(
        child=serializers.CharField(allow_null=True),
        help_text=f"By system name: {', '.join(Family.values)}, or null.",
    )


class ComparisonQuerySerializer(serializers.Serializer):
    other = serializers.CharField(help_text="The name of a campaign on the same texts.")


class Families(AccountView):
    parser_classes = [JSONParser]
    serializer_class = FamiliesSerializer

    def get(self, request: Request, name: str) -> Response:
        return Response({"families": families_of(self.campaign(Role.RESEARCHER).dataset)})

    def put(self, request: Request, name: str) -> Response:
        """Replace all tags. A system that is left out has no family."""
        dataset = self.campaign(Role.ORGANISER).dataset
        set_families(dataset, validated(FamiliesSerializer, request.data)["families"])
        return Response({"families": families_of(dataset)})


class Comparison(AccountView):
    @extend_schema(parameters=[ComparisonQuerySerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str) -> Response:
        """This campaign beside another that you may read: scores, ranks and correlations."""
        campaign = self.campaign(Role.RESEARCHER)
        query = validated(ComparisonQuerySerializer, request.query_params)
        other = access.campaign_for(self.user, query["other"], Role.RESEARCHER)
        return Response(compare_campaigns(campaign, other))


urlpatterns = [
    path("families/", Families.as_view(), name="families"),
    path("comparison/", Comparison.as_view(), name="comparison"),
]
