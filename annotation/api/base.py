from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotation import access
from annotation.models import Campaign, Role


class AccountView(GenericAPIView):
    """For organisers and researchers, signed in by token or session."""

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def campaign(self, role: Role) -> Campaign:
        return access.campaign_for(self.user, self.kwargs["name"], role)

    def listed(self, rows: QuerySet[Any], serializer: type[Serializer]) -> Response:
        """The page of these rows that the request asks for."""
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)
