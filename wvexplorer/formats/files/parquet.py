"""Parquet tables, a batch of rows at a time."""

from collections.abc import Callable, Iterator
from typing import Any

from wvexplorer.formats.files.packing import FileError, Member, check_unpacked_size

_CELLS_AT_ONCE = 2**20


def is_parquet(member: Member) -> bool:
    return member.head.startswith(b"PAR1\x15")


def batches(member: Member, report: Callable[[float], None]) -> Iterator[Any]:
    """pyarrow's `RecordBatch`es. `report` is told the share of the rows that has been read."""
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise FileError(
            member.name,
            'is a Parquet table: run pip install ".[parquet]" in your copy of the wvexplorer '
            "repository, or save it as CSV",
        ) from None
    with member.open() as stream:
        done = 0.0
        try:
            file = ParquetFile(stream.unpacked, pre_buffer=False)
            about = file.metadata
            groups = map(about.row_group, range(about.num_row_groups))
            check_unpacked_size(member.name, sum(group.total_byte_size for group in groups))
            size = min(2_000, max(100, _CELLS_AT_ONCE // max(1, about.num_columns)))
            found = file.iter_batches(size, use_threads=False)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise _damaged(member, error) from error
        while True:
            try:
                if (batch := next(found, None)) is None:
                    return
                batch.validate(full=True)
            except (pa.ArrowException, OSError, UnicodeError) as error:
                raise _damaged(member, error) from error
            yield batch
            done += len(batch) / max(1, about.num_rows)
            report(min(1, done))


def _damaged(member: Member, error: Exception) -> FileError:
    cause = str(error).partition("\n")[0][:100]
    return FileError(member.name, f"is a cut-off or damaged Parquet table ({cause}): copy it again")
