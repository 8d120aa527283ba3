"""What an annotator's browser calls."""

from typing import cast, get_args

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.actions.work import claiming, judging, screens, training
from annotation.api.authentication import IsAnnotator, LinkAuthentication
from annotation.api.parsing import LARGEST_ID, JSONParser, validated
from annotation.models import Member, Status, Step
from annotation.models.work import TRAINING
from annotation.protocols.question import Reason

ANSWERED_PAGE = 20


class MediaSerializer(serializers.Serializer):
    url = serializers.CharField()
    type = serializers.CharField()


class OriginalSerializer(serializers.Serializer):
    source = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    references = serializers.ListField(child=serializers.CharField())
    media = MediaSerializer(required=False)


class ShownOutputSerializer(serializers.Serializer):
    text = serializers.CharField()
    suggestions = serializers.ListField(child=serializers.DictField(), required=False)


class TaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    segments = OriginalSerializer(many=True, help_text="One, or all of a document's")
    outputs = ShownOutputSerializer(many=True, help_text="Segment by segment, in screen order")
    before = OriginalSerializer(many=True)
    after = OriginalSerializer(many=True)
    note = serializers.CharField(required=False, help_text="Guidance for this screen")
    training = serializers.ChoiceField([step.value for step in TRAINING], required=False)
    language = serializers.DictField(required=False, help_text="If it is not the campaign's")


class MissSerializer(serializers.Serializer):
    question = serializers.CharField(allow_blank=True)
    reason = serializers.ChoiceField(get_args(Reason))
    output = serializers.IntegerField(allow_null=True, help_text="Its place on screen, from 0")
    text = serializers.CharField(allow_blank=True, help_text="The words that you marked")


class FeedbackSerializer(serializers.Serializer):
    right = serializers.BooleanField()
    tries_left = serializers.IntegerField(help_text="Unless it is 0, answer again with a new key")
    misses = MissSerializer(many=True)
    explanation = serializers.CharField(allow_blank=True)
    solution = serializers.DictField(required=False, help_text="After the last wrong try")


class HeldTaskSerializer(TaskSerializer):
    answers = serializers.DictField(required=False, help_text="A tutorial screen's last attempt")
    feedback = FeedbackSerializer(required=False)


class AnsweredTaskSerializer(TaskSerializer):
    answers = serializers.DictField()
    flag = serializers.CharField(allow_blank=True)
    comment = serializers.CharField(allow_blank=True)


class AnsweredSerializer(serializers.Serializer):
    tasks = AnsweredTaskSerializer(many=True)


class AnsweredQuerySerializer(serializers.Serializer):
    before = serializers.IntegerField(
        required=False, min_value=0, max_value=LARGEST_ID, help_text="A task's id"
    )


class ClaimSerializer(serializers.Serializer):
    tasks = HeldTaskSerializer(many=True)
    situation = serializers.ChoiceField(claiming.SITUATIONS)
    answered = serializers.IntegerField()


class SubmissionSerializer(serializers.Serializer):
    task = serializers.IntegerField(min_value=0, max_value=LARGEST_ID)
    key = serializers.UUIDField(help_text="New for each answer, and the same for each resend")
    answers = serializers.DictField(required=False, help_text="One value per output on screen")
    flag = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    comment = serializers.CharField(required=False, allow_blank=True, max_length=10_000)
    active_seconds = serializers.FloatField(required=False, min_value=0, max_value=1e9)
    idle_seconds = serializers.FloatField(required=False, min_value=0, max_value=1e9)
    protocol_version = serializers.IntegerField(required=False, min_value=1)


class ReceiptSerializer(serializers.Serializer):
    status = serializers.ChoiceField([Status.SCORED, Status.SURPLUS, Status.FLAGGED])
    revision = serializers.IntegerField()
    state = serializers.CharField(help_text="The campaign's: open, paused or closed")
    tasks = TaskSerializer(many=True, help_text="Newly leased, beside those already in hand")
    feedback = FeedbackSerializer(required=False, help_text="For a tutorial screen")


class AnnotatorView(APIView):
    authentication_classes = [LinkAuthentication]
    permission_classes = [IsAnnotator]
    parser_classes = [JSONParser]

    @property
    def annotator(self) -> Member:
        return cast(Member, self.request.auth)


class Claim(AnnotatorView):
    @extend_schema(request=None, responses=ClaimSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Renew your leases and get every task that you hold, leasing more if few are left."""
        leases = claiming.claim(self.annotator)
        situation = claiming.situation(self.annotator, len(leases))
        again = training.screens_to_retry(self.annotator) if situation == Step.TUTORIAL else []
        return Response(
            {
                "tasks": again + screens.screens(self.annotator.campaign, leases),
                "situation": situation,
                "answered": self.annotator.answered,
            }
        )


class Judgements(AnnotatorView):
    @extend_schema(request=SubmissionSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Store an answer. A resend changes nothing; a new key for the same task revises it."""
        # A valid answer is stored, whatever else came with it.
        submission = judging.Submission(
            **validated(SubmissionSerializer, request.data, spare_fields=True)
        )
        judgement, leases = judging.submit(self.annotator, submission)
        receipt = {
            "status": judgement.shown_status,
            "revision": judgement.revision,
            "state": self.annotator.campaign.state,
            "tasks": screens.screens(self.annotator.campaign, leases),
        }
        if judgement.assignment.task.training == Step.TUTORIAL:
            receipt["feedback"] = training.feedback(self.annotator, judgement)
        return Response(receipt)

    @extend_schema(parameters=[AnsweredQuerySerializer], responses=AnsweredSerializer)
    def get(self, request: Request, name: str) -> Response:
        """Your own answered tasks, newest first, 20 at a time."""
        before = validated(AnsweredQuerySerializer, request.query_params).get("before")
        return Response({"tasks": screens.answered_screens(self.annotator, before, ANSWERED_PAGE)})


urlpatterns = [
    path("claim/", Claim.as_view(), name="claim"),
    path("judgements/", Judgements.as_view(), name="judgements"),
]
