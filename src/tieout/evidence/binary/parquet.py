"""Parquet files. Their sizes are checked in the footer, before any column is unpacked."""

from typing import Any, BinaryIO

from tieout.errors import TieoutError, needing
from tieout.evidence.binary.contents import LARGEST_UNPACKED, Contents, Gap, cell_text
from tieout.evidence.literals import Literal
from tieout.model.observation import Record

_UNNAMED_INDEX = "__index_level_"
"""How pandas stores the labels of its rows."""


def read_parquet(stream: BinaryIO, file: Record) -> Contents:
    stream.seek(-4, 2)
    if (end := stream.read(4)) != b"PAR1":
        raise _encrypted() if end == b"PARE" else TieoutError("the Parquet file is cut short")
    with needing("tables", "reading Parquet"):
        import pyarrow as pa

    contents = Contents()
    try:
        table = _load(stream, contents)
        contents.reserve(
            characters=sum(_text_size(part) for column in table.columns for part in column.chunks)
        )
        columns = [_cells(column) for column in table.columns]
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        is_encrypted = "crypt" in str(error).lower()
        raise (_encrypted() if is_encrypted else TieoutError("the Parquet file is damaged")) from error
    if opaque := [field.name for field in table.schema if "binary" in str(field.type)]:
        contents.gaps.append(Gap(f"binary data is not read: column {', '.join(opaque)}"))
    header = ["" if name.startswith(_UNNAMED_INDEX) else name for name in table.column_names]
    contents.add_table(header, list(enumerate(zip(*columns, strict=True), 1)), file)
    return contents


def _encrypted() -> TieoutError:
    return TieoutError("the Parquet file is encrypted; save a copy without encryption")


def _load(stream: BinaryIO, contents: Contents) -> Any:
    from pyarrow import parquet

    footer = parquet.read_metadata(stream)
    contents.reserve(cells=footer.num_rows * footer.num_columns)
    groups = [footer.row_group(at) for at in range(footer.num_row_groups)]
    _check_size(sum(group.total_byte_size for group in groups))
    # Asking about an encrypted or damaged column aborts the process, where a scan only raises.
    parquet.ParquetFile(stream, metadata=footer).scan_contents()
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    contents.reserve(cells=sum(chunk.num_values for chunk in chunks) - contents.cells)  # those in lists
    _check_size(sum(chunk.total_uncompressed_size for chunk in chunks))
    # A long text that is stored once and used in every row stays one text until it was measured.
    shared = {c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY" and c.has_dictionary_page}
    return parquet.ParquetFile(stream, metadata=footer, read_dictionary=list(shared)).read(use_threads=False)


def _check_size(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise TieoutError(
            f"the Parquet file unpacks to more than the limit of {LARGEST_UNPACKED // 10**6} MB"
        )


def _text_size(array: Any) -> int:
    """Return how many bytes of text the array has once each row holds its own copy."""
    import pyarrow as pa

    if pa.types.is_dictionary(array.type):
        sizes = [len(cell_text(value) or value or "") for value in array.dictionary.to_pylist()]
        return sum(sizes[at] for at in array.indices.to_pylist() if at is not None)
    if pa.types.is_struct(array.type):
        return sum(map(_text_size, array.flatten()))
    if pa.types.is_nested(array.type):
        return _text_size(array.values)
    return array.nbytes if "string" in str(array.type) else 0


def _cells(column: Any) -> list[str]:
    import pyarrow as pa

    kind = column.type
    if pa.types.is_duration(kind):
        return [
            "" if count is None else f"{count} {kind.unit}" for count in column.cast(pa.int64()).to_pylist()
        ]
    if pa.types.is_temporal(kind):
        return [text or "" for text in column.cast(pa.string()).to_pylist()]
    if pa.types.is_floating(kind) and kind.bit_width < 64:
        # By way of its shortest spelling, so that a 32-bit 0.85 does not become 0.8500000238.
        return [Literal(text) for text in column.to_numpy().astype(str).tolist()]
    return [cell_text(value) for value in column.to_pylist()]
