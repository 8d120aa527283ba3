"""Disagreements and final answers."""

from django.http import Http404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.running import adjudicating
from annotation.api.base import AccountView
from annotation.api.parsing import JSONParser, validated
from annotation.models import Campaign, Role, Task
from annotation.reports.desk.disagreements import disagreements


class DisagreementsQuerySerializer(serializers.Serializer):
    adjudicated = serializers.BooleanField(default=False)
    page = serializers.IntegerField(required=False)


class FinalAnswerSerializer(serializers.Serializer):
    answers = serializers.DictField(required=False, help_text="One value for each output")
    judgement = serializers.IntegerField(required=False, help_text="Or take this one's answers")
    note = serializers.CharField(required=False, allow_blank=True)


class Disagreements(AccountView):
    @extend_schema(
        operation_id="disagreements_list",
        parameters=[DisagreementsQuerySerializer],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, name: str) -> Response:
        """The tasks whose annotators disagree, worst first."""
        campaign = self.campaign(Role.ORGANISER)
        query = validated(DisagreementsQuerySerializer, request.query_params)
        page = self.paginate_queryset(disagreements(campaign, query["adjudicated"])) or []
        return self.get_paginated_response(adjudicating.listed(campaign, page))


class FinalAnswer(AccountView):
    parser_classes = [JSONParser]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str, task: int) -> Response:
        """The screen, its scored judgements, and its final answer if it has one."""
        return Response(adjudicating.case(*self.subject()))

    @extend_schema(request=FinalAnswerSerializer, responses=OpenApiTypes.OBJECT)
    def put(self, request: Request, name: str, task: int) -> Response:
        """Store a final answer. The annotators' own stay as they are."""
        subject = self.subject()
        adjudicating.adjudicate(*subject, **validated(FinalAnswerSerializer, request.data))
        return Response(adjudicating.case(*subject))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str, task: int) -> Response:
        adjudicating.reopen(*self.subject())
        return Response(status=status.HTTP_204_NO_CONTENT)

    def subject(self) -> tuple[Campaign, Task]:
        campaign = self.campaign(Role.ORGANISER)
        if task := adjudicating.task_called(campaign, self.kwargs["task"]):
            return campaign, task
        raise Http404("There is no such task.")


urlpatterns = [
    path("disagreements/", Disagreements.as_view(), name="disagreements"),
    path("disagreements/<int:task>/", FinalAnswer.as_view(), name="final-answer"),
]
