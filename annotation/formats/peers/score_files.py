"""The score files of mt-metrics-eval, and other bare lists of a system and its score."""

import re
from collections import defaultdict
from itertools import groupby

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.hints import said_about
from annotation.formats.language_pairs import Pair, chosen_pairs
from annotation.formats.naming import criterion_name
from annotation.formats.peers import cells
from annotation.formats.records import Contents, Entry, Hints, Judged, MetricValues
from annotation.formats.tables.headings import ERROR_METRICS, spaced
from annotation.formats.upload import Upload
from annotation.protocols.measure import Measure

PAIR = r"([a-z]{2,3}(?:_\w{2,4})?)-([a-z]{2,3}(?:_\w{2,4})?)"
FILE_NAME = re.compile(r"(?i)(.+)\.(seg|sys|doc|domain)\.score(?:\.(?:txt|tsv|csv))?")
HUMAN_NAME = re.compile(rf"{PAIR}\.(.+)")
SCORE = rf"(?:{cells.NUMBER.pattern}|(?i:None|nan))"
# A name may have spaces where something else sets it off: quotation marks, a tab, a semicolon, or
# a comma that cannot be a decimal one.
SYSTEM = r'(?<=")[^"]+(?=")|[^\t;,"]++(?=[\t;])|[^\s;,"]+|[^\t;,"]++(?=, *-?[0-9]*\.[0-9])'
LINE = re.compile(rf'"?({SYSTEM})"?[\s;,]+"?({SCORE})"?((?:[ \t;]+{SCORE})*+)[\s;,]*')
# To be taken for scores by content alone, a line must look like nothing that a person wrote.
BARE_LINE = re.compile(rf"\s*[^\W\d][^\s;,]*[ \t;]+{SCORE}(?:[ \t;]+{SCORE})*+\s*")
FRACTION = re.compile(r"[ \t;][-+]?[0-9]*[.,][0-9]")
PLAIN_WORDS = {"score", "scores", "seg", "sys", "system", "txt", "tsv", "csv"}
BARE_FORMAT = "metric scores"
Scores = dict[str, list[float | None]]


def language_pair(upload: Upload) -> Pair | None:
    """A score file's pair is in its name if people gave the scores, or else it names its folder."""
    path = upload.path
    found = HUMAN_NAME.match(path.name) or re.fullmatch(PAIR, path.parent.name)
    return (found[1], found[2]) if found and FILE_NAME.fullmatch(path.name) else None


def read(upload: Upload, hints: Hints) -> Contents | None:
    path = upload.path
    named = FILE_NAME.fullmatch(path.name)
    if not named and not _looks_like_scores(upload.text()):
        return None
    contents = Contents(upload.filename, "mt-metrics-eval scores" if named else BARE_FORMAT)
    stem = named[1] if named else _telling_part(path.name)
    level = named[2].lower() if named else ""
    person = HUMAN_NAME.fullmatch(stem) if named else None
    human = bool(person) or "human-scores" in path.parts
    if level in ("doc", "domain") or (human and level == "sys"):
        contents.notes.append(
            "It is left out: such averages are computed from the segments' scores."
        )
        return contents
    with Place(upload.filename, "line") as place:
        scores = _scores(upload.text(), place, contents.notes)
        lengths = {len(values): system for system, values in scores.items()}
        if len(lengths) > 1:
            counts = ", ".join(f"{system} has {length:,}" for length, system in lengths.items())
            raise InputError(f"every system needs as many lines as the others, but {counts[:300]}.")
        by_segment = level == "seg" or max(lengths) > 1
        if by_segment and level == "sys":
            raise InputError("a file of system scores has one line for each system.")
        if pair := language_pair(upload):
            _, contents.languages = chosen_pairs([pair], hints.languages)
        name = cells.annotator(upload.name or (person[3] if person else stem))
        contents.first_item = 1 if by_segment else None
        if human:
            _add_judgements(contents, name, scores, hints)
        else:
            _add_metric(contents, name, _without_references(scores, stem), by_segment, hints)
    return contents


def _telling_part(filename: str) -> str:
    """`scores.bleu` and `bleu.txt` are both `bleu`."""
    parts = filename.split(".")
    return ".".join(part for part in parts if part.lower() not in PLAIN_WORDS) or parts[0]


