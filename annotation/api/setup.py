"""From a draft to an open campaign: choose, count the work, start."""

from typing import Any, get_args

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import transfers
from annotation.actions.setup import campaigns, planning
from annotation.api.base import AccountView
from annotation.api.campaigns import CampaignSerializer
from annotation.api.parsing import validated
from annotation.formats.protocol_toml import read_protocol
from annotation.languages import split_pair
from annotation.models import Campaign, Role
from annotation.protocols import catalogue
from annotation.protocols.design import Design
from annotation.protocols.protocol import Protocol, Show


class DesignSerializer(serializers.Serializer):
    protocol = serializers.ChoiceField(catalogue.names("presets"), required=False)
    protocol_file = serializers.FileField(required=False, help_text="Your own protocol, as TOML")
    lang = serializers.CharField(default="", allow_blank=True, help_text="Such as en-de")
    show = serializers.ChoiceField(get_args(Show), required=False)
    outputs_per_screen = serializers.IntegerField(required=False)
    forced_choice = serializers.BooleanField(required=False)
    typology = serializers.ChoiceField(catalogue.names("typologies"), required=False)
    whole_documents = serializers.BooleanField(required=False)
    document_score = serializers.BooleanField(required=False)
    judgements_per_item = serializers.IntegerField(required=False)
    overlap = serializers.IntegerField(required=False, help_text="Percent judged twice")
    budget = serializers.IntegerField(required=False, help_text="Items to judge, if not all")
    annotators = serializers.IntegerField(required=False, help_text="Personal links to make")
    checks = serializers.BooleanField(required=False, allow_null=True, help_text="Hidden checks")
    check_rate = serializers.IntegerField(required=False, help_text="Their percent of screens")
    lease_minutes = serializers.FloatField(required=False)
    prefill = serializers.FileField(required=False, help_text="Error spans, as JSON Lines")
    prefill_from = serializers.CharField(required=False, help_text="llm-mqm or llm-esa, once run")


def given_protocol(fields: dict[str, Any]) -> Protocol | str | None:
    if "protocol_file" in fields:
        return read_protocol(transfers.as_upload(fields["protocol_file"]))
    return fields.get("protocol")


def chosen_design(fields: dict[str, Any], saved: Protocol | None = None) -> Design:
    """`saved` is the draft's own protocol, which serves if the request names none."""
    choices = {name: value for name, value in fields.items() if name in Design.model_fields}
    choices["protocol"] = given_protocol(fields) or saved
    if not choices["protocol"]:
        raise serializers.ValidationError({"protocol": ["Give protocol or protocol_file."]})
    return Design.chosen(**choices)


class WorkloadSerializer(serializers.Serializer):
    items = serializers.IntegerField(help_text="Segments, or whole documents")
    items_available = serializers.IntegerField()
    segments = serializers.IntegerField()
    systems = serializers.IntegerField()
    screens = serializers.IntegerField()
    screens_judged_twice = serializers.IntegerField()
    judgements = serializers.IntegerField()
    checks = serializers.IntegerField()
    equal_outputs = serializers.IntegerField()
    hours = serializers.FloatField()
    annotators_needed = serializers.IntegerField()


class StartedCampaignSerializer(CampaignSerializer):
    links = serializers.SerializerMethodField()

    class Meta(CampaignSerializer.Meta):
        fields = [*CampaignSerializer.Meta.fields, "links"]

    @extend_schema_field(serializers.ListField(child=serializers.CharField()))
    def get_links(self, campaign: Campaign) -> list[str | None]:
        return [annotator.link for annotator in campaign.annotators if annotator.link]


class Workload(AccountView):
    @extend_schema(request=DesignSerializer, responses=WorkloadSerializer)
    def post(self, request: Request, name: str) -> Response:
        """How much work these choices would make. Nothing is changed."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(DesignSerializer, request.data)
        design = chosen_design(fields, campaign.protocol)
        return Response(WorkloadSerializer(planning.workload(campaign, design)).data)


class Start(AccountView):
    @extend_schema(request=DesignSerializer, responses=StartedCampaignSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Start a draft, and get the annotators' links."""
        draft = self.campaign(Role.ORGANISER)
        fields = validated(DesignSerializer, request.data)
        campaign = campaigns.start(
            draft,
            chosen_design(fields, draft.protocol),
            split_pair(fields["lang"]) if fields["lang"] else None,
            transfers.uploaded_suggestions(fields),
        )
        return Response(StartedCampaignSerializer(campaign).data)


urlpatterns = [
    path("workload/", Workload.as_view(), name="workload"),
    path("start/", Start.as_view(), name="start"),
]
