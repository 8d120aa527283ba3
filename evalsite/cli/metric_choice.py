"""How commands are told which metrics to compute, with what options and training text."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import terminal

if TYPE_CHECKING:
    from metrics.scores import Metric

Options = Annotated[
    list[str] | None,
    Option("--option", metavar="[METRIC.]NAME=VALUE", help="A metric's option. Repeatable."),
]
Train = Annotated[Path | None, Option(help="Text in the target language, to train metrics on.")]
TrainSource = Annotated[Path | None, Option(help="What --train translates, line for line.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask before a judge runs.")]
PLACEHOLDERS = {str: "TEXT", bool: "yes|no", int: "NUMBER", float: "NUMBER"}


def options_by_metric(metrics: Sequence[str], typed: Sequence[str]) -> dict[str, dict[str, str]]:
    """An option that names no metric goes to each that has it, unless that one has its own."""
    from metrics.scores import metric_class

    known = {name: metric_class(name).options() for name in metrics}
    found: dict[str, dict[str, str]] = {name: {} for name in metrics}
    for text in typed:
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"Write the option “{text}” as NAME=VALUE or METRIC.NAME=VALUE.")
        metric, _, name = key.strip().lower().rpartition(".")
        name = name.replace("-", "_")
        takers = [each for each in metrics if name in known[each] and metric in ("", each)]
        if not takers:
            choices = ", ".join(f"{each}.{option}" for each in metrics for option in known[each])
            raise InputError(f"“{key}” is not an option of these metrics: {choices or 'none'}.")
        for each in takers:
            if metric or name not in found[each]:
                found[each][name] = value
    return found


def train(metrics: Sequence[Metric], target: Path | None, source: Path | None) -> None:
    from annotation.formats.plain_text import read_texts
    from metrics.scores.base import TRAINING, Need

    learners = [each for each in metrics if each.needs & TRAINING]
    for metric in learners:
        if Need.PARALLEL_TEXT in metric.needs and not (target and source):
            raise InputError(f"{metric.label} needs parallel text: --train and --train-source.")
        if not target:
            raise InputError(f"{metric.label} needs text to learn from: --train.")
    if (target or source) and not learners:
        raise InputError("None of these metrics is trained on text, so --train has no use.")
    if target:
        texts = read_texts(
            [terminal.upload(target)], (), terminal.upload(source) if source else None
        )
        [targets] = texts.outputs.values()
        for metric in learners:
            metric.train(
                *([line or "" for line in each] for each in (targets, texts.sources or ()))
            )


def confirm(yes: bool) -> None:
    """Ask a person at a terminal, who has just been shown the size of the run."""
    if not yes and sys.stdin.isatty():
        typer.confirm("Go on?", abort=True, err=True)


def print_metrics(asked: bool) -> None:
    if not asked:
        return
    from metrics.scores import METRICS

    for name, metric in METRICS.items():
        better = "higher" if metric.higher_is_better else "lower"
        needs = f"; needs {' and '.join(sorted(metric.needs))}" if metric.needs else ""
        print(f"{name}: {metric.label}; {better} is better{needs}")
        for option in metric.options().values():
            default = "" if option.default in (None, "") else f" Default: {option.default}."
            values = "|".join(option.choices) or PLACEHOLDERS[option.kind]
            print(f"    {option.name}={values}  {option.help}{default}")
    print("hter: HTER; lower is better; needs post-edits")
    raise typer.Exit
