"""Changing a running campaign's work: who gets what, and what counts."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.running import excluding, late_systems, sharing, withdrawing
from annotation.actions.setup import copying
from annotation.api.base import AccountView
from annotation.api.campaigns import CampaignSerializer
from annotation.api.parsing import JSONParser, validated
from annotation.models import Campaign, Role
from annotation.reports.desk.shortfall import shortfall


def _quota(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, allow_null=True, help_text=help_text)


class SharingSerializer(serializers.Serializer):
    fixed_lists = serializers.BooleanField(required=False, help_text="Or else a shared pool")
    quota = _quota("Screens per annotator; null for no limit")
    lease_minutes = serializers.FloatField(required=False)
    judgements_per_item = serializers.IntegerField(required=False, help_text="It can only go up")
    budget = _quota("Items to judge; null for all. It can only go up")


class ShortfallSerializer(serializers.Serializer):
    nobody_allowed = serializers.IntegerField()
    beyond_quotas = serializers.IntegerField()
    unlisted = serializers.IntegerField()
    warning = serializers.CharField(help_text="Empty if the present annotators can finish")


class WorkSerializer(SharingSerializer):
    shortfall = ShortfallSerializer(help_text="Judgements that nobody will be asked for")
    withdrawn_segments = serializers.ListField(child=serializers.CharField())
    systems_without_work = serializers.ListField(child=serializers.CharField())


class TermsSerializer(serializers.Serializer):
    quota = _quota("Screens; null for the campaign's quota")
    own_systems = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="They never judge these"
    )


class StandingSerializer(TermsSerializer):
    name = serializers.CharField()
    excluded = serializers.BooleanField()


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(default="", allow_blank=True, help_text="For the audit log")


class LateSystemSerializer(serializers.Serializer):
    system = serializers.CharField()


class WithdrawalSerializer(serializers.Serializer):
    segment = serializers.CharField(help_text="Its id. Any that share its screen go with it.")


class CopySerializer(serializers.Serializer):
    name = serializers.CharField()
    with_texts = serializers.BooleanField(default=False)


class OrganiserView(AccountView):
    parser_classes = [JSONParser]

    @property
    def own(self) -> Campaign:
        """The campaign, for its organiser. It is read anew each time, so it shows a change."""
        return self.campaign(Role.ORGANISER)

    def work(self) -> Response:
        campaign = self.own
        state = dict(sharing.sharing_of(campaign)) | {
            "shortfall": shortfall(campaign),
            "withdrawn_segments": campaign.dataset.withdrawn,
            "systems_without_work": [one.name for one in late_systems.waiting_systems(campaign)],
        }
        return Response(WorkSerializer(state).data)


class Work(OrganiserView):
    @extend_schema(responses=WorkSerializer)
    def get(self, request: Request, name: str) -> Response:
        """How work is shared out, and whether the present annotators can finish it."""
        return self.work()

    @extend_schema(request=SharingSerializer, responses=WorkSerializer)
    def patch(self, request: Request, name: str) -> Response:
        sharing.change_sharing(self.own, **validated(SharingSerializer, request.data))
        return self.work()


class Deal(OrganiserView):
    @extend_schema(request=None, responses=WorkSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Even out the fixed lists, giving newcomers theirs."""
        sharing.deal_again(self.own)
        return self.work()


class AddSystem(OrganiserView):
    @extend_schema(request=LateSystemSerializer, responses=WorkSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Lay out work for one of `systems_without_work`."""
        late_systems.add_system(self.own, validated(LateSystemSerializer, request.data)["system"])
        return self.work()


class Withdraw(OrganiserView):
    @extend_schema(request=WithdrawalSerializer, responses=WorkSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Take a segment out of the pool and the report."""
        withdrawing.withdraw(self.own, validated(WithdrawalSerializer, request.data)["segment"])
        return self.work()


class Restore(OrganiserView):
    @extend_schema(request=WithdrawalSerializer, responses=WorkSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Bring a withdrawn segment back."""
        withdrawing.restore(self.own, validated(WithdrawalSerializer, request.data)["segment"])
        return self.work()


class Terms(OrganiserView):
    @extend_schema(responses=StandingSerializer)
    def get(self, request: Request, name: str, member: str) -> Response:
        return Response(StandingSerializer(excluding.annotator_called(self.own, member)).data)

    @extend_schema(request=TermsSerializer, responses=StandingSerializer)
    def patch(self, request: Request, name: str, member: str) -> Response:
        """Set an annotator's quota, or their own team's systems."""
        changed = sharing.change_terms(self.own, member, **validated(TermsSerializer, request.data))
        return Response(StandingSerializer(changed).data)


class Exclusion(OrganiserView):
    @extend_schema(request=ReasonSerializer, responses=StandingSerializer)
    def put(self, request: Request, name: str, member: str) -> Response:
        """Exclude an annotator. Their answers are kept but not scored, and their places reopen."""
        excluded = excluding.exclude(self.own, member, **validated(ReasonSerializer, request.data))
        return Response(StandingSerializer(excluded).data)

    @extend_schema(responses={200: StandingSerializer})
    def delete(self, request: Request, name: str, member: str) -> Response:
        """Reinstate an annotator. Answers that have replaced theirs become surplus."""
        return Response(StandingSerializer(excluding.reinstate(self.own, member)).data)


class Release(OrganiserView):
    @extend_schema(request=None, responses=WorkSerializer)
    def post(self, request: Request, name: str, member: str) -> Response:
        """Take back what an annotator has in hand, and give the rest of their list to others."""
        sharing.release(self.own, member)
        return self.work()


class Copy(OrganiserView):
    @extend_schema(request=CopySerializer, responses={201: CampaignSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Make a draft with this campaign's protocol and settings."""
        original, fields = self.own, validated(CopySerializer, request.data)
        draft = copying.copy_campaign(original, **fields, organiser=self.user)
        return Response(CampaignSerializer(draft).data, status.HTTP_201_CREATED)


urlpatterns = [
    path("work/", Work.as_view(), name="work"),
    path("work/deal/", Deal.as_view(), name="deal"),
    path("work/add-system/", AddSystem.as_view(), name="add-system"),
    path("work/withdraw/", Withdraw.as_view(), name="withdraw"),
    path("work/restore/", Restore.as_view(), name="restore"),
    path("members/<slug:member>/work/", Terms.as_view(), name="terms"),
    path("members/<slug:member>/exclusion/", Exclusion.as_view(), name="exclusion"),
    path("members/<slug:member>/release/", Release.as_view(), name="release"),
    path("copy/", Copy.as_view(), name="copy"),
]