def _looks_like_scores(text: str) -> bool:
    if not BARE_LINE.fullmatch(text[:1000].lstrip().partition("\n")[0]):
        return False
    lines = [line for line in text.splitlines() if line.strip()]
    if not all(map(BARE_LINE.fullmatch, lines)):
        return False
    blocks = [(name, len(list(run))) for name, run in groupby(_system(line) for line in lines)]
    scored = [line for line in lines if "None" not in line]
    return (
        len(dict(blocks)) == len(blocks) > 1
        and len({length for _, length in blocks}) == 1
        and 2 * sum(bool(FRACTION.search(line)) for line in scored) > len(scored)
    )


def _system(line: str) -> str:
    return line.replace(";", " ").split()[0]


def _scores(text: str, place: Place, notes: list[str]) -> Scores:
    scores: Scores = defaultdict(list)
    several = False
    for place.number, line in enumerate(text.splitlines(), 1):
        if found := LINE.fullmatch(line.strip()):
            absent = found[2].lower() in ("none", "nan")
            scores[cells.name(found[1])].append(None if absent else cells.number(found[2], "score"))
            several = several or bool(found[3])
        elif line.strip(" \t;,") and (scores or not _is_title(line)):
            raise InputError(f"{line[:60]!r} is not a system's name and a score.")
    place.number = 0
    if not scores:
        raise InputError("it has no line with a system's name and a score.")
    if several and all(map(_counts_up, scores.values())):
        raise InputError(
            "its lines number its segments. Leave out those numbers, or give a table with columns"
            " for system, segment and the metric."
        )
    if several:
        notes.append("Where a line has several numbers, the first is the score.")
    return scores


def _counts_up(values: list[float | None]) -> bool:
    return len(values) > 1 and values in ([*range(len(values))], [*range(1, len(values) + 1)])


def _is_title(line: str) -> bool:
    words = re.findall(r'[^\s;,"]+', line.lower())
    ends_in_score = re.fullmatch(r"-?\d*[.．]\d+", words[-1]) if words else False
    return not ends_in_score and (len(words) > 2 or words[:1] == ["system"])


def _without_references(scores: Scores, stem: str) -> Scores:
    """`BLEU-refA.refB` was computed against these two, so their own scores mean nothing."""
    against = stem.rpartition("-")[2].split(".") if "-" in stem else []
    return {
        system: values
        for system, values in scores.items()
        if system not in against and not (against == ["all"] and re.fullmatch(r"ref\w?", system))
    }


def _lower_is_better(name: str, hints: Hints) -> bool | None:
    """The user may leave out the reference, and say `TER` for `TER-refA`."""
    return said_about(hints, name, name.rpartition("-")[0] or name).lower_is_better


def _add_metric(
    contents: Contents, metric: str, scores: Scores, by_segment: bool, hints: Hints
) -> None:
    said = _lower_is_better(metric, hints)
    # mt-metrics-eval negates error rates, so that higher is better in all its files.
    is_error_rate = ERROR_METRICS.search(spaced(metric)) and all(
        (value or 0) >= 0 for values in scores.values() for value in values
    )
    is_lower = is_error_rate and contents.format == BARE_FORMAT if said is None else said
    for system, values in scores.items():
        if any(value is not None for value in values):
            lines = {str(line): value for line, value in enumerate(values, 1) if by_segment}
            corpus = None if by_segment else values[0]
            contents.scores.append(
                MetricValues(metric, system, corpus, lines, not is_lower, said is not None)
            )


def _add_judgements(contents: Contents, name: str, scores: Scores, hints: Hints) -> None:
    # mt-metrics-eval negates MQM penalties, so that higher is better in all its files.
    negated = name.lower().startswith("mqm") and all(
        (value or 0) <= 0 for values in scores.values() for value in values
    )
    lower_is_better = _lower_is_better(name, hints)
    criterion = Measure(
        name=criterion_name(name),
        direction_given=lower_is_better is not None,
        label=name.replace("mqm", "MQM"),
        lower_is_better=name.lower().startswith("mqm")
        if lower_is_better is None
        else lower_is_better,
    )
    contents.criteria = [criterion]
    contents.judgements = [
        Judged(
            name,
            [Entry(str(line), (system,))],
            {criterion.name: [abs(value) if negated else value]},
            row=block * len(values) + line,
        )
        for block, (system, values) in enumerate(scores.items())
        for line, value in enumerate(values, 1)
        if value is not None
    ]
