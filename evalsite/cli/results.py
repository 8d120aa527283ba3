"""Reports and raw judgements."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from evalsite.cli import site, terminal
from evalsite.cli.metric_choice import Options, Train, TrainSource, Yes
from evalsite.cli.scoring import score_campaign
from evalsite.cli.terminal import Name, OutputPath

commands = typer.Typer()


def _setting(help: str) -> Any:
    return Option(help=help, rich_help_panel="Settings")


def _filter(help: str) -> Any:
    return Option(help=help, rich_help_panel="Filters")


@commands.command()
def report(
    context: typer.Context,
    name: Name,
    metrics: Annotated[
        str | None, Option(help="Scored now, unless already stored.", show_default="bleu,chrf")
    ] = None,
    metric_options: Options = None,
    train: Train = None,
    train_source: TrainSource = None,
    yes: Yes = False,
    format: Annotated[
        str | None,
        Option(
            help="json, html, csv, xlsx, latex or datasheet; for a chart, svg, png or pdf.",
            show_default="json",
        ),
    ] = None,
    chart: Annotated[str | None, Option(help="Save one chart, such as mqm-systems.")] = None,
    output: OutputPath = None,
    weights: Annotated[
        str | None, _setting("Error weights: a name such as wmt21, or major=5,minor=1.")
    ] = None,
    level: Annotated[str | None, _setting("For alpha: nominal, ordinal or interval.")] = None,
    procedure: Annotated[str | None, _setting("Test systems as WMT did, such as wmt23.")] = None,
    pass_mark: Annotated[float | None, _setting("For the per-word MQM score.")] = None,
    seed: Annotated[int | None, _setting("For whatever is drawn at random.")] = None,
    domain: Annotated[list[str] | None, _filter("Only this domain. Repeatable.")] = None,
    document: Annotated[list[str] | None, _filter("Only this document. Repeatable.")] = None,
    min_length: Annotated[int | None, _filter("The fewest words in a source.")] = None,
    max_length: Annotated[int | None, _filter("The most words in a source.")] = None,
    annotator: Annotated[list[str] | None, _filter("Only this pseudonym. Repeatable.")] = None,
    exclude_annotator: Annotated[list[str] | None, _filter("Not this one. Repeatable.")] = None,
) -> None:
    """Report system scores, agreement, and how well metrics follow people."""
    campaign = site.open_campaign(name)
    from annotation.actions import reporting
    from annotation.reports.files import checked_format, report_file
    from annotation.reports.settings import Settings

    chosen = None if metrics is None else terminal.comma_separated(metrics)
    options = {key: context.params[key] for key in Settings.model_fields} | {"metrics": chosen}
    settings = Settings.checked({key: one for key, one in options.items() if one is not None})
    format = checked_format(format or _format_of(output, "svg" if chart else "json"), chart)
    score_campaign(campaign.dataset, chosen, metric_options or [], (train, train_source), yes)
    file = report_file(reporting.report(campaign, settings), format, chart)
    terminal.write(file.encoded(), output)


@commands.command()
def export(
    name: Name,
    format: Annotated[
        str | None,
        Option(
            help="csv, jsonl, xlsx, appraise, mqm-tsv, wmt-ranking, seg-score, sys-score, xliff"
            " or archive.",
            show_default="jsonl",
        ),
    ] = None,
    output: OutputPath = None,
    names: Annotated[bool, Option("--names", help="Annotators' names, not pseudonyms.")] = False,
    criterion: Annotated[str | None, Option(help="For a format that holds only one.")] = None,
) -> None:
    """Export the judgements, or the whole campaign as an archive."""
    campaign = site.open_campaign(name)
    from annotation.reports.exports import downloads

    format = format or _format_of(output, "jsonl")
    terminal.write(downloads.export_file(campaign, format, names, criterion).encoded(), output)


def _format_of(output: Path | None, default: str) -> str:
    return output.suffix[1:].lower() if output and output.suffix else default
