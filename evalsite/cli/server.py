"""Running the site."""

import os
import sys
from typing import Annotated
from urllib.parse import urlsplit

import typer
from typer import Option

from evalsite.cli import site

commands = typer.Typer()
EVERY_INTERFACE = {"0.0.0.0", "::"}
LOOPBACK = {"127.0.0.1", "::1", "localhost"}


@commands.command()
def serve(
    demo: Annotated[bool, Option("--demo", help="Add three campaigns to try.")] = False,
    host: str = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    processes: Annotated[int, Option(min=1, max=64, help="Web processes.")] = 2,
    worker: Annotated[bool, Option(help="Also run the worker for background jobs.")] = True,
) -> None:
    """Serve the site, and print a link to it."""
    from evalsite import environment, serving

    reachable = "127.0.0.1" if host in EVERY_INTERFACE else host
    address = f"[{reachable}]" if ":" in reachable else reachable
    serving.check_port_is_free(host, port)
    environment.remember_base_url(os.environ.get("EVALSITE_BASE_URL") or f"http://{address}:{port}")
    site.prepare()
    from django.conf import settings

    from evalsite import secret_key

    secret_key.agree()
    from annotation.actions.members import accounts

    with site.setting_up():
        if demo:
            from annotation.actions.setup.demo import load_demo

            load_demo()
        organiser = accounts.first_organiser()

    def greet() -> None:
        # Output that is not a terminal is a log, and no key of a shared site may be kept there.
        is_private = {host, urlsplit(settings.BASE_URL).hostname} <= LOOPBACK
        print(f"Evalsite is running, with its data in {settings.DATA_DIR}")
        if organiser.has_usable_password():
            way_in = settings.BASE_URL
        elif is_private or sys.stdout.isatty():
            way_in = accounts.sign_in_link(organiser)
        else:
            way_in = f"{settings.BASE_URL} has no password yet. Run `evalsite sign-in` for a link."
        print(f"Sign in: {way_in}", flush=True)

    serving.serve(host, port, processes, worker, on_ready=greet)


@commands.command("worker")
def run_worker() -> None:
    """Run background jobs, for a site that is served with --no-worker."""
    site.prepare()
    from evalsite.worker import work

    work()
