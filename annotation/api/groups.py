"""One overview of related campaigns."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import AccountView
from annotation.api.campaigns import CampaignSerializer
from annotation.api.parsing import validated
from annotation.models import Role
from annotation.reports.progress import with_totals


class GroupQuerySerializer(serializers.Serializer):
    name = serializers.CharField()
    page = serializers.IntegerField(required=False)


class GroupedCampaignSerializer(CampaignSerializer):
    scored = serializers.IntegerField()
    wanted = serializers.IntegerField()

    class Meta(CampaignSerializer.Meta):
        fields = [*CampaignSerializer.Meta.fields, "scored", "wanted"]


class Group(AccountView):
    @extend_schema(
        parameters=[GroupQuerySerializer], responses=GroupedCampaignSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """The progress of each campaign in a group that you may read."""
        name = validated(GroupQuerySerializer, request.query_params)["name"]
        campaigns = access.campaigns_for(self.user, Role.RESEARCHER).filter(group=name)
        return self.listed(with_totals(campaigns.order_by("name")), GroupedCampaignSerializer)


site_urlpatterns = [path("group/", Group.as_view(), name="group")]
