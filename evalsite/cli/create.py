"""Making a campaign from text files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import goals, site, terminal
from evalsite.cli.campaigns import progress_line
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
    from annotation.formats.suggestions import read_suggestions
    from annotation.protocols.design import Design

    choices = {key: value for key, value in context.params.items() if key in Design.model_fields}
    design = Design.chosen(**choices | {"protocol": terminal.protocol(protocol)})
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
    note(progress_line(campaign))
    for annotator in campaign.invited_annotators:
        print(annotator.link)


def _print_preview(draft: Campaign, work: Workload) -> None:
    from annotation.reports.desk.texts import sample_rows
    from annotation.templatetags.figures import hours

    for row in sample_rows(draft.dataset):
        print(f"Line {row.number}")
        terminal.print_table([("", name, repr(text)[:80]) for name, text in row.labelled_texts])
    checks = f" (hidden checks add {work.checks:,})" if work.checks else ""
    print(
        f"{work.segments:,} segments and {work.systems} systems make {work.screens:,} screens"
        f" and {work.judgements:,} judgements{checks}: roughly {hours(work.hours)} of work."
    )
