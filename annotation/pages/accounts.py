"""Organisers' and researchers' own accounts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import authenticate, login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from sesame.utils import get_user

from annotation.actions import audit
from annotation.actions.members import accounts, erasing, people
from annotation.models.campaigns import INVITATION_PATH
from annotation.pages.guards import account
from annotation.pages.shortcuts import refusal_as_message

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
EMAIL_HELP = "Optional. For resetting your password, and for replies to the links that you send."


class SignUpForm(UserCreationForm):
    email = forms.EmailField(required=False, max_length=254, help_text=EMAIL_HELP)

    class Meta:
        model = User
        fields = ["username", "email"]


class ConfirmedForm(forms.Form):
    """For what a person at someone else's open browser must not do."""

    password = forms.CharField(
        label="Confirm with your password", strip=False, widget=forms.PasswordInput
    )

    def __init__(self, request: HttpRequest, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.request = request
        if not _knows_password(request):
            del self.fields["password"]

    def clean_password(self) -> None:
        name = account(self.request).username
        if not authenticate(self.request, username=name, password=self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(ConfirmedForm):
    email = forms.EmailField(required=False, max_length=254, help_text=EMAIL_HELP)
    field_order = ["email"]


def _knows_password(request: HttpRequest) -> bool:
    """A sign-in link is also the way back in for someone who has forgotten their password."""
    return account(request).has_usable_password() and not request.session.get("came_by_link")


def _refused(request: HttpRequest, form: forms.Form) -> bool:
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    return not form.is_valid()


@require_safe
@never_cache
def sign_in_by_link(request: HttpRequest) -> HttpResponse:
    if user := get_user(request):
        login(request, user)
        request.session["came_by_link"] = True
        return redirect("home")
    messages.error(request, "That sign-in link has expired, or was not copied whole.")
    return redirect("sign-in")


@never_cache
@login_required
def own_account(request: HttpRequest) -> HttpResponse:
    user = account(request)
    kind = PasswordChangeForm if _knows_password(request) else SetPasswordForm
    form = kind(user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop("came_by_link", None)
        audit.record(None, "Changed the password")
        messages.success(request, "Your password is saved.")
        return redirect("account")
    context = {
        "form": form,
        "token": request.session.pop("new_token", None),
        "email_form": EmailForm(request, initial={"email": user.email}, auto_id="email-%s"),
        "erase_form": ConfirmedForm(request, auto_id="erase-%s"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
@login_required
def new_token(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        name = request.POST.get("name", "").strip()
        request.session["new_token"] = accounts.make_token(account(request), name)
    return redirect("account")


@require_POST
@login_required
def revoke_token(request: HttpRequest, number: int) -> HttpResponse:
    with refusal_as_message(request):
        accounts.revoke_token(account(request), number)
        messages.success(request, "The token is revoked.")
    return redirect("account")


@require_POST
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request, request.POST)
    if not _refused(request, form):
        User.objects.filter(pk=account(request).pk).update(email=form.cleaned_data["email"])
        audit.record(None, "Changed the email address")
        messages.success(request, "Your address is saved.")
    return redirect("account")


@require_POST
@login_required
def erase(request: HttpRequest) -> HttpResponse:
    if not _refused(request, ConfirmedForm(request, request.POST)):
        with refusal_as_message(request):
            erasing.erase_account(account(request))
            logout(request)
            messages.success(request, "Your account is erased.")
            return redirect("home")
    return redirect("account")


@never_cache
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    """Accepting takes a POST, so that a link preview in a chat cannot use the invitation up."""
    invited = people.open_invitations().filter(key=key).first()
    if invited is None:
        return render(request, "accounts/invitation.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    form = None if user else SignUpForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        with refusal_as_message(request):
            with transaction.atomic():
                joining = form.save() if form else account(request)
                campaign = people.accept_invitation(key, joining)
            if form:
                login(request, joining, PASSWORD_BACKEND)
            return redirect(campaign)
    return render(request, "accounts/invitation.html", {"invited": invited, "form": form})


urlpatterns = [
    path("sign-in/link/", sign_in_by_link, name="sign-in-link"),
    path(f"{INVITATION_PATH}/<slug:key>", invitation, name="invitation"),
    path("account/", own_account, name="account"),
    path("account/email/", change_email, name="change-email"),
    path("account/erase/", erase, name="erase-account"),
    path("account/token/", new_token, name="new-token"),
    path("account/token/<int:number>/revoke/", revoke_token, name="revoke-token"),
]
