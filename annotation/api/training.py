"""Gold items, the tutorial and the qualification round, for organisers."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.setup import gold
from annotation.api.annotating import TaskSerializer
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.models import Campaign, GoldItem, Mark, Role, Step, Use


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text=help_text
    )


class TrainingSerializer(serializers.Serializer):
    tutorial = serializers.BooleanField(required=False, default=None)
    qualification = serializers.BooleanField(required=False, default=None)
    pass_mark = serializers.IntegerField(required=False, min_value=0, max_value=100, help_text="%")


class LessonSerializer(serializers.Serializer):
    use = serializers.ChoiceField(Use.choices)
    answers = serializers.DictField(help_text="The expected ones, with one value per output")
    hint = _text("Shown above a tutorial screen")
    explanation = _text("Shown after an attempt in the tutorial")
    tolerance = serializers.IntegerField(
        required=False, allow_null=True, help_text="Points on a scale; a fifth of it by default"
    )
    severity = serializers.BooleanField(required=False, help_text="Must match; true by default")
    category = serializers.BooleanField(required=False, help_text="Must match; false by default")
    other_errors = serializers.IntegerField(required=False, help_text="Further marks allowed")


class GoldDraftSerializer(LessonSerializer):
    segment = _text("A segment's id. Without one, give the texts.")
    systems = serializers.ListField(child=serializers.CharField(), required=False)
    source = _text("Typed")  # type: ignore[assignment]
    reference = _text("Typed")
    outputs = serializers.ListField(child=_text("Typed"), required=False)
    language = _text("Of all the typed texts, if they are not in the campaign's languages")


class GoldItemSerializer(GoldDraftSerializer):
    id = serializers.IntegerField()
    screen = TaskSerializer()


class MarkSerializer(serializers.Serializer):
    annotator = serializers.CharField(source="annotator.name")
    right = serializers.IntegerField()
    asked = serializers.IntegerField()
    qualified = serializers.BooleanField()


class Training(AccountView):
    @extend_schema(responses=TrainingSerializer)
    def get(self, request: Request, name: str) -> Response:
        """Whether annotators must do the tutorial and the qualification round before they work."""
        return _settings(self.campaign(Role.ORGANISER))

    @extend_schema(request=TrainingSerializer, responses=TrainingSerializer)
    def patch(self, request: Request, name: str) -> Response:
        """Turn either on or off, or set the pass mark."""
        campaign = self.campaign(Role.ORGANISER)
        gold.set_up(campaign, **validated(TrainingSerializer, request.data))
        return _settings(campaign)


class BuiltIn(AccountView):
    @extend_schema(request=None, responses=TrainingSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Add the built-in tutorial for this campaign's questions, and turn the tutorial on."""
        campaign = self.campaign(Role.ORGANISER)
        gold.add_built_in(campaign)
        return _settings(campaign)


class Marks(AccountView):
    @extend_schema(responses=MarkSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """How everyone did who has finished the qualification round."""
        return self.listed(Mark.objects.in_campaign(self.campaign(Role.ORGANISER)), MarkSerializer)


class Qualified(AccountView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, name: str, member: str) -> Response:
        """Count an annotator as qualified, whatever their mark."""
        gold.let_through(self.campaign(Role.ORGANISER), member)
        return Response(status=status.HTTP_204_NO_CONTENT)


class GoldItems(AccountView):
    @extend_schema(responses=GoldItemSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """The gold items, in the order in which a tutorial shows them."""
        campaign = self.campaign(Role.ORGANISER)
        page = self.paginate_queryset(campaign.gold_items.select_related("task")) or []
        return self.get_paginated_response(gold.described(campaign, page))

    @extend_schema(request=GoldDraftSerializer, responses={201: GoldItemSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Make a gold item from a segment, or from texts of your own."""
        campaign = self.campaign(Role.ORGANISER)
        item = gold.add(campaign, gold.Draft.checked(validated(GoldDraftSerializer, request.data)))
        return Response(gold.described(campaign, [item])[0], status.HTTP_201_CREATED)


class OneGoldItem(AccountView):
    def item(self, number: int) -> tuple[Campaign, GoldItem]:
        campaign = self.campaign(Role.ORGANISER)
        return campaign, get_object_or_404(campaign.gold_items, pk=number)

    @extend_schema(request=LessonSerializer, responses=GoldItemSerializer)
    def put(self, request: Request, name: str, number: int) -> Response:
        """Replace all of a gold item but its texts."""
        campaign, item = self.item(number)
        lesson = gold.Lesson.checked(validated(LessonSerializer, request.data))
        return Response(gold.described(campaign, [gold.change(campaign, item.pk, lesson)])[0])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str, number: int) -> Response:
        """Remove a gold item. Answers to it are kept, but no longer count."""
        campaign, item = self.item(number)
        gold.remove(campaign, item.pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _settings(campaign: Campaign) -> Response:
    steps = {step.value: step in campaign.steps for step in (Step.TUTORIAL, Step.QUALIFICATION)}
    return Response(steps | {"pass_mark": campaign.pass_mark})


urlpatterns = [
    path("training/", Training.as_view(), name="training"),
    path("training/built-in/", BuiltIn.as_view(), name="built-in-tutorial"),
    path("training/marks/", Marks.as_view(), name="marks"),
    path("members/<slug:member>/qualified/", Qualified.as_view(), name="qualified"),
    path("gold/", GoldItems.as_view(), name="gold-items"),
    path("gold/<int:number>/", OneGoldItem.as_view(), name="gold-item"),
]
