"""Language tags: reading them as people type them, naming them, and their writing direction."""

import re
from functools import cache

import babel
import langcodes

from annotation.errors import InputError

RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}


def standard_tag(typed: str) -> str:
    """Turn `deu`, `German` or `pt_br` into its BCP 47 form. No language stays empty."""
    codes = {name.casefold(): code for code, name in language_names().items() if len(name) > 3}
    tag = codes.get(typed.strip().casefold()) or typed.strip().replace("_", "-")
    if not tag:
        return ""
    if len(tag) > 35 or not langcodes.tag_is_valid(tag):
        raise InputError(f"“{typed}” is not a language code. Use one such as de, zh or pt-BR.")
    return langcodes.standardize_tag(tag)


def split_pair(pair: str) -> tuple[str, str]:
    """Split `en-de`, `en-pt-BR` or `zh_Hant-en` into the source and target tags.

    A single language, as in summarisation, serves as both.
    """
    if re.fullmatch("[a-z]{2,3}-[A-Z]{2}", pair):  # or Brazil would be read as Breton
        raise InputError(
            f"“{pair}” could be one language or two. Write {pair.replace('-', '_')} for a"
            f" language of a region, or {pair.lower()} for a pair."
        )
    halves = pair.split("-")
    if len(halves) == 1:
        halves *= 2
    if len(halves) != 2:
        halves = re.split(r"-(?=[a-z]{2,3}(?:[-_]|$))", pair)
    if len(halves) != 2:
        raise InputError(f"“{pair}” is not a language pair. Write it like en-de or en-pt_BR.")
    return standard_tag(halves[0]), standard_tag(halves[1])


@cache
def language_names() -> dict[str, str]:
    return {
        code.replace("_", "-"): name
        for code, name in babel.Locale("en").languages.items()
        if code not in {"mul", "und", "zxx"}
    }


def describe(tag: str) -> dict[str, str]:
    """What a page needs in order to label and lay out text in this language."""
    if not tag:
        return {"tag": "", "name": "", "direction": "auto"}
    language = langcodes.get(tag)
    names = language_names()
    return {
        "tag": tag,
        "name": names.get(tag) or names.get(language.language or "", tag),
        "direction": "rtl" if language.maximize().script in RIGHT_TO_LEFT_SCRIPTS else "ltr",
    }
