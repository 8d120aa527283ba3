"""Replays complete human judgements, to measure what each way of saving work is worth.

python benchmarks/replay.py [--only NAME]... [--format json]    the sets in EVALSITE_REFERENCE_DATA
python benchmarks/replay.py FILE [--format json]                any complete MQM TSV

An experiment is a module in `replays/` with `measure(data)`, which gives a dict of figures. It is
empty if the data does not suit the experiment. A FILE gets `precision` alone unless `--only` names
others, which take minutes each.
"""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from annotation.errors import InputError
from benchmarks.replays import data

EXPERIMENTS = ["precision", "sharpening", "verdicts", "power"]


def measure(one: data.Rated | data.Ranked, experiments: list[str]) -> dict:
    figures = {}
    for name in experiments:
        print(f"{one.name}: {name}", file=sys.stderr)
        figures |= import_module(f"benchmarks.replays.{name}").measure(one)
    return figures


def show(figures: dict, indent: str = "") -> None:
    for name, value in figures.items():
        if isinstance(value, dict):
            print(f"{indent}{name}")
            show(value, indent + "  ")
        else:
            print(f"{indent + name:<56} {round(value, 3) if isinstance(value, float) else value}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--only", action="append", choices=EXPERIMENTS)
    options = parser.parse_args()
    experiments = options.only or (["precision"] if options.file else EXPERIMENTS)
    try:
        sets = [data.mqm_file(options.file)] if options.file else data.reference_sets()
        results = {one.name: measure(one, experiments) for one in sets}
    except (InputError, OSError) as error:
        sys.exit(str(error))
    figures = results[sets[0].name] if options.file else results
    if options.format == "json":
        print(json.dumps(figures, indent=2))
    else:
        show(figures)


if __name__ == "__main__":
    main()
