"""Reads PDFs in a process of their own, with limits on its memory and time.

PDFium is native code that unpacks whatever it is given. A few kilobytes of streams packed twice, or of
drawings that include each other, would take all memory and end the caller with it.
"""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Lock
from typing import IO, TypeVar

from msgspec import msgpack

from tieout.errors import TieoutError

MOST_MEMORY = 1_000_000_000
SECONDS_TO_OPEN = 10.0
SECONDS_A_PAGE = 0.25
"""Of processor time, so that a busy machine refuses nothing. A dense page takes a tenth of it."""

_Result = TypeVar("_Result")
_TURN = Lock()
_workers: dict[int, "subprocess.Popen[bytes]"] = {}
"""By the id of their parent, since a forked child must not share its parent's pipes."""


def read_apart(reader: str, data: bytes, result: type[_Result]) -> _Result:
    """Call `reader`, given as "module:function", with the data. One process serves file after file."""
    with _TURN:
        try:
            worker = _worker()
            assert worker.stdin
            assert worker.stdout
            _send(worker.stdin, reader.encode(), data)
            refusal, answer = _receive(worker.stdout), _receive(worker.stdout)
        except (EOFError, OSError) as error:
            _stop()
            raise TieoutError(
                "the PDF is damaged or a compression bomb: it cannot be read within the limits of "
                f"{MOST_MEMORY // 10**9} GB and {SECONDS_TO_OPEN:g} s, plus {SECONDS_A_PAGE} s a page"
            ) from error
        except BaseException:
            _stop()  # or its answer would be taken for that of the next file
            raise
    if refusal:
        raise TieoutError(refusal.decode())
    return msgpack.decode(answer, type=result)


def allow_time_for(pages: int) -> None:
    """Restart the clock whose signal ends the reading process."""
    if sys.platform != "win32" and os.environ.get("TIEOUT_PDF_WORKER"):
        signal.setitimer(signal.ITIMER_PROF, SECONDS_TO_OPEN + SECONDS_A_PAGE * pages)


def _worker() -> "subprocess.Popen[bytes]":
    if (worker := _workers.get(os.getpid())) and worker.poll() is None:
        return worker
    _stop()
    # -P, since the current folder may be a stranger's, with modules in it.
    command = [sys.executable, "-P", "-m", __name__]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "TIEOUT_PDF_WORKER": "1"}
    try:
        worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=settings
        )
    except OSError as error:
        raise TieoutError(f"no process could be started to read the PDF: {error.strerror}") from error
    _workers[os.getpid()] = worker
    return worker


@atexit.register
def _stop() -> None:
    if worker := _workers.pop(os.getpid(), None):
        with suppress(OSError), worker:
            worker.kill()


def _send(pipe: IO[bytes], *messages: bytes) -> None:
    for message in messages:
        pipe.write(len(message).to_bytes(8))
        pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    head = pipe.read(8)
    message = pipe.read(length := int.from_bytes(head))
    if len(head) < 8 or len(message) < length:
        raise EOFError
    return message


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # the limit is lower already, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))


def _serve() -> None:
    _limit_memory()
    while True:
        module, _, name = _receive(sys.stdin.buffer).decode().partition(":")
        data, refusal, answer = _receive(sys.stdin.buffer), "", b""
        allow_time_for(0)
        try:
            reader: Callable[[bytes], object] = getattr(import_module(module), name)
            answer = msgpack.encode(reader(data))
        except TieoutError as error:
            refusal = str(error)
        except MemoryError:
            return
        except Exception as error:
            refusal = f"the PDF could not be read, by a fault in tieout: {error!r}"
        _send(sys.stdout.buffer, refusal.encode(), answer)


if __name__ == "__main__":
    _serve()
