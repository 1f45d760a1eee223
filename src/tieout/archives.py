"""Opens a zip container (DOCX, PPTX, XLSX, .npz), or says why it cannot be opened.

Messages leave out the file's name, which the caller knows.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tieout.errors import TieoutError

MOST_MEMBERS = 50_000
"""A deck of 1,000 slides, each with notes, a chart and pictures, has about 10,000."""
ZIP = b"PK"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""Opens the files of Office 97-2003, and those of any later Office that have a password."""

_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
_DIRECTORY_ENTRY = b"PK\x01\x02"
_LARGEST_DIRECTORY = 200 * MOST_MEMBERS
_CHUNK = 1 << 20


class Archive:
    """`kind` names the format in messages. All that is read may unpack to `most_unpacked` bytes."""

    def __init__(self, stream: IO[bytes], kind: str, most_unpacked: int) -> None:
        self._kind = kind
        self._most_unpacked = self._room = most_unpacked
        stream.seek(0)
        head = stream.read(len(COMPOUND_FILE))
        if head == COMPOUND_FILE:
            if any(_ENCRYPTED_PACKAGE in chunk for chunk in iter(lambda: stream.read(_CHUNK), b"")):
                raise self._encrypted()
            raise TieoutError(f"is in the format of Office 97-2003; save it as {kind}")
        if not head.startswith(ZIP):
            raise TieoutError(f"is not {kind}, whatever its name says" if head else "is empty")
        # ZipFile makes an object of each entry before it can be asked how many there are.
        stream.seek(max(0, stream.seek(0, 2) - _LARGEST_DIRECTORY))
        if stream.read().count(_DIRECTORY_ENTRY) > MOST_MEMBERS:
            raise self._crowded()
        with self._naming_damage():
            self._zip = ZipFile(stream)
        self._members = {member.filename: member for member in self._zip.infolist()}
        if len(self._members) > MOST_MEMBERS:
            raise self._crowded()

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def read(self, name: str) -> bytes:
        return b"".join(self._unpacked(self._members[name]))

    def verify(self) -> None:
        """Unpack everything and keep nothing. Call this before another library is given the file."""
        if sum(member.file_size for member in self._zip.infolist()) > self._room:
            raise self._bomb()
        for member in self._zip.infolist():
            for _ in self._unpacked(member):
                pass
        self._room = self._most_unpacked

    def _unpacked(self, member: ZipInfo) -> Iterator[bytes]:
        if member.flag_bits & 1:
            raise self._encrypted()
        # The other methods are unpacked without a bound, and none of these formats uses them.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise TieoutError(f"is compressed in a way that {self._kind} does not allow")
        if member.file_size > self._room:
            raise self._bomb()
        # ZipFile stops at the declared size, which may be a lie that another library does not stop at.
        unbounded = copy(member)
        unbounded.file_size = self._room + _CHUNK + 1
        with self._naming_damage(), self._zip.open(unbounded) as stream:
            while chunk := stream.read(_CHUNK):
                self._room -= len(chunk)
                if self._room < 0:
                    raise self._bomb()
                yield chunk

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
            raise TieoutError(f"the {self._kind} file is damaged or cut short") from error

    def _encrypted(self) -> TieoutError:
        return TieoutError(f"the {self._kind} file is encrypted; save a copy without a password")

    def _crowded(self) -> TieoutError:
        return TieoutError(f"the {self._kind} file has more than the limit of {MOST_MEMBERS:,} parts")

    def _bomb(self) -> TieoutError:
        return TieoutError(
            f"the {self._kind} file unpacks to more than the limit of {self._most_unpacked // 10**6:,} MB"
        )
