"""The one way in: any mix of files, each recognised from its content."""

import re
from collections.abc import Sequence
from dataclasses import replace

from annotation.errors import InputError
from annotation.formats import wmt_layout
from annotation.formats.bundles import is_workbook, unpacked
from annotation.formats.language_pairs import UNKNOWN, Pair, chosen_pairs
from annotation.formats.media import is_medium, names_media, read_media
from annotation.formats.naming import criterion_name
from annotation.formats.peers import read_peers
from annotation.formats.plain_text import read_texts
from annotation.formats.records import Contents, Hints, MappingNeededError
from annotation.formats.sgml import is_sgml, read_sgml
from annotation.formats.tables import read_tables
from annotation.formats.upload import Role, UnknownFormatError, Upload
from annotation.formats.wmt_xml import is_wmt_xml, read_wmt_xml

MOST_LISTED = 10
FRACTIONS = re.compile(r"(?:\s*+-?[0-9]*+\.[0-9]++(?:e-?[0-9]++)?)++\s*")


def read_files(uploads: Sequence[Upload], hints: Hints) -> list[Contents]:
    """What the files hold, those with texts first."""
    files = unpacked(uploads)
    media = {one: None for one in files if one.role == "media" or is_medium(one)}
    files, languages, notes = _of_one_pair([one for one in files if one not in media], hints)
    workbooks = [one for one in files if is_workbook(one)]
    # Files that we cannot read, each with why. `_plain` decides whether that stops the import.
    doubts = {one: error for one in files if one not in workbooks and (error := _not_text(one))}
    files = [one for one in files if one not in doubts and one not in workbooks]
    others, files = read_peers(files, hints)

    texts = []
    for recognises, read in ((is_wmt_xml, read_wmt_xml), (is_sgml, read_sgml)):
        if group := [one for one in files if recognises(one)]:
            texts.append(read(group, hints))
            files = [one for one in files if one not in group]

    lines = []
    for upload in [*workbooks, *files]:
        try:
            others += (tables := _tables(upload, hints))
            lines += [] if tables else [upload]
        except (MappingNeededError, UnknownFormatError) as error:
            doubts[upload] = error
    texts = _plain(lines, doubts, hints, notes) + texts
    for one in texts:
        one.languages = one.languages[0] or languages[0], one.languages[1] or languages[1]

    contents = sorted(
        texts + others, key=lambda one: (one.texts is None, not (one.texts and one.texts.sources))
    )
    if not contents:
        given = _listed(uploads) or "this import"
        raise InputError(f"There are no texts, judgements or scores in {given}.")
    contents[0].notes += notes + _attach(list(media), contents)
    _check_hints_apply(hints, contents)
    return contents


def _check_hints_apply(hints: Hints, contents: list[Contents]) -> None:
    """A misspelt name would leave a ranking upside down without a word."""
    headings = [heading for one in contents for heading in one.headings]
    metrics = [values.metric for one in contents for values in one.scores]
    rated = [criterion.name for one in contents for criterion in one.criteria] + metrics
    short = [metric.rpartition("-")[0] for metric in metrics]  # `TER` for `TER-refA`
    for given, known, what in [
        (list(hints.columns), headings, "column"),
        (list(hints.ratings), rated + headings + short, "rating or metric"),
    ]:
        names = set(map(criterion_name, known))
        if unknown := [name for name in given if criterion_name(name) not in names]:
            raise InputError(f"These files have no {what} called “{unknown[0]}”.")


def _of_one_pair(files: list[Upload], hints: Hints) -> tuple[list[Upload], Pair, list[str]]:
    pairs = {upload: wmt_layout.named_pair(upload) for upload in files}
    if len(set(pairs.values()) - {UNKNOWN}) > 1:  # a file that the user gave a role stays
        pairs |= {upload: UNKNOWN for upload in files if upload.role}
    # A name is weaker than the user's word, so one pair alone is never refused.
    wanted = hints.languages if len(set(pairs.values()) - {UNKNOWN}) > 1 else UNKNOWN
    kept, languages = chosen_pairs(pairs.values(), wanted, "In the files' names")
    others = [upload for upload in files if pairs[upload] not in kept]
    notes = [f"Left out, being for other languages: {_listed(others)}."] if others else []
    return [upload for upload in files if pairs[upload] in kept], languages, notes


def _not_text(upload: Upload) -> InputError | None:
    try:
        upload.text()
    except InputError as error:
        return error
    return None


def _tables(upload: Upload, hints: Hints) -> list[Contents]:
    if not is_workbook(upload) and re.match(r"\s*<\?xml\s", upload.text()):
        raise UnknownFormatError(f"{upload.filename} is XML, but in no layout that we read.")
    return read_tables(upload, hints)


def _plain(
    uploads: list[Upload], doubts: dict[Upload, InputError], hints: Hints, notes: list[str]
) -> list[Contents]:
    """Gather the files of lines. A doubtful file is an error, unless it lies beside a layout."""
    uploads = [*uploads, *doubts]
    roles = dict(zip(uploads, wmt_layout.roles(uploads), strict=True))
    has_layout = any(wmt_layout.folder_role(upload) == "system" for upload in uploads)
    by_role: dict[Role, list[Upload]] = {}
    strays = []
    for upload, role in roles.items():
        if has_layout and not role:
            strays.append(upload)
        elif upload in doubts:
            raise doubts[upload]
        else:
            by_role.setdefault(role or "system", []).append(upload)
    if strays:
        notes.append(f"Left out, being outside the layout and not recognised: {_listed(strays)}.")
    if not by_role:
        return []
    source, documents = (_only(role, by_role.get(role, [])) for role in ("source", "documents"))
    systems, references = by_role.get("system", []), by_role.get("reference", [])
    texts = read_texts(systems, references, source, documents, hints.lines, hints.name_ends)
    for upload in systems:
        if not (upload.role or upload.name) and FRACTIONS.fullmatch(upload.text()):
            raise InputError(
                f"{upload.filename} has only numbers. If they are a metric's scores, give a table"
                " with columns for system, segment and the metric."
            )
    guessed = {role: [one for one in group if not one.role] for role, group in by_role.items()}
    notes += [
        f"Read as {role}: {_listed(group)}."
        for role, group in guessed.items()
        if group and role != "system"
    ]
    first, *others = (upload for group in by_role.values() for upload in group)
    label = f"{len(others) + 1} files" if others else first.filename
    return [Contents(label, "plain text", texts=texts)]


def _only(role: str, uploads: list[Upload]) -> Upload | None:
    if len(uploads) > 1:
        raise InputError(f"Give one {role} file, not {len(uploads)}: {_listed(uploads)}.")
    return uploads[0] if uploads else None


def _attach(media: list[Upload], contents: list[Contents]) -> list[str]:
    if not media:
        return []
    is_meant = any(upload.role == "media" for upload in media)
    for one in contents:
        if one.texts and one.texts.sources and (is_meant or names_media(one.texts.sources)):
            one.texts = replace(one.texts, media=read_media(media, one.texts.sources))
            return []
    if is_meant:
        raise InputError("Give media together with the source whose lines name them.")
    return [f"Left out, as no source line names them: {_listed(media)}."]


def _listed(uploads: Sequence[Upload]) -> str:
    names = ", ".join(upload.path.name for upload in uploads[:MOST_LISTED])
    return names + (f" and {len(uploads) - MOST_LISTED} more" if uploads[MOST_LISTED:] else "")
