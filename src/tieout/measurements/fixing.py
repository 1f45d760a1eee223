"""Puts measured values into documents, in the author's format, and changes no other byte."""

import codecs
import difflib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.model.document import Span
from tieout.model.statement import Bound, Statement
from tieout.writing import write_atomically

UNKNOWN = "TBD"
_DIGITS = re.compile(
    r"(?P<sign>[-+−–]?)(?P<currency>[$€£¥]?)(?P<digits>\.?\d(?:[\d.,'’ \u00a0\u2009\u202f]*\d)?)"
    r"(?:(?P<e>[eE])(?P<exponent>[-+]?\d+))?"
)
_MARKUP = re.compile(r"[*_`<>{}\\\[\]|]|(?<=\d)\$")
_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Edit(NamedTuple):
    span: Span
    text: str


def edit_of(statement: Statement, value: float | None) -> Edit | None:
    """Write a value where the statement stands, or "TBD" for None. Return None if that is not safe."""
    span = statement.span
    if span.source.landmarks:
        return None  # the text was extracted, and is not the file's own
    written = span.source.text[span.start : span.end]
    number = _DIGITS.search(written)
    if number is None or re.search(r"\d|[⁰¹²³⁴⁵⁶⁷⁸⁹]", written[number.end() :]):
        # A power of ten, an entity or markup between digits.
        return Edit(span, UNKNOWN) if value is None and not _MARKUP.search(written) else None
    digits = Span(span.source, span.start + number.start(), span.start + number.end())
    if value is None:
        is_hedged = bool(re.search(r"(?<!~)[~≈]$", span.source.text[max(0, span.start - 2) : span.start]))
        whole = Span(span.source, span.start - (is_hedged and statement.bound is Bound.ABOUT), span.end)
        return Edit(digits if _MARKUP.search(written) else whole, UNKNOWN)
    if not math.isfinite(value):
        return None
    spelled = _in_format_of(number, statement, value)
    return Edit(digits, spelled) if spelled != number[0] else None


def _in_format_of(number: re.Match[str], statement: Statement, value: float) -> str:
    quantity, digits = statement.quantity, number["digits"]
    size, suffix = abs(value) / quantity.scale, ""
    places = round(-math.log10(quantity.step / quantity.scale)) + int(number["exponent"] or 0)
    if number["e"]:
        mantissa, power = f"{size:.{places}e}".split("e")
        size = float(mantissa)
        plus = "+" if number["exponent"][0] == "+" else "-"
        padding = len(number["exponent"]) if number["exponent"].lstrip("+-")[0] == "0" else 0
        suffix = f"{number['e']}{int(power):{plus}0{padding}d}"
    point = digits[-places - 1] if places else "," if "." in digits else "."
    group = re.search(r"\D", digits[: -places - 1] if places else digits)
    # The author's precision stands, unless it would misstate the value: 0.4 is not 0.
    while size and abs(round(size, places) - size) > 0.05 * size and places < 12:
        places += 1
    spelled = f"{size:,.{places}f}".translate({ord(","): group[0] if group else "", ord("."): point})
    spelled = spelled.removeprefix("0") if digits[0] == "." else spelled
    minus = number["sign"] if number["sign"] not in ("", "+") else "-"
    sign = minus if value < 0 else "+" * (number["sign"] == "+")
    return sign + number["currency"] + spelled + suffix


class Revision(NamedTuple):
    """One document before and after, with its own line ends and byte-order mark."""

    path: Path
    name: str
    encoding: str
    before: str
    after: str

    def diff(self) -> Iterator[str]:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (self.before, self.after))
        tab = "\t" * (" " in self.name)  # ends a name with spaces, for `patch`
        for line in difflib.unified_diff(old, new, f"a/{self.name}{tab}", f"b/{self.name}{tab}"):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"

    def write(self) -> None:
        if self.path.read_bytes() != self.before.encode(self.encoding):
            raise TieoutError(f"{self.path}: changed during the audit, so it was not written")
        write_atomically(self.path, self.after.encode(self.encoding))


def revisions(edits: Sequence[Edit], documents: Mapping[str, str]) -> list[Revision]:
    """`documents` leads from each document's name in the report to its path in the project."""
    return [
        _revised(Path(shown), name, own)
        for shown, name in documents.items()
        if (own := [edit for edit in edits if edit.span.source.name == shown])
    ]


def _revised(path: Path, name: str, edits: Sequence[Edit]) -> Revision:
    data = path.read_bytes()
    encoding = next((encoding for mark, encoding in _ENCODINGS.items() if data.startswith(mark)), "utf-8")
    before = data.decode(encoding, errors="replace")
    body = before.removeprefix("\ufeff")
    if body.replace("\r\n", "\n").replace("\r", "\n") != edits[0].span.source.text:
        raise TieoutError(f"{path}: changed during the audit, so it was not fixed")
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", body)
    for span, text in sorted({edit.span.start: edit for edit in edits}.values(), key=lambda e: -e.span.start):
        line, column = span.source.line_and_column(span.start)
        old = lines[line - 1]
        lines[line - 1] = old[: column - 1] + text + old[column - 1 + span.end - span.start :]
    return Revision(path, name, encoding, before, before[: len(before) - len(body)] + "".join(lines))
