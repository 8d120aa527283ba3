"""Tokens, the audit log, erasing and deleting."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.members import accounts, erasing
from annotation.actions.setup import deleting
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.models import ApiToken, AuditEntry, Role


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class NewTokenSerializer(serializers.Serializer):
    name = serializers.CharField()
    token = serializers.CharField(read_only=True, help_text="It is not shown again")


class AuditEntrySerializer(serializers.ModelSerializer):
    actor = serializers.CharField(source="actor.username", allow_null=True)

    class Meta:
        model = AuditEntry
        fields = ["created_at", "actor", "action", "member", "note"]


class DeletionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The campaign's name once more")


class Tokens(AccountView):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        return self.listed(self.user.tokens.all(), TokenSerializer)

    @extend_schema(request=NewTokenSerializer, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        name = validated(NewTokenSerializer, request.data)["name"]
        token = accounts.make_token(self.user, name)
        return Response({"name": name, "token": token}, status.HTTP_201_CREATED)


class OneToken(AccountView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, number: int) -> Response:
        """Revoke one of your tokens."""
        accounts.revoke_token(self.user, number)
        return Response(status=status.HTTP_204_NO_CONTENT)


class AuditLog(AccountView):
    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Who changed what, newest first."""
        entries = self.campaign(Role.ORGANISER).audit_entries.select_related("actor")
        return self.listed(entries, AuditEntrySerializer)


class Erase(AccountView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, name: str, member: str) -> Response:
        """Remove for good what identifies an annotator. Their judgements stay."""
        erasing.erase_annotator(self.campaign(Role.ORGANISER), member)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Delete(AccountView):
    @extend_schema(request=DeletionSerializer, responses={204: None})
    def post(self, request: Request, name: str) -> Response:
        """Delete the campaign and its judgements for good. Export its archive first."""
        campaign = self.campaign(Role.ORGANISER)
        deleting.delete_campaign(campaign, validated(DeletionSerializer, request.data)["name"])
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path("audit/", AuditLog.as_view(), name="audit"),
    path("members/<slug:member>/erase/", Erase.as_view(), name="erase"),
    path("delete/", Delete.as_view(), name="delete"),
]
site_urlpatterns = [
    path("tokens/", Tokens.as_view(), name="tokens"),
    path("tokens/<int:number>/", OneToken.as_view(), name="token"),
]
