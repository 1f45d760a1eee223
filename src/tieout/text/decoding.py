"""Bytes to text: UTF-8, or what a byte-order mark says."""

import webencodings


def decode(data: bytes, errors: str = "strict") -> str:
    return webencodings.decode(data, webencodings.UTF8, errors)[0]
