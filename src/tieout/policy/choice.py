"""Chooses the configuration that governs a check. It is never one that came with what is being judged."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from tieout.confinement import OUTSIDE, is_within_reach
from tieout.errors import TieoutError
from tieout.paths import StrPath, paths_of
from tieout.policy.configuration import VERIFYING, Configuration, Pattern
from tieout.policy.configuration_file import OWN, SHARED, configuration_in, read_configuration
from tieout.runs.record.layout import is_run

SIGNS_OF_A_SUBMISSION = ("paper/claims.json", "logs/experiment_log.jsonl")


@dataclass(frozen=True)
class Policy:
    configuration: Configuration = Configuration()  # noqa: RUF009 (it is frozen)
    file: Path | None = None
    root: Path = Path()
    """Where the configuration's paths start."""
    remarks: tuple[str, ...] = ()
    """For the report's notes: configurations that were passed over."""

    @property
    def limits_origins(self) -> bool:
        return not set(self.configuration.origins).issuperset(VERIFYING)

    def without_tolerances(self) -> "Policy":
        return replace(
            self, configuration=structs.replace(self.configuration, tolerance=0.0, tolerance_for=())
        )

    def inner(self, path: StrPath) -> str | None:
        """Spell a path from the root. Return None if it is not under it."""
        # The spelling with links comes first, as a results folder is often a link to another disk.
        for absolute in (os.path.abspath, os.path.realpath):
            whole, start = Path(absolute(Path(path).parent), Path(path).name), absolute(self.root)
            if whole.is_relative_to(start):
                return whole.relative_to(start).as_posix()
        return None

    def covers(self, patterns: Iterable[Pattern], path: StrPath) -> bool:
        inner = self.inner(path)
        return inner is not None and any(pattern.covers(inner) for pattern in patterns)

    def keys(self, listed: Iterable[str]) -> list[StrPath]:
        """A fingerprint stays as it is, and a key's file is looked for from the root."""
        from tieout.runs.record.keys import is_fingerprint

        return [key if is_fingerprint(key) else self.root / key for key in listed]


NO_POLICY = Policy()


def choose_policy(config: StrPath | bool, folder: Path | None, top: Path | None = None) -> Policy:
    """`config` names a file, or says whether to take the nearest one at or above the folder, up to `top`."""
    if not isinstance(config, bool):
        return _named(paths_of(config)[0])
    if folder is None:
        return NO_POLICY
    remarks = []
    for above in _upwards(folder.resolve(), top):
        if not (os.path.lexists(above / OWN) or (above / SHARED).is_file()):
            continue
        place = spelled(above, folder)
        if not is_within_reach(above):
            remarks.append(f"No configuration in {place.as_posix()} was read: it is {OUTSIDE}.")
            break
        if cause := _judged(above) if config else "no configuration was wanted":
            if file := _unopened(place):
                remarks.append(f"{file.as_posix()} was not used: {cause}.")
                if not config:
                    break
        elif found := configuration_in(place):
            return Policy(found[1], found[0], place, tuple(remarks))
    return Policy(remarks=tuple(remarks))


def _named(file: Path) -> Policy:
    if cause := _judged(file.resolve().parent) or _judged(file.parent.resolve()):
        raise TieoutError(f"{file}: cannot be the configuration: {cause}")
    return Policy(read_configuration(file), file, file.parent)


def _upwards(folder: Path, top: Path | None) -> Iterator[Path]:
    for above in (folder, *folder.parents):
        yield above
        if above == top or os.path.lexists(above / ".git"):
            return


def _judged(folder: Path) -> str:
    """Say why a folder's files came from what is being judged, if they did."""
    for above in (folder, *folder.parents):
        if is_run(above):
            return "it lies in a recorded run, which may not configure its own check"
        if any(os.path.lexists(above / sign) for sign in SIGNS_OF_A_SUBMISSION):
            return "it lies in a submission, which may not configure its own check"
    return ""


def _unopened(folder: Path) -> Path | None:
    """Return the folder's configuration, whose faults do not matter since it is not used."""
    if os.path.lexists(folder / OWN):
        return folder / OWN
    try:
        return folder / SHARED if configuration_in(folder) else None
    except TieoutError:
        return folder / SHARED


def spelled(real: Path, given: Path) -> Path:
    """Spell a folder the way that the user spelled one at or under it."""
    if real == given.resolve():
        return given
    return real if given.is_absolute() else Path(os.path.relpath(real))
