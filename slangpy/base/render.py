"""Diagnostics as text for a person."""

import os
from typing import Final, TextIO

from slangpy.base.diagnostics import Diagnostic, Excerpt
from slangpy.base.text import printable

_STYLES: Final = {
    "error": "1;31",
    "warning": "1;35",
    "note": "1;36",
    "help": "1;32",
    "strong": "1",
    "margin": "34",
}
_TAB_WIDTH: Final = 4
_WIDEST_LINE: Final = 160
_LONGEST_MESSAGE: Final = 600


def wants_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def render(diagnostic: Diagnostic, color: bool = False) -> str:
    severity = diagnostic.severity
    place = printable(f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}:")
    lines = [
        f"{_paint(place, 'strong', color)} {_paint(severity + ':', severity, color)} "
        f"{_paint(_one_line(diagnostic.message), 'strong', color)} [{diagnostic.code}]"
    ]
    if diagnostic.excerpt is not None:
        lines += _render_excerpt(diagnostic.excerpt, severity, color)
    for note in diagnostic.notes:
        message = note.message
        if note.excerpt is not None:
            excerpt = note.excerpt
            message = f"{excerpt.file}:{excerpt.line}:{excerpt.ranges[0][0]}: {message}"
        lines.append(f"  {_paint(note.kind + ':', note.kind, color)} {_one_line(message)}")
        if note.excerpt is not None:
            lines += _render_excerpt(note.excerpt, note.kind, color)
    return "\n".join(lines) + "\n"


def _one_line(message: str) -> str:
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE] + "..."
    return printable(message)


def _paint(text: str, style: str, color: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if color else text


def _render_excerpt(excerpt: Excerpt, style: str, color: bool) -> list[str]:
    point = excerpt.ranges[0][0] - 1
    first = max(0, point - _WIDEST_LINE // 2) if len(excerpt.text) > _WIDEST_LINE else 0
    shown = "..." if first else ""
    marks = " " * len(shown)
    # The added space gives a caret somewhere to stand at the end of the line.
    for offset, character in enumerate(printable(excerpt.text[first : first + _WIDEST_LINE]) + " "):
        if character == "\t":
            width = _TAB_WIDTH - len(marks) % _TAB_WIDTH
            shown += " " * width
        else:
            width = _width(character)
            shown += character
        marks += _mark(first + offset + 1, excerpt.ranges) * width
    if first + _WIDEST_LINE < len(excerpt.text):
        shown = shown[:-1] + "..."
    number = str(excerpt.line)
    return [
        f"{_paint(f'  {number} |', 'margin', color)} {shown}".rstrip(),
        f"{_paint(' ' * len(number) + '   |', 'margin', color)} "
        + _paint(marks.rstrip(), style, color),
    ]


def _mark(column: int, ranges: tuple[tuple[int, int], ...]) -> str:
    for index, (start, end) in enumerate(ranges):
        if start <= column < end:
            return "~" if index else "^"
    return " "


def _width(character: str) -> int:
    if character.isascii():
        return 1
    import unicodedata

    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
