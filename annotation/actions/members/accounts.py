"""Accounts of organisers and researchers."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from sesame.utils import get_query_string

from annotation.actions import audit
from annotation.actions.members import keys
from annotation.errors import InputError
from annotation.models import ApiToken

FIRST_ORGANISER = "organiser"
COMMAND_LINE = "Command line"
LONGEST_TOKEN_NAME, MOST_TOKENS = 80, 50


def first_organiser() -> User:
    """The site's administrator, made on first use. It has no password until its owner sets one."""
    administrator = User.objects.filter(is_superuser=True, is_active=True).order_by("id").first()
    return administrator or User.objects.create_superuser(FIRST_ORGANISER, "", None)


def named_user(username: str | None) -> User:
    if username is None:
        return first_organiser()
    try:
        return User.objects.get(username=username)
    except User.DoesNotExist:
        raise InputError(f"There is no account called {username}.") from None


def sign_in_link(user: User) -> str:
    return settings.BASE_URL + reverse("sign-in-link") + get_query_string(user)


@transaction.atomic
def renew_token(user: User) -> str:
    """Make a token in place of the last one that the command line made."""
    user.tokens.filter(name=COMMAND_LINE).delete()
    return make_token(user, COMMAND_LINE)


@transaction.atomic
def make_token(user: User, name: str) -> str:
    if not (0 < len(name) <= LONGEST_TOKEN_NAME and name.isprintable()):
        raise InputError(f"Name the token, in up to {LONGEST_TOKEN_NAME} characters.")
    if user.tokens.count() >= MOST_TOKENS:
        raise InputError(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    token = keys.new_key()
    ApiToken.objects.create(user=user, name=name, digest=keys.digest(token))
    audit.record(None, "Made an API token", note=user.username)
    return token


@transaction.atomic
def revoke_token(user: User, number: int) -> None:
    if not user.tokens.filter(pk=number).delete()[0]:
        raise InputError("You have no such token.")
    audit.record(None, "Revoked an API token", note=user.username)
