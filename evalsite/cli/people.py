"""Links, invitations and tokens."""

from typing import Annotated, Literal

import typer
from typer import Option

from evalsite.cli import site, terminal
from evalsite.cli.terminal import Name

commands = typer.Typer()
Username = Annotated[str | None, typer.Argument(help="Leave out for the first organiser.")]


@commands.command()
def invite(
    name: Name,
    role: Annotated[str, Option(help="annotator, researcher or organiser.")] = "annotator",
    count: Annotated[int, Option(min=1, max=100_000)] = 1,
) -> None:
    """Add people to a campaign, and print their links."""
    campaign = site.open_campaign(name)
    from annotation.actions.members import people

    for member in people.invite(campaign, role, [""] * count):
        print(member.link)


@commands.command()
def links(
    name: Name,
    renew: Annotated[str | None, Option(help="First replace this member's link.")] = None,
    format: Annotated[Literal["text", "csv"], Option(help="csv has Appraise's columns.")] = "text",
) -> None:
    """Print a campaign's personal links and open invitations."""
    campaign = site.open_campaign(name)
    from annotation.actions.members import people

    if renew:
        people.renew_link(campaign, renew)
    if format == "csv":
        from annotation.reports.exports.downloads import links_file

        return terminal.write(links_file(campaign).encoded(), None)
    members = campaign.members.filter(key__isnull=False)
    terminal.print_table([(one.name, one.role, one.link, one.label) for one in members])


@commands.command()
def sign_in(username: Username = None) -> None:
    """Print a link that signs an account in. It works for a day."""
    site.prepare()
    from evalsite import secret_key

    secret_key.agree()
    from annotation.actions.members import accounts

    print(accounts.sign_in_link(accounts.named_user(username)))


@commands.command()
def token(username: Username = None) -> None:
    """Make and print an API token. The last one made here stops working."""
    site.prepare()
    from annotation.actions.members import accounts

    print(accounts.renew_token(accounts.named_user(username)))
