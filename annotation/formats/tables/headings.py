"""The names that people give to columns."""

import re
from collections.abc import Sequence
from functools import lru_cache

from annotation.formats.records import Hints, Purpose

LONGEST_HEADING = 200
MISSING = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-"}
NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")

# Without case, spaces or punctuation. Of two columns with one role, the earlier name wins.
USUAL = {
    "item": "globalsegid segmentid segid sid sentenceid sentid itemid exampleid sampleid"
    " instanceid sourceid srcid promptid segmentnumber segmentno lineid linenumber lineno line"
    " segment seg sentence item unit example id key index idx no",
    "document": "documentid docid document doc docname articleid dialogueid",
    "domain": "domain genre",
    "source": "source src sourcetext srctext sourcesentence sourcesegment original input"
    " inputtext prompt article dialogue image audio video",
    "reference": "reference ref referencetext reftext referencetranslation referencesummary"
    " humantranslation gold references",
    "system": "system systemid systemname sys sysid sysname model modelid modelname engine"
    " mtsystem mtengine",
    "output": "output hypothesis hyp mt translation systemoutput mtoutput modeloutput outputtext"
    " machinetranslation candidate prediction summary response completion generation"
    " target tgt targettext",
    "annotator": "annotator annotatorid annotatorname rater raterid judge judgeid worker workerid"
    " evaluator evaluatorid coder reviewer participant participantid user userid username",
    "purpose": "itemtype type",
    "criterion": "criterion criteria annotype annotationtype aspect dimension metric metricname",
    "comment": "comment comments note notes remark remarks",
    "pair": "languagepair langpair lp pair direction languages langs",
    "source-language": "sourcelanguage sourcelang srclang srclanguage inputsrc",
    "target-language": "targetlanguage targetlang tgtlang trglang inputtrg inputtgt trg"
    " language lang",
}
RANKED = {
    name: (role, rank) for role, names in USUAL.items() for rank, name in enumerate(names.split())
}
NUMBERED = {
    "reference": re.compile(r"(ref|references?) ?([a-z]|\d+)"),
    "output": re.compile(r"(hyp|hypothesis|output|mt|translation) ?([a-z]|\d+)"),
}
RATER = re.compile(
    r"(?i)(?<![^\W_])(annotator|rater|judge|coder|worker|evaluator|reviewer)"
    r"(?:[ _-]?\d+|[ _-]?[a-z])(?![^\W_])"
)
NUMBERED_SYSTEM = re.compile(r"(system|sys|model|engine) ?([a-z]|\d+)")
GENERAL_RATINGS = {"score", "rating", "value", "raw score"}
CRITERIA = re.compile(
    r"\b(score|rating|rank|ranking|adequacy|fluency|coherence|consistency|relevance|accuracy"
    r"|quality|grammaticality|faithfulness|naturalness|overall|da|sqm|esa|mqm|penalty|errors?)\b"
)
LOWER_IS_BETTER = re.compile(r"\b(rank|ranking|errors?|penalty|penalties)\b(?! free)")
METRICS = re.compile(
    r"\b((sacre|sent|sp)?bleu|chrf|h?ter|wer|cer|rouge(l|lsum)?|meteor|bleurt|x?comet(kiwi)?"
    r"|(bert|bart|mover) ?score|metric ?x|prism|yisi|gemba|nist|cider|perplexity)(\d|\b)"
)
ERROR_METRICS = re.compile(r"\b(h?ter|wer|cer|metric ?x|perplexity)(\d|\b)")
BOOKKEEPING = re.compile(
    r"\b(time|timestamp|date|seconds|secs?|ms|minutes|duration|start|end|started|ended|created"
    r"|ids?|uid|rid|hit|hitid|assignment|task|batch|block|group|session|round|run|seed|version"
    r"|index|idx|row|line|order|position|number|no|n|num|numannot\w*|counts?|length|len|words"
    r"|tokens|chars|age|year|mean|meanscore|average|avg|median|std|sd|z|zscore"
    r"|unnamed|column|url|split|status)\b"
)
# Names of criteria that have one of those words in them.
RATED_AFTER_ALL = re.compile(r"\b(errors?|word order|completion|success|hallucinations?)\b")
PURPOSES: dict[str, Purpose] = {
    **dict.fromkeys(["", "TGT", "SYSTEM"], ""),
    **dict.fromkeys(["BAD", "BAD_REF"], "damaged"),
    **dict.fromkeys(["CHK", "REPEAT"], "repeat"),
    "REF": "reference",
}


@lru_cache(maxsize=1024)  # every separator is tried on the same rows
def spaced(heading: str) -> str:
    """`WorkerId`, `worker_id` and `Worker ID` are all `worker id`."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", parted.lower()))


def squeezed(heading: str) -> str:
    return spaced(heading).replace(" ", "")


def hinted(heading: str, hints: Hints) -> str:
    """The role that the user gave, if any."""
    loosely = (role for key, role in hints.columns.items() if _loose(key) == _loose(heading))
    return hints.columns.get(heading) or next(loosely, "")


def usual_role(heading: str) -> str:
    if known := RANKED.get(squeezed(heading)):
        return known[0]
    return next((role for role, name in NUMBERED.items() if name.fullmatch(spaced(heading))), "")


def count_known(cells: Sequence[str], hints: Hints) -> int:
    return sum(_is_known(cell, hints) for cell in set(cells) if 0 < len(cell) <= LONGEST_HEADING)


def is_numeric(cell: str) -> bool:
    return bool(NUMERIC.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def _is_known(cell: str, hints: Hints) -> bool:
    """Of a row that may be the header. Names of annotators and systems are values too."""
    name = spaced(cell)
    is_rating = name.count(" ") < 2 and (CRITERIA.match(name) or METRICS.match(name))
    return bool(squeezed(cell) in RANKED or is_rating or hinted(cell, hints))


def _loose(heading: str) -> str:
    return " ".join(heading.casefold().split())
