"""Reads what an agent hands over as a search response: data, a vendor's object, text or a file."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tieout.errors import TieoutError
from tieout.model.retrieval import Retrieval
from tieout.paths import path_of
from tieout.sources.embedded import whole_value
from tieout.sources.pages import query_of
from tieout.sources.pdf import is_pdf, read_pdf
from tieout.sources.reading import read_retrievals
from tieout.text.decoding import decode

LARGEST = 64_000_000
_LISTS = ("results", "organic", "organic_results", "search_results", "web", "sources", "data")


def retrievals_of(response: object) -> list[Retrieval]:
    """A search that found nothing gives a retrieval with no excerpts. A failed one is an error."""
    if isinstance(response, os.PathLike):
        return _read_file(path_of(response))
    if isinstance(response, bytes):
        return read_bytes(response, "the response")
    try:
        text = response if isinstance(response, str) else json.dumps(response, default=_as_data)
    except (TypeError, ValueError, RecursionError) as error:
        raise TieoutError(f"the response cannot be read: {error}") from error
    return read_bytes(text.encode(errors="replace"), "the response")


def _as_data(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return vars(value) if hasattr(value, "__dict__") else str(value)


def _read_file(path: Path) -> list[Retrieval]:
    try:
        with path.open("rb") as stream:
            return read_bytes(stream.read(LARGEST + 1), path.as_posix(), is_file=True)
    except OSError as error:
        raise TieoutError(f"{path}: {error.strerror or 'cannot be read'}") from error


def read_bytes(data: bytes, name: str, is_file: bool = False) -> list[Retrieval]:
    if len(data) > LARGEST:
        raise TieoutError(f"{name}: over {LARGEST // 10**6} MB; split it")
    if is_pdf(data):
        try:
            pages = read_pdf(data, name)
        except TieoutError as error:
            raise TieoutError(f"{name}: {error}") from error
        titled = (replace(page, title=page.title or Path(name).name) for page in pages)
        return [Retrieval(source=name, excerpts=tuple(titled))]
    text = decode(data, errors="replace")
    if "\0" in text[:1000]:
        raise TieoutError(f"{name}: not text, or UTF-16 without a byte-order mark")
    retrievals = read_retrievals(text, Path(name).suffix.lower(), name)
    if any(r.is_whole_file or any(excerpt.url for excerpt in r.excerpts) for r in retrievals):
        return retrievals
    value = whole_value(text)
    if value is None and is_file and len(retrievals) == 1 and retrievals[0].excerpts[0].line == 1:
        page = replace(retrievals[0].excerpts[0], title=Path(name).name, is_retrieved=True)
        return [Retrieval(source=name, excerpts=(page,))]  # a document of the user's own
    return [Retrieval(source=name, query=_fruitless_query(value, name), excerpts=())]


def _fruitless_query(value: Any, name: str) -> str:
    fields = value if isinstance(value, dict) else {}
    if failure := fields.get("error") or fields.get("detail"):
        said = failure.get("error") or failure.get("message") if isinstance(failure, dict) else failure
        raise TieoutError(f"{name}: the search failed: {str(said or failure)[:200]}")
    is_search = query_of(fields) or any(key in fields for key in _LISTS)
    if value != [] and (not is_search or any(fields.get(key) for key in _LISTS)):
        raise TieoutError(f"{name}: holds no search results or pages")
    return query_of(fields)
