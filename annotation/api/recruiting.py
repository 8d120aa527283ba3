"""The join link, consent and the questionnaire."""

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.members import recruiting
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.models import Recruitment, Role
from annotation.transfers import attachment, exported_participants


class JoinLinkSerializer(serializers.ModelSerializer):
    link = serializers.CharField(read_only=True, allow_null=True)
    places_taken = serializers.IntegerField(read_only=True)
    checks_warning = serializers.SerializerMethodField(help_text="Empty if the checks are enough")
    codes = serializers.DictField(
        child=serializers.CharField(max_length=100, allow_blank=True),
        required=False,
        help_text="For done, failed, no_consent and no_work",
    )

    class Meta:
        model = Recruitment
        fields = [
            *("link", "open", "most_people", "places_taken", "screens_each", "platform"),
            *("id_parameter", "secret_parameter", "return_address", "codes", "checks_warning"),
        ]

    def get_checks_warning(self, recruitment: Recruitment) -> str:
        return recruiting.checks_warning(recruitment)


class WelcomeQuestionSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=1000)
    choices = serializers.ListField(child=serializers.CharField(max_length=1000), required=False)


class WelcomeSerializer(serializers.Serializer):
    consent = serializers.CharField(max_length=20_000, allow_blank=True)
    questions = WelcomeQuestionSerializer(many=True)


class JoinLink(AccountView):
    @extend_schema(responses=JoinLinkSerializer)
    def get(self, request: Request, name: str) -> Response:
        recruitment = recruiting.recruitment_of(self.campaign(Role.ORGANISER))
        return Response(JoinLinkSerializer(recruitment).data)

    @extend_schema(request=JoinLinkSerializer, responses=JoinLinkSerializer)
    def patch(self, request: Request, name: str) -> Response:
        """Make the join link, or change its settings."""
        campaign = self.campaign(Role.ORGANISER)
        changes = validated(JoinLinkSerializer, request.data)
        return Response(JoinLinkSerializer(recruiting.set_join_link(campaign, changes)).data)

    @extend_schema(request=None, responses=JoinLinkSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Replace the join link. The old one stops working."""
        renewed = recruiting.renew_join_link(self.campaign(Role.ORGANISER))
        return Response(JoinLinkSerializer(renewed).data)


class Welcome(AccountView):
    @extend_schema(responses=WelcomeSerializer)
    def get(self, request: Request, name: str) -> Response:
        recruitment = recruiting.recruitment_of(self.campaign(Role.ORGANISER))
        return Response(WelcomeSerializer(recruitment).data)

    @extend_schema(request=WelcomeSerializer, responses=WelcomeSerializer)
    def put(self, request: Request, name: str) -> Response:
        """Set the consent text and the questionnaire. An empty one is not asked."""
        campaign = self.campaign(Role.ORGANISER)
        saved = recruiting.set_welcome(campaign, **validated(WelcomeSerializer, request.data))
        return Response(WelcomeSerializer(saved).data)


class Participants(AccountView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """Participant ids, endings, consent and questionnaire answers."""
        campaign = self.campaign(Role.ORGANISER)
        return attachment(exported_participants(campaign))


urlpatterns = [
    path("join-link/", JoinLink.as_view(), name="join-link"),
    path("consent/", Welcome.as_view(), name="consent"),
    path("participants/", Participants.as_view(), name="participants"),
]
