"""Tells the files that tieout wrote about a document from evidence for it."""

from pathlib import Path

from tieout.text.decoding import decode
from tieout.text.own_output import is_own_output

_HEAD = 4096


def is_own_file(path: Path, content: bytes | None = None) -> bool:
    if content is None:
        try:
            with path.open("rb") as stream:
                content = stream.read(_HEAD)
        except OSError:
            return False  # its reader reports that
    return is_own_output(decode(content[:_HEAD], errors="replace"))
