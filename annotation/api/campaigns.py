"""Setting up and running a campaign."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, transfers
from annotation.actions.importing import files
from annotation.actions.running.grouping import set_group
from annotation.actions.setup import campaigns, planning
from annotation.api import serializers
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.languages import split_pair
from annotation.models import Role
from annotation.reports.progress import progress
from annotation.reports.texts import aligned_rows


class Campaigns(AccountView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="campaigns_list", responses=serializers.CampaignSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """The campaigns that you organise or research."""
        page = self.paginate_queryset(access.campaigns_for(self.user, Role.RESEARCHER))
        return self.get_paginated_response(serializers.CampaignSerializer(page, many=True).data)

    @extend_schema(
        request=serializers.UploadSerializer,
        responses={201: serializers.UploadedSerializer},
    )
    def post(self, request: Request) -> Response:
        """Make a campaign from files. With a protocol it starts at once."""
        access.require_campaign_creator(self.user)
        fields = validated(serializers.UploadSerializer, request.data)
        given = (fields["name"], transfers.uploads(fields), serializers.given_hints(fields))
        if "protocol" in fields or "protocol_file" in fields:
            design, spans = (
                serializers.chosen_design(fields),
                transfers.uploaded_suggestions(fields),
            )
            made = files.import_and_start(*given, design, spans, self.user)
        else:
            made = files.import_new(*given, self.user)
        return Response(serializers.uploaded(*made), status.HTTP_201_CREATED)


class OneCampaign(AccountView):
    @extend_schema(responses=serializers.CampaignSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(serializers.CampaignSerializer(self.campaign(Role.RESEARCHER)).data)

    @extend_schema(
        request=serializers.CampaignChangeSerializer, responses=serializers.CampaignSerializer
    )
    def patch(self, request: Request, name: str) -> Response:
        """Pause, close or reopen the campaign, correct its languages, or set its group."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(serializers.CampaignChangeSerializer, request.data)
        with transaction.atomic():
            if "state" in fields:
                campaign = campaigns.set_state(campaign, fields["state"])
            if "group" in fields:
                set_group(campaign, fields["group"])
            if "lang" in fields:
                campaigns.correct_languages(campaign, split_pair(fields["lang"]))
        return Response(serializers.CampaignSerializer(campaign).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Discard a draft. A campaign that has started cannot be deleted."""
        campaigns.discard_draft(self.campaign(Role.ORGANISER))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Segments(AccountView):
    @extend_schema(responses=serializers.SegmentSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """The uploaded texts, aligned."""
        dataset = self.campaign(Role.RESEARCHER).dataset
        page = self.paginate_queryset(dataset.segments.order_by("number")) or []
        rows = serializers.SegmentSerializer(aligned_rows(dataset, page), many=True)
        return self.get_paginated_response(rows.data)


class Workload(AccountView):
    @extend_schema(request=serializers.DesignSerializer, responses=serializers.WorkloadSerializer)
    def post(self, request: Request, name: str) -> Response:
        """How much work these choices would make. Nothing is changed."""
        campaign = self.campaign(Role.ORGANISER)
        fields = validated(serializers.DesignSerializer, request.data)
        design = serializers.chosen_design(fields, campaign.protocol)
        return Response(serializers.WorkloadSerializer(planning.workload(campaign, design)).data)


class Start(AccountView):
    @extend_schema(
        request=serializers.DesignSerializer, responses=serializers.StartedCampaignSerializer
    )
    def post(self, request: Request, name: str) -> Response:
        """Start a draft, and get the annotators' links."""
        draft = self.campaign(Role.ORGANISER)
        fields = validated(serializers.DesignSerializer, request.data)
        campaign = campaigns.start(
            draft,
            serializers.chosen_design(fields, draft.protocol),
            split_pair(fields["lang"]) if fields["lang"] else None,
            transfers.uploaded_suggestions(fields),
        )
        return Response(serializers.StartedCampaignSerializer(campaign).data)


class Progress(AccountView):
    @extend_schema(responses=serializers.ProgressSerializer)
    def get(self, request: Request, name: str) -> Response:
        campaign = self.campaign(Role.RESEARCHER)
        return Response(serializers.ProgressSerializer(progress(campaign)).data)
