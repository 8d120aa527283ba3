"""Django's admin, for the site's administrator.

Campaigns are only listed, because editing their rows by hand would break their counts.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from axes.admin import AccessAttemptAdmin
from axes.models import AccessAttempt
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.actions import audit
from annotation.actions.members import accounts, erasing
from annotation.models import ApiToken, AuditEntry, Campaign


class Site(admin.AdminSite):
    """It has no sign-in form of its own, so there is one form to guard."""

    site_header = site_title = "Evalsite administration"
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and request.user.is_superuser

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        inner: Callable[..., HttpResponse] = super().admin_view(view, cacheable)

        @wraps(inner)
        def guarded(request: HttpRequest, *args: Any, **parts: Any) -> HttpResponse:
            if not self.has_permission(request):
                raise PermissionDenied("Only the site's administrator can do that.")
            return inner(request, *args, **parts)

        return login_required(guarded)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return self.admin_view(lambda request: redirect("admin:index"))(request)


site = Site()
site.register(AccessAttempt, AccessAttemptAdmin)  # deleting one lifts a lockout


@admin.register(User, site=site)
class Accounts(UserAdmin):
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    actions = ["make_sign_in_links"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Logs hold the user name, and erasing must be able to find it there."""
        own = ["is_active", "is_superuser"] if obj == request.user else []
        return ["username", *own] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        said = [f"{user}, with their roles, tokens and name in the logs" for user in objs]
        return said, {}, set(), [user for user in objs if user == request.user]

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        """Django's log would keep the name."""

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        erasing.erase_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            erasing.erase_account(user)

    def log_change(self, request: HttpRequest, obj: User, message: Any) -> Any:
        entry = super().log_change(request, obj, message)
        audit.record(None, f"An account: {entry.get_change_message()}", note=obj.username)
        return entry

    @admin.action(description="Make a sign-in link, for a forgotten password")
    def make_sign_in_links(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            audit.record(None, "Made a sign-in link for an account", note=user.username)
            messages.success(request, f"For {user}, good for a day: {accounts.sign_in_link(user)}")


class Listing(admin.ModelAdmin):
    list_display_links = None

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.list_display

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Campaign, site=site)
class Campaigns(Listing):
    list_display = ["name", "state", "created_at"]
    search_fields = ["name"]


@admin.register(AuditEntry, site=site)
class AuditLog(Listing):
    list_display = ["created_at", "actor", "campaign_name", "action", "note"]
    list_select_related = ["actor"]
    search_fields = ["campaign_name", "actor__username", "action"]


@admin.register(ApiToken, site=site)
class Tokens(Listing):
    list_display = ["name", "user", "created_at"]
    actions = ["revoke"]

    @admin.action(description="Revoke")
    def revoke(self, request: HttpRequest, queryset: QuerySet[ApiToken]) -> None:
        for token in queryset:
            accounts.revoke_token(token.user, token.pk)
