"""A campaign's goal, and the verdict on it."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions import goals
from annotation.api.base import AccountView
from annotation.api.parsing import JSONParser, validated
from annotation.models import Campaign, Role
from annotation.protocols.goal import AIMS, Goal


class GoalSerializer(serializers.Serializer):
    aim = serializers.ChoiceField(list(AIMS))
    baseline = serializers.CharField(required=False, allow_blank=True, help_text="A system's name")
    criterion = serializers.CharField(required=False, allow_blank=True)
    margin = serializers.FloatField(
        required=False, allow_null=True, help_text="A gap that does not matter; null for the usual"
    )
    adaptive = serializers.BooleanField(required=False)
    closes_itself = serializers.BooleanField(required=False)


class GoalAndVerdictSerializer(serializers.Serializer):
    goal = GoalSerializer(allow_null=True)
    verdict = serializers.DictField(allow_null=True, help_text="Null until it is worked out")


class CampaignGoal(AccountView):
    parser_classes = [JSONParser]

    @extend_schema(responses=GoalAndVerdictSerializer)
    def get(self, request: Request, name: str) -> Response:
        """The goal, and the verdict as of its `counted_at`."""
        return _described(self.campaign(Role.RESEARCHER))

    @extend_schema(request=GoalSerializer, responses=GoalAndVerdictSerializer)
    def put(self, request: Request, name: str) -> Response:
        """Set the goal, before or after the start. What is left out takes its default."""
        campaign = self.campaign(Role.ORGANISER)
        goal = Goal.checked(validated(GoalSerializer, request.data))
        return _described(goals.set_goal(campaign, goal))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Take the goal away. Resting work is handed out again."""
        goals.set_goal(self.campaign(Role.ORGANISER), None)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _described(campaign: Campaign) -> Response:
    return Response({"goal": campaign.goal_definition, "verdict": goals.verdict_of(campaign)})


urlpatterns = [path("goal/", CampaignGoal.as_view(), name="goal")]
