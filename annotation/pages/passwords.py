"""Resetting a forgotten password by email."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse_lazy
from django.utils import timezone

from annotation.actions import audit
from annotation.actions.members import mailing, throttling

ASKED = "Was sent a link to reset the password"
PAUSE = timedelta(minutes=5)


class ForgottenForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        """A stranger must not be able to fill someone's inbox."""
        return filter(_takes_turn, super().get_users(email))


@transaction.atomic
def _takes_turn(user: Any) -> bool:
    User.objects.select_for_update().get(pk=user.pk)  # requests may come together
    if user.audit_entries.filter(action=ASKED, created_at__gt=timezone.now() - PAUSE).exists():
        return False
    audit.record(None, ASKED, by=user)
    return True


def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None) if mailing.is_set_up() else None
    if form and form.is_valid():
        try:
            address = throttling.client_address(request)
            throttling.count_attempt("reset", address, throttling.MOST_RESETS)
        except throttling.TooOftenError as error:
            form.add_error(None, str(error))
            return render(request, "accounts/forgotten.html", {"form": form}, status=429)
        form.save(
            request=request,
            subject_template_name="mail/reset_subject.txt",
            email_template_name="mail/reset.txt",
            extra_email_context={"base_url": settings.BASE_URL},
        )
        messages.success(request, "If an account has that address, a link is on its way.")
        return redirect("sign-in")
    return render(request, "accounts/forgotten.html", {"form": form})


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("sign-in")

    def form_valid(self, form: Any) -> HttpResponse:
        audit.record(None, "Reset the password", by=form.user)
        messages.success(self.request, "Your password is saved. Sign in with it.")
        return super().form_valid(form)


urlpatterns = [
    path("password/", forgotten, name="forgotten-password"),
    path("password/<uidb64>/<token>/", Reset.as_view(), name="reset-password"),
]
