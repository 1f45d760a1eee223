"""Reads the values that a chart plots, as a table. The chart keeps a copy of them beside its workbook."""

import re
from decimal import Decimal

from tieout.documents.office.package import Element, children, find, name_of, value, whole
from tieout.documents.transcript import Phrase, PlacedCell, Transcript
from tieout.model.document import BlockKind

MOST_POINTS = 500
"""A longer series is a curve, of which nobody claims each point."""
_DIGITS = 10
"""Significant ones, about as many as a spreadsheet shows. The rest are the noise of binary fractions."""
_PLAIN_NUMBER = re.compile(r"[-+]?\d{0,30}\.?\d{1,30}(?:[eE][-+]?\d{1,2})?", re.ASCII)
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')


def read_chart(space: Element, place: str, transcript: Transcript) -> list[str]:
    """Return what was left unread."""
    chart = find(space, "chart")
    area = find(chart, "plotArea")
    title = _words(find(chart, "title"))
    if title:
        transcript.block(BlockKind.CAPTION, Phrase(title), [(0, f"{place}, title")])
    axes = {value(find(axis, "axId")): _words(find(axis, "title")) for axis in children(area, *_AXES)}
    unread: list[str] = []
    # Series over the same categories and axes make one table.
    tables: dict[tuple[tuple[tuple[int, str], ...], str, str], list[tuple[str, dict[int, str]]]] = {}
    for plot in () if area is None else area:
        across, up = [*(axes.get(value(axis), "") for axis in children(plot, "axId")), "", ""][:2]
        for series in children(plot, "ser"):
            name = " ".join(_points(find(series, "tx")).values()) or _words(find(series, "tx"))
            shown = value(find(series, "dLbls", "numFmt"), "formatCode")
            shown = shown or value(find(plot, "dLbls", "numFmt"), "formatCode")
            values = _points(next(iter(children(series, "val", "yVal")), None), shown)
            labels = _points(next(iter(children(series, "cat", "xVal")), None))
            if len(values) > MOST_POINTS:
                unread.append(f"a series of more than {MOST_POINTS} points is not read")
            elif values:
                tables.setdefault((tuple(labels.items()), across, up), []).append((name, values))
            if children(series, "errBars", "bubbleSize") or find(series, "dLbls", "dLbl", "tx") is not None:
                unread.append("error bars, the sizes of bubbles and typed labels are not read")
    for (labels_in_order, across, up), columns in tables.items():
        rows = _rows(dict(labels_in_order), columns, across, place)
        transcript.table(rows, " ; ".join(filter(None, (title, up))) or " ")
    return unread if tables or unread else ["figure: the chart holds no values that can be read"]


_AXES = ("catAx", "valAx", "dateAx")


def _rows(
    labels: dict[int, str], columns: list[tuple[str, dict[int, str]]], across: str, place: str
) -> list[list[PlacedCell]]:
    rows = [[PlacedCell(Phrase(name), f"{place}, legend") for name in (across, *(n for n, _ in columns))]]
    for at in sorted({at for _, values in columns for at in values}):
        label = labels.get(at, "")
        point = f'"{label[:40]}"' if label else f"point {at + 1}"
        rows.append([PlacedCell(Phrase(label), f"{place}, axis")])
        for number, (name, values) in enumerate(columns, 1):
            series = f'"{name[:40]}"' if name else number
            rows[-1].append(PlacedCell(Phrase(values.get(at, "")), f"{place}, series {series}, {point}"))
    return rows


def _words(element: Element | None) -> str:
    pieces = () if element is None else element.iter("{*}p", "{*}br", "{*}t", "{*}v")
    return " ".join("".join(p.text or "" if name_of(p) in "tv" else " " for p in pieces).split())


def _points(data: Element | None, shown: str = "") -> dict[int, str]:
    """Return the text of each point. Categories in several levels are joined, the outermost first."""
    if data is None:
        return {}
    if levels := list(data.iter("{*}lvl")):
        inner, *outer = (_points(level) for level in levels[:5])
        for level in outer:
            group = ""
            for at in sorted(inner):
                group = level.get(at, group)
                inner[at] = f"{group} {inner[at]}".strip()
        return inner
    stored = next((code.text or "" for code in data.iter("{*}formatCode")), "")
    is_numeric = next(data.iter("{*}numCache", "{*}numLit"), None) is not None
    found = {}
    for point in data.iter("{*}pt"):
        text = _words(point)
        layout = shown if shown not in ("", "General") else value(point, "formatCode") or stored
        found[whole(point, "idx")] = _as_shown(text, layout) if is_numeric else text
    return found


def _as_shown(stored: str, layout: str) -> str:
    """Spell a value with its own digits, and with the zeros and the percent sign that its format adds."""
    if not _PLAIN_NUMBER.fullmatch(stored):
        return ""
    first = layout[:100].partition(";")[0]
    codes = _LITERAL.sub("", first)
    if codes != "General" and re.search("[dy]", codes, re.IGNORECASE):
        return ""  # a date
    number = (Decimal(f"{Decimal(stored):.{_DIGITS}g}") * (100 if "%" in codes else 1)).normalize()
    zeros = re.search(r"\.(0+)(?!0*[eE])", codes)
    decimals = max(len(zeros[1]) if zeros else 0, -int(number.as_tuple().exponent))
    return f"{number:.{decimals}f}" + "%" * ("%" in first)
