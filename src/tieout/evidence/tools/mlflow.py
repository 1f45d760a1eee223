"""MLflow's file store: `<run>/metrics/<key>` holds lines of a time stamp, a value and a step."""

from collections.abc import Sequence
from pathlib import Path

from tieout.evidence.tools.entries import Taken, neighbour, number, parameters
from tieout.evidence.tools.scalars import Scalar, series_of
from tieout.model.observation import Observation, Record
from tieout.patterns import lazy_regex

_POINT = lazy_regex(r"\d{13} (\S+) (-?\d+)(?: \S+ \S+)?")
_MOST_SETTINGS = 24


def read_metric(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    if not _POINT.fullmatch(lines[0]):
        return set()
    path = Path(file.source).absolute()
    folders = [folder for folder in path.parents if folder.name == "metrics"]
    if not folders:
        return set()
    # A key may itself start with "metrics/".
    metrics = next((folder for folder in folders if (folder.parent / "meta.yaml").exists()), folders[0])
    key, run = path.relative_to(metrics), metrics.parent
    settings = {
        setting.name: neighbour(setting).strip() for setting in sorted(run.glob("params/*"))[:_MOST_SETTINGS]
    }
    outer = tuple(
        f for f in file.facets if f.axis.startswith("folder") and f.name not in ("metrics", *key.parts)
    )
    named = parameters({**settings, "run": neighbour(run / "tags" / "mlflow.runName").strip()})
    points = {at: point for at, line in enumerate(lines) if (point := _POINT.fullmatch(line))}
    scalars = [Scalar(int(point[2]), number(point[1]), f"line {at + 1}") for at, point in points.items()]
    found += series_of(key.as_posix(), scalars, Record(file.source, outer + named, file.origin))
    return set(points)
