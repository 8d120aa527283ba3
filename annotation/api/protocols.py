"""A campaign's protocol, as JSON with the same keys as its TOML."""

from django.http import Http404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.setup.protocols import save_protocol
from annotation.api.base import AccountView
from annotation.api.parsing import JSONParser
from annotation.models import Campaign, Role
from annotation.protocols.protocol import Protocol


class CampaignProtocol(AccountView):
    parser_classes = [JSONParser]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str) -> Response:
        return _definition(self.campaign(Role.RESEARCHER))

    @extend_schema(request=OpenApiTypes.OBJECT, responses=OpenApiTypes.OBJECT)
    def put(self, request: Request, name: str) -> Response:
        """Save a new version. Once the campaign has started, only guidance and looks may change."""
        campaign = self.campaign(Role.ORGANISER)
        return _definition(save_protocol(campaign, Protocol.checked(request.data)))


def _definition(campaign: Campaign) -> Response:
    if campaign.protocol_version is None:
        raise Http404("This draft has no protocol yet.")
    return Response(campaign.protocol_version.definition)


urlpatterns = [path("protocol/", CampaignProtocol.as_view(), name="protocol")]
