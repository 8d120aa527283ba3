"""Sessions and sign-in links made on one machine must be good on all the others."""

import os
import sys

from django.conf import settings

from annotation.actions.members.keys import digest
from annotation.errors import InputError
from annotation.models import SecretKey
from evalsite import environment


def is_agreed() -> bool:
    return not SecretKey.objects.exclude(digest=digest(settings.SECRET_KEY)).exists()


def agree() -> None:
    """Call this before importing django-sesame, which derives its own keys as it loads."""
    given = bool(os.environ.get("EVALSITE_SECRET_KEY"))
    own = {"digest": digest(settings.SECRET_KEY), "generated": "" if given else settings.SECRET_KEY}
    shared, _ = SecretKey.objects.get_or_create(pk=1, defaults=own)
    if is_agreed():
        return
    if given:
        SecretKey.objects.update(**own)
        print(
            "EVALSITE_SECRET_KEY is not the key that this site last used, so accounts must sign in"
            " again. Give every machine the same one.",
            file=sys.stderr,
        )
    elif shared.generated:
        settings.SECRET_KEY = shared.generated
        environment.replace_secret_key(shared.generated)
    else:
        raise InputError(
            "This site's secret key comes from EVALSITE_SECRET_KEY, which is not set here. Give"
            " every machine the same one. If it is lost, set a new one."
        )
