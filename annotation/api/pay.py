"""The payment sheet."""

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.actions.running.paying import payment_sheet
from annotation.api.base import AccountView
from annotation.api.parsing import validated
from annotation.models import Role
from annotation.reports.exports import pay
from annotation.transfers import attachment


class PayQuerySerializer(serializers.Serializer):
    rate = serializers.DecimalField(max_digits=14, decimal_places=4)
    per = serializers.ChoiceField(pay.UNITS)
    format = serializers.ChoiceField(list(pay.WRITERS), default="csv")


class Pay(AccountView):
    @extend_schema(parameters=[PayQuerySerializer], responses=OpenApiTypes.BINARY)
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """What each annotator is owed at this rate."""
        campaign = self.campaign(Role.ORGANISER)
        query = validated(PayQuerySerializer, request.query_params)
        return attachment(payment_sheet(campaign, **query))


urlpatterns = [path("pay/", Pay.as_view(), name="pay")]
