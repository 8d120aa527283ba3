"""The SGML of NIST and of WMT until 2020. Real files are not valid XML, so patterns read them."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import Pair, chosen_pairs
from annotation.formats.naming import reference_names, shared_ends, system_names
from annotation.formats.records import Contents, Hints
from annotation.formats.text_grid import TextGrid
from annotation.formats.upload import Upload

ROLES = {"srcset": "source", "refset": "reference", "tstset": "system"}
TAG = re.compile(r"(?i)<(/?)(srcset|refset|tstset|doc|seg)(\s[^<>]*|/)?>")
ATTRIBUTE = re.compile(r"""\b(\w{1,20})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")
# Only these: in `R&D` or `?a=1&copy=2` the ampersand is text.
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass(slots=True)
class Segment:
    role: str
    author: str  # the sysid or refid
    document: str
    domain: str
    id: str
    text: str
    pair: Pair


def is_sgml(upload: Upload) -> bool:
    return upload.opens_with_tag(*ROLES)


def read_sgml(uploads: Sequence[Upload], hints: Hints) -> Contents:
    filenames = ", ".join(upload.filename for upload in uploads)
    files = {upload: list(_segments(upload)) for upload in uploads}
    pairs = (segment.pair for segments in files.values() for segment in segments)
    kept, languages = chosen_pairs(pairs, hints.languages, filenames)
    # A file that holds one system is named as a plain file is. Several go by their own ids.
    systems, references = (
        [one for one in uploads if _holds_only_one(role, files[one])]
        for role in ("system", "reference")
    )
    names = dict(zip(systems, system_names(systems, hints.name_ends), strict=True))
    names |= zip(references, reference_names(references), strict=True)
    grid = TextGrid()
    for role in ROLES.values():
        for upload, segments in files.items():
            wanted = [one for one in segments if one.role == role and one.pair in kept]
            with Place(upload.filename):
                _add(grid, wanted, names.get(upload, ""))
    ends = hints.name_ends if any(hints.name_ends) else shared_ends(systems)
    texts = replace(grid.texts(), name_ends=ends)
    return Contents(filenames, "SGML", languages, texts, notes=grid.gaps())


def _holds_only_one(role: str, segments: list[Segment]) -> bool:
    return segments[0].role == role and len({(one.role, one.author) for one in segments}) == 1


def _add(grid: TextGrid, segments: list[Segment], name: str) -> None:
    for one in segments:
        key = f"{one.document}#{one.id}"
        if one.role != "source" and ("source", "") in grid.columns and key not in grid.places:
            raise InputError(f"the source has no segment {one.id} in document {one.document}.")
        grid.place(key, one.document, one.domain)
        grid.add(one.role, "" if one.role == "source" else name or one.author, key, one.text)


def _segments(upload: Upload) -> Iterator[Segment]:
    text = upload.text()
    role, found, is_open = "", False, False
    of_set: dict[str, str] = {}
    about: dict[str, str] = {}

    def fault(tag: re.Match[str], cause: str) -> InputError:
        line = text.count("\n", 0, tag.start()) + 1
        return InputError(f"{upload.filename}, line {line}: {cause}.")

    tags = TAG.finditer(text)
    for tag in tags:
        name, attributes = tag[2].lower(), _attributes(tag[3] or "")
        if name in ROLES:
            role, of_set, about, is_open = ROLES[name], attributes, {}, not tag[1]
        elif name == "doc":
            about = of_set | attributes
        elif not tag[1]:
            if not (role and about.get("docid") and attributes.get("id")):
                raise fault(tag, "a seg needs an id, and a doc with a docid around it")
            content = ""
            if not tag[0].endswith("/>"):
                if not (end := next(tags, None)) or (end[1], end[2].lower()) != ("/", "seg"):
                    raise fault(tag, "this seg is not closed")
                content = _unescaped(text[tag.end() : end.start()]).strip().replace("\r\n", "\n")
            author = about.get("refid") or about.get("sysid") or role
            pair = about.get("srclang", ""), about.get("trglang", "")
            place = about["docid"], about.get("genre", ""), attributes["id"]
            found = True
            yield Segment(role, author, *place, content, pair)
    if is_open or not found:
        cause = "is cut short: its set is not closed" if found else "holds no segments"
        raise InputError(f"{upload.filename} {cause}.")


def _attributes(text: str) -> dict[str, str]:
    """Of a repeated attribute the first counts: tools put their sysid before the source's."""
    found = ATTRIBUTE.findall(text)[::-1]
    given = {name.lower(): _unescaped("".join(values)).strip() for name, *values in found}
    return given | {name: "" for name in ("srclang", "trglang") if given.get(name) == "any"}


def _unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
