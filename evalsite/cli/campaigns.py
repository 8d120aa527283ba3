"""Watching and steering campaigns."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import site, terminal
from evalsite.cli.terminal import Name, upload

if TYPE_CHECKING:
    from annotation.models import Campaign

commands = typer.Typer()


@commands.command()
def status(
    name: Annotated[str | None, typer.Argument(help="Leave out to list all.")] = None,
) -> None:
    """Show the progress of a campaign and of each annotator."""
    if name is None:
        site.prepare()
        from annotation.models import Campaign

        for campaign in Campaign.objects.order_by("name"):
            print(progress_line(campaign))
        return
    campaign = site.open_campaign(name)
    from annotation.templatetags.figures import duration

    print(progress_line(campaign))
    rows = [
        (
            one.name,
            one.label,
            one.answered,
            duration(one.seconds_per_item),
            duration(one.active_seconds),
        )
        for one in campaign.annotators
    ]
    terminal.print_table([("annotator", "name", "answered", "per item", "active"), *rows])


@commands.command("protocol")
def show_protocol(
    name: Name,
    edited: Annotated[
        Path | None, Option("--set", help="First save this TOML file as its new version.")
    ] = None,
) -> None:
    """Print a campaign's protocol as TOML."""
    campaign = site.open_campaign(name)
    from annotation.actions.setup.protocols import save_protocol
    from annotation.formats.protocol_toml import read_protocol, write_protocol

    if edited:
        campaign = save_protocol(campaign, read_protocol(upload(edited)))
    if campaign.protocol is None:
        raise InputError(f"{name} is a draft with no protocol yet.")
    print(write_protocol(campaign.protocol), end="")


@commands.command("budget")
def raise_budget(
    name: Name, items: Annotated[str, typer.Argument(metavar="ITEMS", help="A number, or all.")]
) -> None:
    """Raise a campaign's budget: the number of items that it judges."""
    campaign = site.open_campaign(name)
    from annotation.actions.running.sharing import change_sharing

    print(progress_line(change_sharing(campaign, budget=None if items == "all" else items)))


@commands.command()
def pause(name: Name) -> None:
    """Hand out no more work. Answers to work already handed out still count."""
    _set_state(name, "paused")


@commands.command()
def resume(name: Name) -> None:
    """Reopen a paused or closed campaign."""
    _set_state(name, "open")


@commands.command()
def close(name: Name) -> None:
    """End a campaign. Answers that arrive later are kept, but not scored."""
    _set_state(name, "closed")


def _set_state(name: str, state: str) -> None:
    campaign = site.open_campaign(name)
    from annotation.actions.setup.campaigns import set_state

    print(progress_line(set_state(campaign, state)))


def progress_line(campaign: Campaign) -> str:
    from annotation.reports.desk.progress import progress
    from annotation.reports.desk.shortfall import shortfall

    done = progress(campaign)
    counts = {
        "imported": done.imported,
        "simulated": done.simulated,
        "flagged": done.flagged,
        "surplus": done.surplus,
    }
    extras = "".join(f", {count:,} {kind}" for kind, count in counts.items() if count)
    judged = f"{done.scored:,} of {done.wanted:,} judgements"
    if campaign.budget:
        extras += f", for a budget of {campaign.budget:,} items"
    if campaign.state != "closed" and (warning := shortfall(campaign).warning):
        extras += f". {warning}"
    return f"{campaign.name} is {campaign.state}: {judged}{extras}"
