"""Automatic metrics on plain files, without a database."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import metric_choice, score_tables, terminal
from evalsite.cli.metric_choice import Options, Train, TrainSource, Yes
from evalsite.cli.terminal import Lang, References, Source, SystemFiles, upload

if TYPE_CHECKING:
    from metrics.scores import Metric, Scores

commands = typer.Typer()
Columns = dict[str, list[str]]  # plain files have no absent texts
Results = dict[str, tuple["Metric", "Scores"]]


@dataclass(frozen=True)
class Files:
    outputs: Columns
    references: list[list[str]]
    sources: list[str] | None
    post_edits: Columns


@commands.command()
def score(
    systems: SystemFiles,
    lang: Lang = "",
    references: References = None,
    source: Source = None,
    post_edits: Annotated[
        list[Path] | None, Option("--post-edit", help="For HTER: one for each system, in order.")
    ] = None,
    metrics: Annotated[str, Option(help="Names, with commas.", show_default="bleu,chrf")] = "",
    options: Options = None,
    train: Train = None,
    train_source: TrainSource = None,
    intervals: Annotated[bool, Option("--intervals", help="Add 95% intervals.")] = False,
    baseline: Annotated[str, Option(help="Test the others against this system or file.")] = "",
    test: Annotated[
        Literal["randomisation", "bootstrap", "sacrebleu-bootstrap"] | None,
        Option(help="The test against --baseline.", show_default="randomisation"),
    ] = None,
    segments: Annotated[bool, Option("--segments", help="Give each segment's scores.")] = False,
    format: Literal["text", "json"] = "text",
    dry_run: Annotated[
        bool, Option("--dry-run", help="Give a judge's run size, and stop.")
    ] = False,
    yes: Yes = False,
    list_metrics: Annotated[
        bool,
        Option(
            "--list",
            help="List the metrics and their options.",
            is_eager=True,
            callback=metric_choice.print_metrics,
        ),
    ] = False,
) -> None:
    """Score system outputs with automatic metrics."""
    from annotation.languages import split_pair
    from metrics.scores import ScoringError, get_metric, parse_options
    from metrics.scores.flags import flag_outputs

    if segments and format == "text" and (intervals or baseline):
        raise InputError("Segment scores go with intervals or tests only in --format json.")
    source_language, language = split_pair(lang)
    files = _read(systems, references or [], source, post_edits or [])
    baseline = _baseline(baseline, test, systems, files)
    names = terminal.comma_separated(metrics)
    names = names or ([] if post_edits and not references else ["bleu", "chrf"])
    if "hter" in names and not post_edits:
        raise InputError("HTER needs each system's post-edited output: --post-edit.")
    names = [name for name in names if name != "hter"]
    try:
        chosen = [
            get_metric(name, language, source_language, **parse_options(name, typed))
            for name, typed in metric_choice.options_by_metric(names, options or ()).items()
        ]
        metric_choice.train(chosen, train, train_source)
        sizes = _sizes(chosen, files)
        if dry_run:
            print(*sizes or ["These metrics send nothing anywhere."], sep="\n")
            return
        if sizes:
            terminal.note("\n".join(sizes))
            metric_choice.confirm(yes)
        results = _compute(chosen, files, language)
    except ScoringError as error:
        raise InputError(str(error)) from error

    translated = files.sources if source_language != language or not lang else None
    flags = flag_outputs(files.outputs, files.references, sources=translated)
    document = _document(results, flags, intervals, segments)
    if baseline:
        document["tests"] = _tests(results, baseline, test or "randomisation")
    (score_tables.print_json if format == "json" else score_tables.print_text)(document)


def _read(
    systems: list[str], references: list[str], source: Path | None, post_edits: list[Path]
) -> Files:
    from annotation.formats.plain_text import read_texts

    if post_edits and len(post_edits) != len(systems):
        raise InputError("Give one --post-edit for each system, in the systems' order.")
    edits = [replace(upload(file), name=f"post-edit {n}") for n, file in enumerate(post_edits)]
    texts = read_texts(
        list(map(upload, systems)),
        [*map(upload, references), *edits],
        upload(source) if source else None,
    )
    columns = list(cast(Columns, texts.references).values())
    return Files(
        cast(Columns, texts.outputs),
        columns[: len(references)],
        cast(list[str] | None, texts.sources),
        dict(zip(texts.outputs, columns[len(references) :], strict=False)),
    )


def _baseline(given: str, test: str | None, arguments: list[str], files: Files) -> str:
    if test and not given:
        raise InputError("Name the system to test the others against: --baseline.")
    if not given or given in files.outputs:
        return given
    if given not in arguments:
        raise InputError(f"The baseline “{given}” is not one of: {', '.join(files.outputs)}.")
    return list(files.outputs)[arguments.index(given)]


def _sizes(metrics: list[Metric], files: Files) -> list[str]:
    """What each judge would send, once no other metric has anything to refuse."""
    from metrics.scores.llm import Judge

    for metric in metrics:
        metric.checked_run(files.outputs, files.references, sources=files.sources)
    return [
        f"{judge.label}: {judge.size(files.outputs, files.references, sources=files.sources)}"
        for judge in metrics
        if isinstance(judge, Judge)
    ]


def _compute(metrics: list[Metric], files: Files, language: str) -> Results:
    from metrics.scores import get_metric, score_all
    from metrics.scores.edit_rates import hter

    with terminal.progress_bar("Scoring") as show:

        def progress(done: int, total: int) -> None:
            show(done / max(total, 1))

        found = score_all(metrics, files.outputs, files.references, progress, sources=files.sources)
        results = {each.name: (each, scores) for each, scores in zip(metrics, found, strict=True)}
        if files.post_edits:
            scores = hter(files.outputs, files.post_edits, language, progress)
            results["hter"] = get_metric("ter", language), scores
    return results


def _document(
    results: Results, flags: dict[str, dict[str, list[int]]], intervals: bool, segments: bool
) -> dict[str, Any]:
    document = {
        "systems": _by_system({name: scores.corpus for name, (_, scores) in results.items()}),
        "signatures": {name: scores.signature for name, (_, scores) in results.items()},
        "higher_is_better": {name: each.higher_is_better for name, (each, _) in results.items()},
        "notes": {name: list(scores.notes) for name, (_, scores) in results.items()},
        "flags": {
            system: {flag: [index + 1 for index in found] for flag, found in each.items()}
            for system, each in flags.items()
        },
    }
    if intervals:
        from metrics.scores import significance

        document["intervals"] = _by_system(
            {name: significance.intervals(*result) for name, result in results.items()}
        )
    if segments:
        document["segments"] = _by_system(
            {
                name: {system: values.tolist() for system, values in scores.segments.items()}
                for name, (_, scores) in results.items()
            }
        )
    return document


def _tests(results: Results, baseline: str, test: str) -> dict[str, Any]:
    from metrics.scores.significance import RESAMPLES, SEED, compare

    found = {
        name: {system: each._asdict() for system, each in compare(*result, baseline, test).items()}
        for name, result in results.items()
    }
    settings = {"baseline": baseline, "test": test, "resamples": RESAMPLES[test], "seed": SEED}
    return settings | {"systems": _by_system(found)}


def _by_system(by_metric: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    systems = next(iter(by_metric.values()))
    return {system: {name: each[system] for name, each in by_metric.items()} for system in systems}
