"""Setting a goal, and reading the verdict."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from annotation.errors import InputError
from evalsite.cli import site, terminal
from evalsite.cli.terminal import Name

if TYPE_CHECKING:
    from annotation.protocols.goal import Goal

commands = typer.Typer()

Aim = Annotated[str | None, Option("--goal", help="rank, best or baseline.")]
Baseline = Annotated[str | None, Option(help="The system that the goal compares the others with.")]
Criterion = Annotated[str | None, Option(help="What the goal is about.", show_default="the main")]
Margin = Annotated[
    float | None, Option(help="A gap too small to matter.", show_default="by the scale")
]
Adaptive = Annotated[bool | None, Option(help="Give work only to systems that the goal needs.")]
ClosesItself = Annotated[bool | None, Option(help="Close when the verdict is reached.")]


def chosen_goal(before: Goal | None, options: dict[str, Any]) -> Goal | None:
    """What is not given stays as it was. A baseline alone implies its aim."""
    from annotation.protocols.goal import Goal

    given = {name: options[name] for name in Goal.model_fields if options[name] is not None}
    if before is None and all(value is False for value in given.values()):  # such as --no-adaptive
        return None
    if "baseline" in given:
        given.setdefault("aim", "baseline")
    elif given.get("aim", "baseline") != "baseline":
        given["baseline"] = ""
    return Goal.checked(dict(before or {}) | given)


@commands.command()
def goal(
    context: typer.Context,
    name: Name,
    aim: Aim = None,
    baseline: Baseline = None,
    criterion: Criterion = None,
    margin: Margin = None,
    adaptive: Adaptive = None,
    closes_itself: ClosesItself = None,
    remove: Annotated[bool, Option("--remove", help="Take the goal away.")] = False,
) -> None:
    """Show the verdict on a campaign's goal, after any change to that goal."""
    campaign = site.open_campaign(name)
    from annotation.actions import goals
    from annotation.reports.verdicts.outlook import look_at

    if remove:
        goals.set_goal(campaign, None)
        return
    if (chosen := chosen_goal(campaign.goal, context.params)) is None:
        raise InputError(f"{name} has no goal. Set one with --goal rank, best or baseline.")
    outlook = look_at(goals.set_goal(campaign, chosen), chosen)
    print(f"{goals.described(chosen)}: {outlook.status}.")
    print(*filter(None, [outlook.finding, outlook.forecast, *outlook.assumptions]))
    rows = [
        (
            one.name,
            "-".join(map(str, dict.fromkeys(one.rank))),
            one.units,
            ("settled" if one.settled else "open") + ", resting" * one.resting,
        )
        for one in outlook.systems
    ]
    if rows:
        terminal.print_table([("system", "rank", f"{outlook.unit}s", "state"), *rows])
