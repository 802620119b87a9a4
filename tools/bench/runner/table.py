"""Markdown tables that are also readable in a terminal."""

import math
from collections.abc import Sequence


def figure(value: float | None) -> str:
    """Three significant digits, but all of a whole part. Blank for what was not measured."""
    if value is None:
        return ""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0}f}"


def millions(value: float | None) -> str:
    return figure(None if value is None else value / 1e6)


def held(text: str, holds: bool) -> str:
    """A figure that has a target."""
    return text if holds else f"{text} (miss)"


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is names, and the others are figures."""
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        figures = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:]))
        return f"| {' | '.join([cells[0].ljust(widths[0]), *figures])} |"

    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(line(cells) for cells in (heads, rule, *rows))
