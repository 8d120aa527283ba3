import os
import shutil

import pytest

from annotation.actions.members import accounts

BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    found = os.environ.get("EVALSITE_CHROMIUM") or next(
        filter(None, map(shutil.which, BROWSER_NAMES)), None
    )
    if not found:
        pytest.skip("no Chromium: install it, or set EVALSITE_CHROMIUM")
    return browser_type_launch_args | {"executable_path": found}


@pytest.fixture
def site(live_server, settings, transactional_db):
    """The running site. Links made during the test point to it."""
    settings.BASE_URL = live_server.url
    return live_server.url


@pytest.fixture
def organiser(page, site):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(accounts.sign_in_link(accounts.first_organiser()))
    return page


@pytest.fixture(autouse=True)
def no_script_errors(page):
    """An uncaught exception or a breach of the content security policy fails the test."""
    errors = []
    page.set_default_timeout(15_000)
    page.context.on("weberror", lambda event: errors.append(event.error))
    page.context.on(
        "console",
        lambda message: "Content Security Policy" in message.text and errors.append(message.text),
    )
    yield
    assert not errors
