"""Working out how large a study must be."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import site, terminal

if TYPE_CHECKING:
    from annotation.protocols.advice import Advice
    from annotation.protocols.sizing import Sizing

commands = typer.Typer()
BAR = 40  # characters for a power of 1


def _in(panel: str) -> Any:
    def option(help: str, *names: str, default: str | bool = False) -> Any:
        return Option(*names, help=help, show_default=default, rich_help_panel=panel)

    return option


_aim, _budget, _known, _study = map(_in, ["Aim", "Budget", "What is known", "The study"])
Number = float | None
Count = int | None


@commands.command()
def plan(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="A draft or campaign, to plan for its texts.")
    ] = None,
    gap: Annotated[Number, _aim("The smallest that matters, in the rating's points.")] = None,
    win_rate: Annotated[Number, _aim("Or for preferences, such as 0.55; a tie is half.")] = None,
    power: Annotated[Number, _aim("The chance of detecting it.", default="0.8")] = None,
    level: Annotated[Number, _aim("Of the test, if not the report's.")] = None,
    criterion: Annotated[str | None, _aim("Where there are several.")] = None,
    items: Annotated[Count, _budget("Segments, or whole documents.")] = None,
    judgements: Annotated[Number, _budget("Hidden checks among them.")] = None,
    hours: Annotated[Number, _budget("Of all annotators together.")] = None,
    money: Annotated[Number, _budget("In the currency of --rate.")] = None,
    sd: Annotated[Number, _known("Of the gap between two systems on one item.")] = None,
    ties: Annotated[Number, _known("Their share of preferences.", default="0.3")] = None,
    seconds: Annotated[Number, _known("For one judgement.")] = None,
    rate: Annotated[Number, _known("The pay for an hour.")] = None,
    pilot: Annotated[
        str | None, _known("A campaign that shows the variance and the pace.", "--from")
    ] = None,
    like: Annotated[list[str] | None, _known("Only this system of it. Repeatable.")] = None,
    protocol: Annotated[str | None, _study("A preset, such as mqm, or a TOML file.")] = None,
    systems: Annotated[Count, _study("How many are compared.", default="2")] = None,
    segments: Annotated[Count, _study("In the test set.")] = None,
    documents: Annotated[Count, _study("In the test set.")] = None,
    words: Annotated[Number, _study("In an average output.", default="25")] = None,
    outputs_per_screen: Annotated[Count, _study("As for `create`.")] = None,
    forced_choice: Annotated[bool | None, _study("Allow no ties.", "--forced-choice")] = None,
    whole_documents: Annotated[bool | None, _study("One a screen.", "--whole-documents")] = None,
    judgements_per_item: Annotated[Count, _study("As for `create`.")] = None,
    overlap: Annotated[Count, _study("Percent judged twice.")] = None,
    checks: Annotated[bool | None, _study("Mix in hidden checks.", "--checks")] = None,
    check_rate: Annotated[Count, _study("Or at this percent of screens.")] = None,
    curve: Annotated[bool, Option("--curve", help="Show the power at other sizes.")] = False,
    format: Annotated[str, Option(help="text or json.")] = "text",
) -> None:
    """Work out the items, hours and money that a gap needs, or what a budget can show."""
    from annotation.protocols.advice import advise

    if format not in ("text", "json"):
        raise InputError("The format is text or json.")
    advice = advise(_sizing(context.params))
    if format == "json":
        print(json.dumps(advice, indent=2, ensure_ascii=False))
    else:
        _print(advice, curve)


def _sizing(given: dict[str, Any]) -> Sizing:
    protocol = given["protocol"] and terminal.protocol(given["protocol"])
    if not (given["name"] or given["pilot"]):
        from annotation.protocols.outline import without_pilot

        return without_pilot(given, protocol)
    campaign, pilot = (
        site.open_campaign(given[key]) if given[key] else None for key in ("name", "pilot")
    )
    from annotation.actions import sizing

    if campaign:
        return sizing.for_campaign(campaign, given, protocol, pilot)
    return sizing.without_texts(given, protocol, pilot)


def _print(advice: Advice, curve: bool) -> None:
    forms = {"items": "d", "judgements": "d", "checks": "d", "hours": ".1f", "money": ".2f"}
    terminal.print_table([(key, f"{advice[key]:{forms[key]}}") for key in forms if advice[key]])
    print("", advice["summary"], *advice["warnings"], *advice["notes"], sep="\n")
    if curve:
        rows = [
            (one["items"], f"{one['power']:.0%}", "█" * round(BAR * one["power"]))
            for one in advice["curve"][::-2][::-1]
        ]
        print()
        terminal.print_table([("items", "power", ""), *rows])
