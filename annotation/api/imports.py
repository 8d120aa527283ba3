"""Uploading files, to a new campaign or to one that exists."""

import inspect
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, transfers
from annotation.actions.importing import files
from annotation.api.base import AccountView
from annotation.api.campaigns import CampaignSerializer
from annotation.api.parsing import validated
from annotation.api.setup import DesignSerializer, StartedCampaignSerializer, chosen_design
from annotation.formats.hints import typed_hints
from annotation.formats.records import Hints
from annotation.models import Campaign, ImportedFile, Role

HINTS = inspect.signature(typed_hints).parameters


def _files(**options: Any) -> serializers.ListField:
    file = serializers.FileField(allow_empty_file=True)
    return serializers.ListField(child=file, required=False, **options)


def _texts(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


class FilesSerializer(serializers.Serializer):
    files = _files(help_text="Any format that can be imported; it is recognised")
    source = serializers.FileField(required=False, allow_empty_file=True)  # type: ignore[assignment]
    references = _files()
    systems = _files()
    system_names = _texts("One for each of `systems`, if not after their files")
    documents = serializers.FileField(required=False)
    lang = serializers.CharField(default="", allow_blank=True, help_text="Such as en-de")
    columns = _texts("HEADING=ROLE")
    ranges = _texts("NAME=LOW..HIGH")
    lower_is_better = _texts("Ratings or metrics")
    higher_is_better = _texts("Ratings or metrics")
    system = serializers.CharField(required=False, help_text="For a table that names none")
    criterion = serializers.CharField(required=False, help_text="What a table's ratings measure")
    first_item = serializers.IntegerField(required=False, help_text="0 or 1")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        names = fields.get("system_names")
        if names and len(names) != len(fields.get("systems", ())):
            raise serializers.ValidationError({"system_names": ["Give one for each system."]})
        return fields


def given_hints(fields: dict[str, Any]) -> Hints:
    return typed_hints(**{name: fields[name] for name in HINTS if name in fields})


class UploadSerializer(FilesSerializer, DesignSerializer):
    """Texts without a protocol make a draft."""

    name = serializers.CharField()


class ImportedFileSerializer(serializers.ModelSerializer):
    class Meta:
        model = ImportedFile
        fields = ["id", "filename", "has_screens", "created_at"]


class OutcomeSerializer(serializers.Serializer):
    filename = serializers.CharField()
    format = serializers.CharField()
    contents = serializers.DictField(child=serializers.IntegerField())
    judgements = serializers.DictField(child=serializers.IntegerField(), help_text="By their fate")
    notes = serializers.ListField(child=serializers.CharField())


class UploadedSerializer(StartedCampaignSerializer):
    files = serializers.SerializerMethodField()

    class Meta(StartedCampaignSerializer.Meta):
        fields = [*StartedCampaignSerializer.Meta.fields, "files"]

    @extend_schema_field(OutcomeSerializer(many=True))
    def get_files(self, campaign: Campaign) -> Any:
        return OutcomeSerializer(self.context["outcomes"], many=True).data


def uploaded(campaign: Campaign, outcomes: list[files.Outcome]) -> Any:
    return UploadedSerializer(campaign, context={"outcomes": outcomes}).data


class Campaigns(AccountView):
    parser_classes = [MultiPartParser]

    @extend_schema(operation_id="campaigns_list", responses=CampaignSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The campaigns that you organise or research."""
        return self.listed(access.campaigns_for(self.user, Role.RESEARCHER), CampaignSerializer)

    @extend_schema(
        request=UploadSerializer,
        responses={201: UploadedSerializer},
    )
    def post(self, request: Request) -> Response:
        """Make a campaign from files. With a protocol it starts at once."""
        access.require_campaign_creator(self.user)
        fields = validated(UploadSerializer, request.data)
        given = (fields["name"], transfers.uploads(fields), given_hints(fields))
        if "protocol" in fields or "protocol_file" in fields:
            design, spans = chosen_design(fields), transfers.uploaded_suggestions(fields)
            made = files.import_and_start(*given, design, spans, self.user)
        else:
            made = files.import_new(*given, self.user)
        return Response(uploaded(*made), status.HTTP_201_CREATED)


class Imports(AccountView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ImportedFileSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """The files whose judgements, scores or screens the campaign holds."""
        return self.listed(
            self.campaign(Role.ORGANISER).imports.defer("contents"), ImportedFileSerializer
        )

    @extend_schema(request=FilesSerializer, responses=UploadedSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Add texts, judgements, metric scores or screens. Formats are recognised."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(FilesSerializer, request.data)
        uploads, hints = transfers.uploads(fields), given_hints(fields)
        return Response(uploaded(*files.import_more(campaign, uploads, hints)))


class OneImport(AccountView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str, file: int) -> Response:
        """Take back the judgements or scores of one file."""
        files.remove_file(self.campaign(Role.ORGANISER), file)
        return Response(status=status.HTTP_204_NO_CONTENT)


site_urlpatterns = [path("campaigns/", Campaigns.as_view(), name="campaigns")]
urlpatterns = [
    path("imports/", Imports.as_view(), name="imports"),
    path("imports/<int:file>/", OneImport.as_view(), name="import"),
]
