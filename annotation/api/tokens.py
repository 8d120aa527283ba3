"""Accounts prove who they are with a token."""

from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation.actions.members.keys import digest
from annotation.models import ApiToken


class DigestedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.filter(user__is_active=True).select_related("user")
        if token := tokens.filter(digest=digest(key)).first():
            return token.user, token
        raise AuthenticationFailed("This token is not known, or has been revoked.")
