"""NumPy's `.npy` and `.npz` files. An array of objects is a pickle, and is never loaded."""

import io
import math
import sys
import warnings
from collections.abc import Iterator
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from tieout.archives import Archive
from tieout.errors import TieoutError
from tieout.evidence.binary.contents import LARGEST_UNPACKED, Contents, Gap, cell_text, within
from tieout.evidence.facets import parameter_kind
from tieout.evidence.literals import Literal
from tieout.evidence.tree import TreeReader, pointer_part
from tieout.model.observation import Facet, FacetKind, Observation, Record, Totals
from tieout.numbers.units import unit_in_label

LARGEST_WHOLE_ARRAY = 50_000
"""Values. Of a larger array each column keeps its ends, extremes and totals, as in a large log."""
MOST_COLUMNS = 64
"""A large array that is wider holds weights, images or embeddings."""
_DAMAGED = "the NumPy file is damaged or cut short"

Array = NDArray[Any]


def read_npy(stream: BinaryIO, file: Record) -> Contents:
    contents = Contents()
    _read_array(_load(stream), "", file, contents)
    return contents


def read_npz(stream: BinaryIO, file: Record) -> Contents:
    contents, arrays = Contents(), {}
    archive = Archive(stream, "NumPy", LARGEST_UNPACKED)
    if not all(name.endswith(".npy") for name in archive.names):
        raise TieoutError("is a zip archive, but not one of NumPy arrays")
    for name in archive.names:
        data = archive.read(name)
        try:
            arrays[name.removesuffix(".npy")] = _load(io.BytesIO(data))
        except TieoutError as error:
            contents.gaps.append(Gap(f"{name}: {error}"))
    if columns := _labelled_columns(arrays):
        _add_columns(columns, file, "", contents)
    for name, array in arrays.items():
        try:
            if name not in columns:
                _read_array(array, name, file, contents)
        except TieoutError as error:
            contents.gaps.append(Gap(f"{name}.npy: {error}"))
    return contents


def _load(stream: BinaryIO) -> Array:
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers that Python 2 wrote
            is_first_version = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, _, kind = read_header(stream)
            if kind.hasobject:
                raise TieoutError("holds pickled objects, which are never loaded; save plain arrays or JSON")
            if math.prod(max(1, size) for size in shape) * max(1, kind.itemsize) > LARGEST_UNPACKED:
                raise TieoutError(f"an array of more than the limit of {LARGEST_UNPACKED // 10**6} MB")
            stream.seek(0)
            return npy.read_array(stream, allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, TokenError, OverflowError, RecursionError) as error:
        raise TieoutError(_DAMAGED) from error


def _labelled_columns(arrays: dict[str, Array]) -> dict[str, Array]:
    """An array of names or of steps makes a table with the other arrays of its length."""
    flat = {name: a for name, a in arrays.items() if a.ndim == 1 and not a.dtype.names and _is_small(a)}
    labels = [name for name, array in flat.items() if array.dtype.kind in "US" or parameter_kind(name)]
    if not labels:
        return {}
    return {name: flat[name] for name in (*labels, *flat) if len(flat[name]) == len(flat[labels[0]])}


def _is_small(array: Array) -> bool:
    return 0 < array.size <= LARGEST_WHOLE_ARRAY


def _add_columns(columns: dict[str, Array], record: Record, name: str, contents: Contents) -> None:
    for column in columns.values():
        contents.reserve(column.size, column.nbytes)
    cells = [[cell_text(value) for value in _plain(column)] for column in columns.values()]
    contents.add_table(list(columns), list(enumerate(zip(*cells, strict=True))), record, name)


def _read_array(array: Array, key: str, file: Record, contents: Contents) -> None:
    pointer = f"/{pointer_part(key)}" if key else ""
    if not array.size:
        return
    if fields := array.dtype.names:
        record = within(file, [Facet("array", key)] if key else [])
        _add_columns({name: array.reshape(-1)[name] for name in fields}, record, key and f"{key}, ", contents)
    elif _is_small(array):
        contents.reserve(array.size, array.nbytes)
        TreeReader(contents.observations, pointer).read(_plain(array), file, key)
    elif array.dtype.kind in "biuf" and array.size <= MOST_COLUMNS * max(array.shape) and array.ndim <= 2:
        contents.observations += _summarised(array, key, pointer, file)
    else:
        shape = " × ".join(f"{size:,}" for size in array.shape)
        raise TieoutError(f"an array of {shape} is past the limit of {LARGEST_WHOLE_ARRAY:,} values")


def _plain(array: Array) -> Any:
    """Return nested lists, with each number in its shortest spelling: a 32-bit 0.85 is not 0.8500000238."""
    kind = array.dtype.kind
    if kind in "iuf":
        return (
            np.frompyfunc(Literal, 1, 1)(array.astype(str)[None])[0].tolist()
            if array.ndim
            else Literal(array)
        )
    if kind == "m":
        return np.char.add((array / np.timedelta64(1, "s")).astype(str), " s").tolist()
    if kind == "S":
        return np.char.decode(array, errors="replace").tolist()
    if (
        kind == "U"
        and np.frombuffer(array.tobytes(), f"{array.dtype.str[0]}u4").max(initial=0) > sys.maxunicode
    ):
        raise TieoutError(_DAMAGED)
    if kind in "bUM":
        return (array.astype(str) if kind == "M" else array).tolist()
    raise TieoutError(f"values of the type {array.dtype} are not read")


def _summarised(array: Array, key: str, pointer: str, file: Record) -> Iterator[Observation]:
    """Yield the points that stand for each long series. The first carries the totals of all."""
    is_wide = array.ndim == 2 and array.shape[1] > array.shape[0]
    unit = unit_in_label(key)
    for at, series in enumerate(np.atleast_2d(array if is_wide else array.T)):
        places = np.flatnonzero(np.isfinite(series))
        if not len(places):
            continue
        values = series[places].astype(np.float64)
        with np.errstate(all="ignore"):
            totals = Totals(len(values), float(values.mean()), float(values.var()))
        record = within(file, [Facet("[0]", str(at), FacetKind.INDEX)]) if array.ndim == 2 else file
        for kept in sorted({0, len(values) - 1, int(values.argmin()), int(values.argmax())}):
            place = int(places[kept])
            index = f"{place}" if array.ndim == 1 else f"{at}/{place}" if is_wide else f"{place}/{at}"
            quote = str(series[place] if series.dtype.kind != "b" else int(series[place]))
            own = Totals(0, 0.0, 0.0) if kept else totals
            yield Observation(float(quote), key, record, f"{pointer}/{index}", quote, unit, place, totals=own)
