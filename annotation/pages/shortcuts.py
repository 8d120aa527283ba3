"""The steps that most pages take."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.errors import InputError


def paged(request: HttpRequest, rows: Any, size: int = 50, parameter: str = "page") -> Page:
    """The page that the address asks for. `parts/pager.html` links to the others."""
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def posted(request: HttpRequest) -> tuple[Any, ...]:
    """The arguments for a form that takes files."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


@contextmanager
def refusal_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """If an action refuses, put its reason on the form and go on after the block."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """The same where there is no form: the next page gives the reason."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def render_form(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """A page whose `form` has errors answers 400."""
    return render(request, template, context, status=400 if context["form"].errors else 200)


def go_on(request: HttpRequest, page: str, name: str) -> HttpResponse:
    """Redirect after a form. A script that followed one would use up the next page's messages."""
    if "Stay-On-Page" in request.headers:
        return HttpResponse(status=204, headers={"Next-Page": reverse(page, args=[name])})
    return redirect(page, name)
