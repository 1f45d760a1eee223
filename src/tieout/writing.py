"""Files that are written whole or not at all."""

import os
import stat
from pathlib import Path

from tieout.errors import TieoutError

PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path`, keeping its permissions. A symbolic link there is replaced, not followed."""
    partial = path.with_name(f".{os.urandom(8).hex()}{PARTIAL}")
    try:
        try:
            with partial.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if path.is_file() and not path.is_symlink():
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TieoutError(f"{path}: cannot be written: {error.strerror}") from error
