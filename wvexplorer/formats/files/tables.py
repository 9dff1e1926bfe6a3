"""The one reader of tables: CSV and TSV, a workbook's sheet, JSON and Parquet."""

from collections.abc import Iterator
from typing import Any

from wvexplorer.formats.files.columns import Table
from wvexplorer.formats.files.delimited import read_delimited
from wvexplorer.formats.files.packing import FileError, Member, check_unpacked_size
from wvexplorer.formats.files.records import is_json, read_json, strings_in
from wvexplorer.formats.files.text import TextFile

_CELLS_AT_ONCE = 2**20


def read_table(file: TextFile) -> Iterator[Table]:
    """Batches of rows, none of them empty. Later ones from JSON may have further columns."""
    if is_parquet(file.member):
        return _read_parquet(file)
    return read_json(file) if is_json(file) else read_delimited(file)


def is_parquet(member: Member) -> bool:
    return member.head.startswith(b"PAR1\x15")


def _read_parquet(file: TextFile) -> Iterator[Table]:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise FileError(
            file.name,
            'is a Parquet table: run pip install ".[parquet]" in your copy of the wvexplorer '
            "repository, or save it as CSV",
        ) from None
    with file.member.open() as stream:
        try:
            parquet = ParquetFile(stream.unpacked, pre_buffer=False)
            about = parquet.metadata
            groups = map(about.row_group, range(about.num_row_groups))
            check_unpacked_size(file.name, sum(group.total_byte_size for group in groups))
            size = min(2_000, max(100, _CELLS_AT_ONCE // max(1, about.num_columns)))
            for batch in filter(len, parquet.iter_batches(size, use_threads=False)):
                batch.validate(full=True)
                pairs = zip(batch.schema.names, batch.columns, strict=True)
                leaves = [leaf for title, column in pairs for leaf in _leaves(title, column)]
                file.size = file.characters = file.size + batch.nbytes
                file.done = min(1, file.done + len(batch) / max(1, about.num_rows))
                yield Table([title for title, _ in leaves], [_cells(part) for _, part in leaves])
                file.keep_in_touch()
                if file.at_most and file.size >= file.at_most:
                    return
        except TimeoutError:  # It is an OSError, but comes from whoever is told of the progress.
            raise
        except (pa.ArrowException, OSError, UnicodeError) as error:
            cause = str(error).partition("\n")[0][:100]
            raise FileError(
                file.name, f"is a cut-off or damaged Parquet table ({cause}): copy it again"
            ) from error


def _leaves(title: str, column: Any) -> Iterator[tuple[str, Any]]:
    """A struct's fields are columns named `a.b`, and a tensor is the list that stores it."""
    column = getattr(column, "storage", column)
    if str(column.type).startswith("struct"):
        for field, part in zip(column.type, column.flatten(), strict=True):
            yield from _leaves(f"{title}.{field.name}", part)
    else:
        yield title, column


def _cells(column: Any) -> Any:
    import pyarrow as pa

    def is_number(kind: Any) -> bool:
        return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))

    if is_number(column.type):
        return column.to_pylist() if column.null_count else column.to_numpy()
    if hasattr(column, "value_lengths") and is_number(column.type.value_type):
        lengths = column.value_lengths().unique()
        if column.null_count or len(lengths) != 1:
            return column.to_pylist()
        flat = column.flatten().to_numpy(zero_copy_only=False)
        return flat.reshape(len(column), lengths[0].as_py())
    try:
        if column.type.num_fields:  # Lists of words or of messages.
            return [" ".join(strings_in(value)) for value in column.to_pylist()]
        return column.cast(pa.large_string()).to_pylist()
    except (pa.ArrowException, ValueError, OverflowError):  # Pictures, and the like.
        return [None] * len(column)
