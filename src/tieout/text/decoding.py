"""Bytes to text: UTF-8, or what a byte-order mark says."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain

import webencodings


def decode(data: bytes, errors: str = "strict", declared: webencodings.Encoding = webencodings.UTF8) -> str:
    return webencodings.decode(data, declared, errors)[0]


def as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Bytes that are UTF-8 already pass as they are, damaged or not."""
    first = next(chunks, b"")
    pieces, encoding = webencodings.iter_decode(chain([first], chunks), webencodings.UTF8)
    if encoding is webencodings.UTF8:
        return chain([first.removeprefix(BOM_UTF8)], chunks)
    return (str(piece).encode() for piece in pieces)
