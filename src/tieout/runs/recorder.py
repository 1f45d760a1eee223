"""`run`: executes a command in a sandbox, and leaves a sealed record of it."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tieout.errors import TieoutError
from tieout.model.run import Run
from tieout.paths import StrPath, each, path_of
from tieout.runs.options import Options
from tieout.runs.record.keys import default_key_path


def run(
    command: Sequence[StrPath],
    *,
    out: StrPath,
    input: StrPath | None = None,
    mounts: StrPath | Iterable[StrPath] = (),
    backend: str = "bubblewrap",
    image: str | None = None,
    append_only: bool = False,
    upstream: str | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    processes: int | None = None,
    env: Mapping[str, str] | None = None,
    devices: Iterable[str] = (),
    signing_key: StrPath | None = None,
    stdin: int | None = None,
    stdout: int = 1,
) -> Run:
    """Record a command in the new folder `out`, and return what its seal says.

    The arguments are those of `tieout run`; `memory` is in bytes. `stdin` and `stdout` are file descriptors.
    A command that fails is recorded like any other. `TieoutError` means that it could not be recorded.
    After a `KeyboardInterrupt` the run is sealed as interrupted, and the exception goes on.
    """
    if sys.platform != "linux":
        raise TieoutError("recording a run needs Linux; verifying and checking one work anywhere")
    if isinstance(command, str | bytes):
        raise TieoutError("the command must be a list of arguments, not one string")
    from tieout.runs.recording import Recording

    options = Options(
        command=[os.fspath(argument) for argument in command],
        out=path_of(out).resolve(),
        input=None if input is None else path_of(input).resolve(),
        mounts=[Path(os.path.abspath(mount)) for mount in each(mounts)],  # noqa: PTH100 (links keep their names)
        backend=backend,
        image=image,
        append_only=append_only,
        upstream=upstream,
        timeout=timeout,
        memory=memory,
        processes=processes,
        env=dict(env or {}),
        devices=[os.fspath(device) for device in each(devices)],
        signing_key=path_of(default_key_path() if signing_key is None else signing_key).resolve(),
    )
    try:
        return Recording(options, path_of(out), stdin, stdout).make()
    except OSError as error:
        raise TieoutError(f"{error.filename or out}: {error.strerror}") from error
