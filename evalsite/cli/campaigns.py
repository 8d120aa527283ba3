"""Creating, watching and steering campaigns."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import goals, site, terminal
from evalsite.cli.terminal import Documents, Lang, Name, References, Source, note, upload

if TYPE_CHECKING:
    from annotation.actions.setup.planning import Workload
    from annotation.models import Campaign

commands = typer.Typer()


@commands.command()
def create(
    context: typer.Context,
    name: Name,
    protocol: Annotated[str, Option(help="A preset, such as pairwise or mqm, or a TOML file.")],
    systems: Annotated[
        list[str] | None,
        typer.Argument(metavar="SYSTEM_FILE...", help="FILE or NAME=FILE. None, to start a draft."),
    ] = None,
    source: Source = None,
    lang: Lang = "",
    references: References = None,
    documents: Documents = None,
    media: Annotated[
        list[Path] | None, Option(help="A file, folder or zip of the media that the source names.")
    ] = None,
    prefill: Annotated[
        Path | None, Option(help="Error spans to start from, as JSON Lines.")
    ] = None,
    prefill_from: Annotated[
        str | None, Option(help="A judge that has marked the draft: llm-mqm or llm-esa.")
    ] = None,
    annotators: Annotated[int | None, Option(help="How many personal links to make.")] = None,
    judgements_per_item: Annotated[int | None, Option(show_default="1")] = None,
    overlap: Annotated[int | None, Option(help="Percent judged twice.", show_default="20")] = None,
    budget: Annotated[
        int | None, Option(help="Judge a random sample of this many items.", show_default="all")
    ] = None,
    show: Annotated[str | None, Option(help="source, reference, both or neither.")] = None,
    outputs_per_screen: int | None = None,
    forced_choice: Annotated[bool, Option("--forced-choice", help="Allow no ties.")] = False,
    typology: Annotated[str | None, Option(help="Error categories, such as mqm-core.")] = None,
    whole_documents: Annotated[bool, Option("--whole-documents", help="One a screen.")] = False,
    document_score: Annotated[bool, Option("--document-score", help="Score them too.")] = False,
    checks: Annotated[
        bool | None, Option("--checks", help="Mix in hidden checks, at the protocol's usual rate.")
    ] = None,
    check_rate: Annotated[int | None, Option(help="Or at this percent of screens.")] = None,
    lease_minutes: Annotated[
        float | None, Option(help="How long idle annotators keep their work.", show_default="30")
    ] = None,
    aim: goals.Aim = None,
    baseline: goals.Baseline = None,
    criterion: goals.Criterion = None,
    margin: goals.Margin = None,
    adaptive: goals.Adaptive = None,
    closes_itself: goals.ClosesItself = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show aligned rows and the work, and store nothing.")
    ] = False,
) -> None:
    """Make a campaign from text files, and print a personal link for each annotator."""
    site.prepare()
    from django.db import transaction

    from annotation.actions.goals import set_goal
    from annotation.actions.importing.files import import_and_start, import_new
    from annotation.actions.setup import campaigns
    from annotation.actions.setup.planning import Plan
    from annotation.formats.hints import typed_hints
    from annotation.formats.protocol_toml import read_protocol
    from annotation.formats.suggestions import read_suggestions
    from annotation.protocols.design import Design

    design = Design.chosen(
        read_protocol(upload(protocol)) if protocol.endswith(".toml") else protocol,
        annotators=annotators,
        judgements_per_item=judgements_per_item,
        overlap=overlap,
        budget=budget,
        show=show,
        outputs_per_screen=outputs_per_screen,
        forced_choice=forced_choice,
        typology=typology,
        whole_documents=whole_documents,
        document_score=document_score,
        checks=checks,
        check_rate=check_rate,
        lease_minutes=lease_minutes,
    )
    hints = typed_hints(lang)
    given = terminal.uploads(systems or [], source, references, documents, "system")
    given += terminal.uploads(media or [], None, None)
    if prefill and prefill_from:
        raise InputError("Give --prefill or --prefill-from, not both.")
    suggestions = read_suggestions(upload(prefill)) if prefill else prefill_from
    if dry_run:
        with transaction.atomic():
            draft = import_new(name, given, hints)[0] if given else site.open_campaign(name)
            _print_preview(draft, Plan(draft, design).workload())
            transaction.set_rollback(True)
        return
    with transaction.atomic():
        if given:
            campaign, outcomes = import_and_start(name, given, hints, design, suggestions)
            note("\n".join(map(str, outcomes)))
        else:
            languages = hints.languages if lang else None
            campaign = campaigns.start(site.open_campaign(name), design, languages, suggestions)
        set_goal(campaign, goals.chosen_goal(campaign.goal, context.params))
    note(f"Systems: {', '.join(system.name for system in campaign.dataset.contestants)}")
    note(_progress_line(campaign))
    for annotator in campaign.invited_annotators:
        print(annotator.link)


@commands.command()
def status(
    name: Annotated[str | None, typer.Argument(help="Leave out to list all.")] = None,
) -> None:
    """Show the progress of a campaign and of each annotator."""
    if name is None:
        site.prepare()
        from annotation.models import Campaign

        for campaign in Campaign.objects.order_by("name"):
            print(_progress_line(campaign))
        return
    campaign = site.open_campaign(name)
    from annotation.templatetags.figures import duration

    print(_progress_line(campaign))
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

    print(_progress_line(change_sharing(campaign, budget=None if items == "all" else items)))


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

    print(_progress_line(set_state(campaign, state)))


def _progress_line(campaign: Campaign) -> str:
    from annotation.reports.progress import progress
    from annotation.reports.shortfall import shortfall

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


def _print_preview(draft: Campaign, work: Workload) -> None:
    from annotation.reports.texts import sample_rows
    from annotation.templatetags.figures import hours

    for row in sample_rows(draft.dataset):
        print(f"Line {row.number}")
        terminal.print_table([("", name, repr(text)[:80]) for name, text in row.labelled_texts])
    checks = f" (hidden checks add {work.checks:,})" if work.checks else ""
    print(
        f"{work.segments:,} segments and {work.systems} systems make {work.screens:,} screens"
        f" and {work.judgements:,} judgements{checks}: roughly {hours(work.hours)} of work."
    )
