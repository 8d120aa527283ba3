"""A chart as shapes and labels, and as SVG."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from typing import Literal

FONTS = ["Helvetica", "Arial", "Liberation Sans", "Noto Sans", "DejaVu Sans"]
TEXT_SIZE = 12
# As on paper. On a page, `report.css` gives those with a rule there the colour of the theme.
COLOURS = {
    "ink": "#1c2426",
    "muted": "#586366",
    "faint": "#dfdfd8",
    "accent": "#0f6b6b",
    "orange": "#d1640a",
    "blue": "#2f7fd0",
    "purple": "#b05fa8",
    "green": "#2a9468",
    "ochre": "#a88400",
}
MARKERS = {
    "circle": "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "square": "m-4-4h8v8h-8z",
    "triangle": "m0-5.5l5.5 10h-11z",
    "diamond": "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
    "cross": "m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
    "star": "m0-6l1.6 4.1 4.4.2-3.4 2.8 1.1 4.2-3.7-2.3-3.7 2.3 1.1-4.2-3.4-2.8 4.4-.2z",
    "wedge": "m0 5.5l5.5-10h-11z",
}
NOT_IN_XML = re.compile("[\0-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Label:
    """One line of text. `y` is its baseline, and it is turned by `angle` about (`x`, `y`)."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    colour: str = "ink"
    bold: bool = False
    angle: int = 0
    size: int = TEXT_SIZE

    @property
    def line(self) -> str:
        return NOT_IN_XML.sub(" ", self.text)

    def svg(self) -> str:
        place = f"{self.x:.1f} {self.y:.1f}"
        weight = ' font-weight="bold"' if self.bold else ""
        size = f' font-size="{self.size}"' if self.size != TEXT_SIZE else ""
        turn = f" rotate({self.angle})" if self.angle else ""
        return (
            f'<text transform="translate({place}){turn}" text-anchor="{self.anchor}"{weight}{size}'
            f" {_paint(self.colour)}>{escape(self.line)}</text>"
        )


@dataclass
class Chart:
    """`key` is unique within a criterion."""

    key: str
    title: str
    caption: str
    width: float
    height: float
    shapes: list[str] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, colour: str, thickness: float = 1
    ) -> None:
        self.shapes.append(
            f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="currentColor"'
            f' stroke-width="{thickness}" {_paint(colour)}/>'
        )

    def shade(
        self, x: float, y: float, width: float, height: float, colour: str, opacity: float
    ) -> None:
        self.shapes.append(
            f'<path d="M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z"'
            f' opacity="{opacity:.2f}" {_paint(colour)}/>'
        )

    def marker(self, x: float, y: float, shape: str, colour: str, tooltip: str) -> None:
        self.shapes.append(
            f'<path d="M{x:.1f} {y:.1f}{MARKERS[shape]}" {_paint(colour)}>'
            f"<title>{_plain(tooltip)}</title></path>"
        )

    def svg(self, paper: bool = False, labelled: bool = True) -> str:
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        return "".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" {size}'
                f' viewBox="0 0 {self.width:.0f} {self.height:.0f}"'
                f' font-family="{", ".join(FONTS)}, sans-serif" font-size="{TEXT_SIZE}"'
                f' role="img" aria-label="{_plain(self.title)}">',
                f'<rect {size} fill="#fff"/>' if paper else "",
                *self.shapes,
                *(label.svg() for label in self.labels if labelled),
                "</svg>",
            ]
        )


@lru_cache(maxsize=4096)
def text_width(text: str, size: int = TEXT_SIZE) -> float:
    """A generous guess, since the reader's fonts are not known."""
    return size * sum(map(_letter_width, text))


def shortened(name: str, most: int = 30) -> str:
    """Cut in the middle, because related systems differ at either end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _letter_width(letter: str) -> float:
    if letter in "fijlrtI .,:;'|!()[]-/":
        return 0.35
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.74 if letter.isupper() or not letter.isascii() else 0.58


def _paint(colour: str) -> str:
    return f'class="{colour}" color="{COLOURS[colour]}" fill="currentColor"'


def _plain(text: str) -> str:
    return escape(NOT_IN_XML.sub(" ", text))
