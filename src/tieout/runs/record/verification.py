"""Checks a run's record against its seal."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tieout.errors import SealError, TieoutError
from tieout.model.run import Run
from tieout.paths import StrPath, each, path_of
from tieout.runs.record.chain import BrokenRecordError, Chain
from tieout.runs.record.events import AnyEvent
from tieout.runs.record.keys import fingerprint, trusted_fingerprint
from tieout.runs.record.layout import SEAL, TRACE
from tieout.runs.record.manifest import digest_of, name_of
from tieout.runs.record.seal import Statement, read_seal, sealed_files

T = TypeVar("T")


def verify(run: StrPath, *, trust: StrPath | Iterable[StrPath] = ()) -> Run:
    """Return what the seal says, if the run is complete and unchanged. Otherwise raise `SealError`.

    `trust` holds public keys' files or fingerprints. Without it any signer passes, even one who changed
    the run and signed it again.
    """
    return verify_reading(path_of(run), trust, lambda events: deque(events, maxlen=0))[0]


def verify_reading(
    run: Path, trust: StrPath | Iterable[StrPath], read: Callable[[Iterator[AnyEvent]], T]
) -> tuple[Run, T]:
    """Verify a run while `read` takes all its events, so that the trace is read only once."""
    trusted = {trusted_fingerprint(key) for key in each(trust)}
    require_run(run)
    try:
        statement = read_seal(run)
        found = summary(run, statement)
        if trusted and found.signer not in trusted:
            raise BrokenRecordError(f"it was signed by {found.signer}, which is not a trusted key")
        taken = read(sealed_events(run, statement))
        _check_files(run, statement)
        if found.outcome == "interrupted":
            raise BrokenRecordError("the run was interrupted, so its record is incomplete")
    except BrokenRecordError as error:
        raise SealError(f"{run.as_posix()}: {error}") from error
    return found, taken


def require_run(run: Path) -> None:
    if not run.exists():
        raise TieoutError(f"{run}: no such folder")
    if not any(os.path.lexists(run / name) for name in (TRACE, SEAL)):
        raise TieoutError(f"{run}: not a run; it has neither {TRACE} nor {SEAL}")


def summary(run: Path, statement: Statement) -> Run:
    predicate = statement.predicate
    return Run(
        path=run.as_posix(),
        command=tuple(predicate.command),
        outcome=predicate.outcome,
        status=predicate.status,
        backend=predicate.sandbox.backend,
        isolated=predicate.sandbox.isolated,
        started=predicate.started,
        ended=predicate.ended,
        events=predicate.events,
        signer=fingerprint(statement.signer),
    )


def sealed_events(run: Path, statement: Statement) -> Iterator[AnyEvent]:
    if not (run / TRACE).is_file():
        raise BrokenRecordError(f"{TRACE} was dropped")
    chain, sealed = Chain(), statement.predicate
    for event in chain.follow(run / TRACE):
        if event.n > sealed.events:
            raise BrokenRecordError(f"{TRACE}: event {event.n} was added after the seal")
        yield event
    if chain.length < sealed.events:
        raise BrokenRecordError(f"{TRACE} was cut off after event {chain.length} of {sealed.events}")
    if chain.head != sealed.head:
        raise BrokenRecordError(f"{TRACE} was rewritten: its chain does not end as sealed")


def _check_files(run: Path, statement: Statement) -> None:
    sealed = {resource.name: resource.digest for resource in statement.subject if resource.name != TRACE}
    present = {name_of(path, run): path for path in sealed_files(run)}
    for name in sorted(sealed.keys() | present.keys()):
        if name not in present:
            raise BrokenRecordError(f"{name} was dropped")
        if name not in sealed:
            raise BrokenRecordError(f"{name} was added")
        if digest_of(present[name]) != sealed[name]:
            raise BrokenRecordError(f"{name} was changed")
