"""The judgements as a file."""

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.formats.peers import WRITERS
from annotation.models import Role
from annotation.reports.exports import downloads
from annotation.transfers import attachment, exported


class ExportQuerySerializer(serializers.Serializer):
    format = serializers.ChoiceField(downloads.export_formats(WRITERS), default="jsonl")
    names = serializers.BooleanField(default=False, help_text="Not pseudonyms; for organisers")
    criterion = serializers.CharField(required=False, help_text="For a format that holds one")


class Export(AccountView):
    @extend_schema(
        parameters=[ExportQuerySerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """The judgements, in our own or another tool's format, or the whole campaign's archive."""
        campaign = self.campaign(Role.RESEARCHER)
        query = validated(ExportQuerySerializer, request.query_params)
        return attachment(exported(self.user, campaign, **query))


urlpatterns = [path("export/", Export.as_view(), name="export")]
