"""Unpacks gzip, bzip2, xz and Zstandard files as they are read, and stops at a bomb."""

import errno
import io
import re
import sys
import zlib
from typing import IO, TYPE_CHECKING, BinaryIO

from tieout.errors import TieoutError, needing

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

SUFFIXES = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "Zstandard", ".zstd": "Zstandard"}
HIGHEST_RATIO = 200
"""Logs shrink 5 to 50 times. Only a file of one repeated line shrinks more."""
ANY_RATIO_UP_TO = 100_000_000
"""Unpacked bytes."""

_SIGNATURES = {
    "gzip": rb"\x1f\x8b\x08",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "Zstandard": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # or a skippable frame, as pzstd writes
}
_CHUNK = 1 << 20


def compression_of(head: bytes) -> str:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, head)), "")


def unpacking(packed: BinaryIO, compression: str) -> BinaryIO:
    """Closing the result closes `packed`. Whatever goes wrong is an `OSError` with a `strerror` for users."""
    return io.BufferedReader(_Unpacked(packed, compression))


def unpacked_size(packed: BinaryIO, compression: str, exact_up_to: int) -> int:
    """Return the size of the content, which past `exact_up_to` is estimated from its start."""
    whole = packed.seek(0, io.SEEK_END)
    packed.seek(0)
    size = 0
    with unpacking(packed, compression) as stream:
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            # What looks like a bomb is followed to the limit here, where no time goes into parsing it.
            if exact_up_to < size <= HIGHEST_RATIO * packed.tell():
                return size * whole // packed.tell()
    return size


class _Unpacked(io.RawIOBase):
    def __init__(self, packed: BinaryIO, compression: str) -> None:
        self._packed, self._compression, self._size = packed, compression, 0
        try:
            self._stream, self._fault = _decompressor(packed, compression)
        except TieoutError as error:
            packed.close()
            raise OSError(errno.ENOTSUP, str(error)) from error

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        try:
            data = self._stream.read(min(len(view), _CHUNK))
        except (OSError, EOFError, MemoryError, self._fault) as error:
            trouble = "cut short" if isinstance(error, EOFError) else "damaged"
            raise OSError(errno.EIO, f"the {self._compression} file is {trouble}") from error
        self._size += len(data)
        if self._size > max(ANY_RATIO_UP_TO, HIGHEST_RATIO * self._packed.tell()):
            raise OSError(
                errno.EFBIG,
                f"unpacks to over {ANY_RATIO_UP_TO // 10**6} MB and {HIGHEST_RATIO} times its size, "
                "like a compression bomb; if it is none, unpack it first",
            )
        view[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._packed.close()
        super().close()


def _decompressor(
    packed: BinaryIO, compression: str
) -> tuple[io.BufferedIOBase | IO[bytes], type[Exception]]:
    """Return the unpacked stream, and the error with which its library reports damage."""
    if compression == "gzip":
        import gzip

        return gzip.open(packed), zlib.error
    if compression == "bzip2":
        import bz2

        return bz2.open(packed), OSError
    if compression == "xz":
        import lzma

        return lzma.open(packed), lzma.LZMAError
    with needing("tables", "reading Zstandard"):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    return zstd.open(packed), zstd.ZstdError
