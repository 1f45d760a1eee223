"""Opens the small, versioned JSON files that policy keeps."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from tieout.errors import TieoutError
from tieout.text.decoding import decode

LARGEST = 50_000_000

Stored = TypeVar("Stored", bound=Struct)


class _Versioned(Struct):
    schema: str


def text_of(path: Path) -> str:
    try:
        if not path.is_file():
            raise TieoutError(f"{path}: {'is not a regular file' if path.exists() else 'no such file'}")
        if path.stat().st_size > LARGEST:
            raise TieoutError(f"{path}: is larger than the limit of {LARGEST // 10**6} MB")
        return decode(path.read_bytes())
    except OSError as error:
        raise TieoutError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise TieoutError(f"{path}: is not UTF-8 text (byte {error.start})") from error


def read_stored(path: Path, kind: type[Stored], schema: str, described: str) -> Stored:
    text = text_of(path)
    try:
        found = msgspec.json.decode(text, type=_Versioned).schema
        if found == schema:
            return msgspec.json.decode(text, type=kind)
    except (ValueError, RecursionError) as error:
        raise TieoutError(f"{path}: is not {described}: {error}") from error
    if found.partition("/")[0] == schema.partition("/")[0]:
        raise TieoutError(f"{path}: has the format {found}, and this tieout reads {schema}; upgrade tieout")
    raise TieoutError(f"{path}: is not {described}: its format is {found[:40]}")
