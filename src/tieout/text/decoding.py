"""Bytes to text: UTF-8, or what a byte-order mark says."""

from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings


def decode(data: bytes, errors: str = "strict") -> str:
    return webencodings.decode(data, webencodings.UTF8, errors)[0]


def as_utf8(chunks: Iterable[bytes]) -> Iterator[bytes]:
    decoder = webencodings.IncrementalDecoder(webencodings.UTF8)
    for chunk in chain(chunks, [b""]):
        yield decoder.decode(chunk, final=not chunk).encode()
