"""Annotators' flags, skips and comments."""

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.running.inbox import set_handled
from annotation.api.base import AccountView
from annotation.api.parsing import LARGEST_ID, JSONParser, validated
from annotation.models import Role
from annotation.reports.desk import inbox


class InboxQuerySerializer(serializers.Serializer):
    handled = serializers.BooleanField(default=False)
    page = serializers.IntegerField(required=False)


class HandledSerializer(serializers.Serializer):
    judgements = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID), max_length=1000
    )
    handled = serializers.BooleanField(default=True)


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


urlpatterns = [path("inbox/", Inbox.as_view(), name="inbox")]
