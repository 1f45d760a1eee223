"""Recognises by its content what an evidence file holds of searches, pages and prose."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

from tieout.documents.model_index import CARD_HEAD
from tieout.evidence.formats import delimiter_of
from tieout.evidence.literals import JSON, Literal, parse_yaml
from tieout.evidence.logs.line import without_colour
from tieout.model.retrieval import Excerpt, Extent, Retrieval
from tieout.patterns import lazy_regex
from tieout.sources.embedded import values_in, whole_value
from tieout.sources.fields import TEXTS, Field, field_of
from tieout.sources.gathering import Gathering, Place
from tieout.sources.html import is_html, read_html
from tieout.sources.prose import is_prose
from tieout.sources.stored import is_store, read_store
from tieout.text.terms import CJK

_JSON_START = lazy_regex(r"(?![\s\[{]*+')\s*(?:\{\s*\"|\[\s*[\[{\"])")
_GAP = lazy_regex(r"[\s,]*")
_SOME_WORDS = lazy_regex(r" [^\W\d_]{2,},? [^\W\d_]")
_WORDS_WITHOUT_SPACES = lazy_regex(rf"[{CJK}\u0e00-\u0e7f]{{4}}")
_NUMBER = lazy_regex(r"[-+]?\d+(?:[.,]\d+)?")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_NEVER_PROSE = (*_JSON_SUFFIXES, ".yaml", ".yml", ".toml", ".ini", ".cfg", ".tex", ".ipynb")
_ALWAYS_PROSE = (".md", ".markdown", ".rst")
_MAYBE_PROSE = (".txt", ".text", ".xml", ".srt", ".vtt", "")


def read_retrievals(text: str, suffix: str, source: str) -> list[Retrieval]:
    """Return the searches, pages and prose of a file. Results and ordinary logs have none."""
    if is_store(text):
        return read_store(text, source)
    text = without_colour(text).replace("\xa0", " ")
    if not _may_hold_any(text):
        return []
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if is_html(text) or (suffix in (".html", ".htm", ".xhtml") and text.lstrip().startswith("<")):
        return [Retrieval(source=source, excerpts=(read_html(text, source),), is_whole_file=True)]
    from tieout.sources.records import RecordReader  # with all its formats, which result files never need

    gathering = Gathering(source)
    reader = RecordReader(gathering)
    try:
        values = _values_of(text, suffix, gathering)
        for locator, value in values:
            reader.read(value, Place(), locator)
        if values or reader.read_dump(text):
            return gathering.finish()
    except RecursionError:
        gathering.damage = "nested too deeply to be read in full"
        return gathering.finish()
    if suffix in _ALWAYS_PROSE or (
        suffix not in _NEVER_PROSE and is_prose(text, is_log=suffix not in _MAYBE_PROSE)
    ):
        text = CARD_HEAD.sub(lambda head: "\n" * head[0].count("\n"), text)  # claims, not evidence
        prose = Excerpt(text=text, extent=Extent.PAGE, source=source, line=1, is_retrieved=False)
        return [Retrieval(source=source, excerpts=(prose,))]
    return []


def are_whole_file(retrievals: Sequence[Retrieval]) -> bool:
    """Tell whether the file holds nothing else, so that it must not be read for numbers too."""
    return any(retrieval.is_whole_file for retrieval in retrievals)


def _may_hold_any(text: str) -> bool:
    if "http" in text or "\\u" in text or _SOME_WORDS.search(text):
        return True
    return not text.isascii() and _WORDS_WITHOUT_SPACES.search(text) is not None


def _values_of(text: str, suffix: str, gathering: Gathering) -> list[tuple[str, Any]]:
    """Return the data of a structured file, each value with its locator."""
    try:
        if _JSON_START.match(text) or (suffix in _JSON_SUFFIXES and text.startswith('"')):
            values = [*_json_values(text, gathering, is_promised=suffix in _JSON_SUFFIXES)]
        elif suffix in (".yaml", ".yml"):
            values = [(f"document {at} ", value) for at, value in enumerate(parse_yaml(text), 1)]
        elif suffix in (".csv", ".tsv", ".tab"):
            return [*_rows(text, delimiter_of(text, declared=True))]
        else:
            values = [("", value)] if (value := whole_value(text)) is not None else []
    except (ValueError, csv.Error):
        return []
    return [("", values[0][1])] if len(values) == 1 else values


def _json_values(text: str, gathering: Gathering, is_promised: bool) -> Iterator[tuple[str, Any]]:
    """Yield one value, or those of JSON Lines. From where the file is damaged, yield what is whole."""
    at, line = 0, 1
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, at = JSON.raw_decode(text, gap.end())
        except ValueError as error:
            if not is_promised:
                raise  # a log that happens to begin with JSON
            gathering.damage = f"not valid JSON ({error}); only its whole records were read"
            rest, at = text[gap.end() :], 0
            for whole in values_in(rest):
                line, at = line + rest.count("\n", at, whole.start), whole.start
                yield f"line {line} ", whole.value
            return
        yield f"line {line} ", value
        line += text.count("\n", gap.end(), at)


def _rows(text: str, delimiter: str) -> Iterator[tuple[str, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    header: list[str] = []
    line, header_end = 1, 0
    for row in reader:
        cells = [cell.strip() for cell in row]
        is_second_header = line == header_end and any(field_of(cell) is Field.URL for cell in cells)
        if (not header or is_second_header) and _is_header(cells):
            header_end = reader.line_num + 1
            header = cells
        elif any(cells):
            names = header or [
                "url" if cell.startswith("http") else f"{at + 1}" for at, cell in enumerate(cells)
            ]
            typed = (Literal(cell) if _NUMBER.fullmatch(cell) else cell for cell in cells)
            surplus = map(str, range(len(names) + 1, len(cells) + 1))
            yield f"line {line} ", dict(zip([*names, *surplus], typed, strict=False))
        line = reader.line_num + 1


def _is_header(cells: list[str]) -> bool:
    names = [cell for cell in cells if cell]
    if any(len(name) > 60 or name.startswith("http") for name in names):
        return False
    return len(names) > 1 or any(field_of(name) in (Field.URL, *TEXTS) for name in names)
