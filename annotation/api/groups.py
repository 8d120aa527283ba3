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
from annotation.reports.desk.progress import add_totals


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
        page = self.paginate_queryset(campaigns.order_by("name")) or []
        add_totals(page)
        return self.get_paginated_response(GroupedCampaignSerializer(page, many=True).data)


site_urlpatterns = [path("group/", Group.as_view(), name="group")]
