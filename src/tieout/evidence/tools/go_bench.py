"""`go test -bench`. Each repeated line is one trial."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.evidence.timings import unit_named
from tieout.evidence.tools.entries import NUMBER, Entry, Taken, name_parts, trials_of
from tieout.model.observation import Facet, Observation, Record
from tieout.patterns import lazy_regex

_RESULT = lazy_regex(rf"Benchmark(\S*?)(?:-(\d+))?\s+(\d+)((?:\s+{NUMBER} \S+)+)")
_KEYS = {"ns/op": "time per op", "sec/op": "time per op", "B/op": "memory bytes per op", "MB/s": "throughput"}


def key_for(measure: str) -> str:
    return _KEYS.get(measure, "throughput" if measure == "B/s" else measure)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    runs: defaultdict[tuple[Facet, ...], list[tuple[int, dict[str, str]]]] = defaultdict(list)
    package: tuple[Facet, ...] = ()
    for at, line in enumerate(lines):
        if line.startswith("pkg: "):
            package = (Facet("package", line.split("/")[-1].removeprefix("pkg: ")),)
        elif result := _RESULT.fullmatch(line.strip()):
            cells = result[4].split()
            # The number of processors tells the lines of `-cpu 1,4` apart, and is no part of the name.
            facets = (*package, *name_parts(result[1]), Facet("processors", f"-{result[2] or 1}"))
            runs[facets].append(
                (at, {"iterations": result[3], **dict(zip(cells[1::2], cells[::2], strict=True))})
            )
    for facets, repeats in runs.items():
        entry = Entry(found, file, facets, "line ")
        for measure in repeats[0][1]:
            measured = [(at, values[measure]) for at, values in repeats if measure in values]
            trials = trials_of(value for _, value in measured) if measure in ("ns/op", "MB/s") else None
            for position, (at, value) in enumerate(measured):
                entry.add(
                    key_for(measure),
                    value,
                    unit_named(measure),
                    trials,
                    at=str(at + 1),
                    quote=lines[at],
                    position=position if len(measured) > 1 else -1,
                )
    return {at for repeats in runs.values() for at, _ in repeats}
