"""Runs jobs on a Dask cluster. Folders go out and runs come back as bytes; the signing key stays here."""

import logging
import os
import re
import secrets
import tempfile
import warnings
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tieout.errors import TieoutError, needing
from tieout.evaluation.batch.jobs import EvaluationJob, Job
from tieout.evaluation.batch.ledger import Attempt
from tieout.evaluation.batch.parcels import contents, pack, unpack
from tieout.evaluation.batch.processes import INTERRUPTED, Processes, tail_of
from tieout.evaluation.result import signed_result, write_result
from tieout.evaluation.task import read_task
from tieout.runs.record.chain import BrokenRecordError
from tieout.runs.record.keys import signing_key
from tieout.runs.record.layout import RESULT, SEAL
from tieout.runs.record.seal import read_seal, write_seal
from tieout.version import VERSION
from tieout.writing import write_atomically

_WORKER_LOST = Attempt("lost", "its worker died")


class _Request(Struct):
    job: Job
    parcels: dict[str, bytes]


class _Reply(Struct):
    ending: Attempt
    log: bytes = b""
    product: bytes | None = None


def _dask() -> Any:
    with needing("cluster", "--scheduler"):
        import distributed
    return distributed


def _require_whole(sent: Path, folder: Path) -> None:
    """A grader that is missing on the worker would look like one that gave up, and cost the system."""
    task = read_task(folder)
    for name in re.findall(r"\.\./[\w./-]*", f"{task.generate} {task.grade}"):
        path = Path(os.path.normpath(folder / name))
        if path.exists() and not path.is_relative_to(sent):
            raise TieoutError(f"{folder}: a worker would lack {name}; set task_root to a folder with both")


class Cluster:
    def __init__(self, address: str, key: Path, jobs: Collection[Job], say: Callable[[str], None]) -> None:
        self._address, self._key, self._say, self._is_stopped = address, key, say, False
        for folder in {folder for job in jobs for folder in job.folders.values()}:
            contents(Path(folder))
        for root, task in {(job.folders["task"], job.task) for job in jobs if isinstance(job, EvaluationJob)}:
            _require_whole(Path(root), Path(root, task))
        dask = _dask()
        warnings.filterwarnings("ignore", "Sending large graph")
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # each failure is reported here, once
        try:
            self._client = dask.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise TieoutError(f"{address}: no Dask scheduler answers: {error}") from error

    def capacity(self) -> int:
        if not self._client.nthreads():
            self._say("waiting for a worker")
            self._client.wait_for_workers(1)

        def version() -> str:
            """Nested, so that it travels as code and runs where tieout is not installed."""
            from importlib.metadata import version

            return version("tieout")

        for worker, found in self._client.run(version, on_error="return").items():
            if found != VERSION and not isinstance(found, OSError):
                raise TieoutError(f"the worker {worker} needs tieout {VERSION}, not: {found}")
        return max(int(sum(self._client.nthreads().values())), 1)

    def attempt(self, job: Job, product: Path, log: Path) -> Attempt:
        request = _Request(job, {role: pack(Path(folder)) for role, folder in job.folders.items()})
        name = f"tieout-{secrets.token_hex(16)}"
        try:
            answer = self._client.submit(_work, name, msgspec.msgpack.encode(request), key=name).result()
            _dask().Event(name, self._client).clear()
        except _dask().KilledWorker:
            return _WORKER_LOST
        except Exception as error:  # Dask raises whatever the worker or the connection did
            if self._is_stopped:
                return INTERRUPTED
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise TieoutError(
                    f"{self._address}: the scheduler is gone; run this again to resume"
                ) from error
            return Attempt("lost", f"its worker failed: {error!r}")
        try:
            reply = msgspec.msgpack.decode(answer, type=_Reply)
            write_atomically(log, reply.log)
            if reply.product is not None and isinstance(job, EvaluationJob):
                self._receive_run(job, reply.product, product)
            elif reply.product is not None:
                write_atomically(product, reply.product)
        except (TieoutError, BrokenRecordError, ValueError) as error:
            return Attempt("unscored", f"what the worker sent was refused: {error}")
        return reply.ending

    def stop(self) -> None:
        self._is_stopped = True
        self._client.close()

    def _receive_run(self, job: EvaluationJob, parcel: bytes, run: Path) -> None:
        """Sign with the batch's key what the worker signed with a throwaway one."""
        with tempfile.TemporaryDirectory(dir=run.parent, prefix=".") as scratch:
            unpack(parcel, draft := Path(scratch, run.name))
            if any(path.is_symlink() or path.name.startswith(".") for path in draft.iterdir()):
                raise TieoutError("a run has no link or hidden file at its top")
            report = signed_result(draft) if (draft / RESULT).exists() else None
            if report and not (
                report.evaluation
                and (report.evaluation.system, report.evaluation.seed) == (job.system, job.seed)
            ):
                raise TieoutError("it is the run of another job")
            if (draft / SEAL).exists():
                key, statement = signing_key(self._key), read_seal(draft)
                statement.predicate.public_key = key.public_key().public_bytes_raw().hex()
                write_seal(draft, statement, key)
                if report:
                    write_result(draft, report, key)
            draft.rename(run)


def _work(name: str, encoded: bytes) -> bytes:
    """This runs on a worker."""
    # Dask silently starts a dead worker's task again. Declining that lets the batch record both attempts.
    has_started = _dask().Event(name)
    if has_started.is_set():
        return msgspec.msgpack.encode(_Reply(_WORKER_LOST))
    has_started.set()
    request, worker = msgspec.msgpack.decode(encoded, type=_Request), _dask().get_worker()
    with tempfile.TemporaryDirectory(dir=worker.local_directory, ignore_cleanup_errors=True) as scratch:
        folders = {role: str(Path(scratch, role)) for role in request.parcels}
        for role, parcel in request.parcels.items():
            unpack(parcel, Path(folders[role]))
        job = msgspec.structs.replace(request.job, folders=folders)
        product, log = Path(scratch, "run"), Path(scratch, "log")
        reply = _Reply(Processes(Path(scratch, "key.pem")).attempt(job, product, log), tail_of(log))
        try:
            with suppress(FileNotFoundError):
                reply.product = product.read_bytes() if product.is_file() else pack(product)
        except (TieoutError, OSError) as error:
            reply.ending = Attempt("unscored", f"the run could not be sent back: {error}")
    reply.ending = msgspec.structs.replace(reply.ending, worker=worker.address)
    return msgspec.msgpack.encode(reply)
