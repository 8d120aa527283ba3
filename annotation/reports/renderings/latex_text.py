"""Any text in LaTeX."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

import babel

SPELLINGS = (
    {letter: f"\\{letter}" for letter in "#$%&_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}  # which `\\` would take as its own
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}\allowbreak{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "→": r"$\to$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
    }
)
WOULD_BE_LIGATURE = re.compile(r"(-|,|\\textless{}|\\textgreater{})(?=\1)")
GREEK_SYMBOLS = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβεκμπρστ"}
# Beyond ASCII, what every engine can set with the preamble above.
SAFE = {*map(chr, range(0xA1, 0x17F)), *"–—‘’“”„…"} - set("\xadĦħĸĿŀŉŦŧ")
# By the word that a letter's Unicode name starts with. Without its tag, a script is not shaped.
SCRIPT_TAGS = {name.upper(): code.lower() for code, name in babel.Locale("en").scripts.items()}
SCRIPT_TAGS |= {"BENGALI": "beng", "ORIYA": "orya"}
EAST_ASIAN = {"CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC"}


def escaped(text: str) -> str:
    """Text that prints as itself, whatever it holds."""
    words = " ".join(unicodedata.normalize("NFC", text).split())
    written = "".join(_run(font, run) for font, run in _by_font(words))
    return WOULD_BE_LIGATURE.sub(r"\1\\kern0pt{}", written)


def _by_font(text: str) -> Iterator[tuple[str | None, str]]:
    fonts = [_font(letter) for letter in text]
    for at in range(1, len(text)):
        joins = unicodedata.category(text[at]) in ("Mn", "Cf")
        between = text[at] == " " and fonts[at - 1] == fonts[at + 1]
        # Words that run from right to left must stay together to keep their order.
        if fonts[at - 1] and (joins or (between and _runs_leftward(text[at + 1]))):
            fonts[at] = fonts[at - 1]
    for font, run in groupby(zip(fonts, text, strict=True), lambda pair: pair[0]):
        yield font, "".join(letter for _, letter in run)


def _font(letter: str) -> str | None:
    """None if the document's own font will do, and empty if no font is known."""
    if " " <= letter <= "~" or letter in SAFE or letter in SPELLINGS:
        return None
    script = unicodedata.name(letter, "?").split()[0]
    if script in EAST_ASIAN or script == "FULLWIDTH":
        return "Noto Serif CJK SC:script=hani"
    if script in ("LATIN", "GREEK", "CYRILLIC"):
        return f"Noto Serif:script={SCRIPT_TAGS[script]}"
    if script in SCRIPT_TAGS and unicodedata.category(letter)[0] in "LMN":
        return f"Noto Sans {script.title()}:script={SCRIPT_TAGS[script]}"
    return ""


def _run(font: str | None, text: str) -> str:
    if font is None:
        return "".join(SPELLINGS.get(letter, letter) for letter in text)
    if text in GREEK_SYMBOLS:
        return f"$\\{GREEK_SYMBOLS[text]}$"
    codes = " ".join(f"U+{ord(letter):04X}" for letter in text)
    if not font:
        return f"{{[{codes}]}}"
    return f"\\inscript{{{font}}}{{{'R' if _runs_leftward(text[0]) else 'L'}}}{{{text}}}{{{codes}}}"


def _runs_leftward(letter: str) -> bool:
    return unicodedata.bidirectional(letter) in ("R", "AL")
