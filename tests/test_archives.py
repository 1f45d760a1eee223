import io
import random
import struct
import zipfile
import zlib

import pytest

from tieout.archives import COMPOUND_FILE, MOST_MEMBERS, Archive
from tieout.errors import TieoutError

LIMIT = 3_000_000


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def opened(data: bytes) -> Archive:
    return Archive(io.BytesIO(data), "XLSX", LIMIT)


def patched(data: bytes, offset: int, layout: str, value: int) -> bytes:
    """Changes a field of the first entry in the directory."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED])
def test_members_are_read_after_verifying(method):
    archive = opened(zipped({"a": bytes(2_000_000), "b/c": b"text", "empty": b""}, method))
    archive.verify()
    assert [len(archive.read(name)) for name in archive.names] == [2_000_000, 4, 0]


FAULTS = {
    "is empty": b"",
    "is not XLSX": b"a,b\n1,2\n",
    "cut short": zipped({"a": b"text"})[:-30],
    "Office 97-2003": COMPOUND_FILE + bytes(600),
    "without a password": COMPOUND_FILE + bytes(600) + "EncryptedPackage".encode("utf-16-le"),
    "encrypted": patched(zipped({"a": b"text"}), 8, "<H", 1),
    "does not allow": zipped({"a": b"text"}, zipfile.ZIP_BZIP2),
    "limit of 3 MB": zipped({"a": bytes(2_000_000), "b": bytes(2_000_000)}),
    "parts": b"PK\x01\x02" * (MOST_MEMBERS + 1),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(TieoutError, match=message):
        opened(FAULTS[message]).verify()


def test_a_bomb_that_understates_its_size_is_refused():
    data = patched(patched(zipped({"a": bytes(9_000_000)}), 24, "<I", 10), 16, "<I", zlib.crc32(bytes(10)))
    with pytest.raises(TieoutError, match="limit of 3 MB"):
        opened(data).read("a")


def test_damage_anywhere_gives_a_message_or_the_content():
    whole, rng = zipped({"a": b"some text " * 20}), random.Random(1)
    for _ in range(2_000):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            archive = opened(bytes(data))
            contents = [archive.read(name) for name in archive.names]
        except TieoutError:
            continue
        assert contents in ([b"some text " * 20], [])
