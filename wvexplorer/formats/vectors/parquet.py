"""Vectors in Parquet: a column of lists, or a column for each dimension."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from wvexplorer.formats.files import parquet
from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.formats.vectors.batches import Batch, read_batches, roles_of
from wvexplorer.formats.vectors.rows import Match, Options, Rows
from wvexplorer.model.progress import Progress


def match(member: Member, has_word_list: bool) -> Match | None:
    if not parquet.is_parquet(member):
        return None
    try:
        with closing(parquet.batches(member, lambda _: None)) as batches:  # type: ignore[type-var]
            first = next(batches, None)
    except FileError as error:
        return Match(error.reason, convincing=False)
    if first is None or not first.num_columns:
        return Match("has no rows", convincing=False)
    roles = roles_of(first.schema.names, (_columns(first[:60]), 0), has_word_list)
    bare = roles.convincing and roles.label is None and not roles.words_across
    return Match(partial(_read, first.schema.names, has_word_list), roles.convincing, bare)


def _read(
    titles: list[str], has_word_list: bool, member: Member, options: Options, progress: Progress
) -> Rows:
    def batches() -> Iterator[Batch]:
        shares = [0.0]
        for batch in parquet.batches(member, shares.append):
            yield _columns(batch), shares[-1]

    return read_batches(member.name, "Parquet", titles, batches(), has_word_list, options, progress)


def _columns(batch: Any) -> list[Any]:
    return [_values(column) for column in batch.columns]


def _values(column: Any) -> Any:
    """Numbers as an array, and the rest as a list."""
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
        return column.cast(pa.large_string()).to_pylist()
    except pa.ArrowException:  # Pictures and nested records have no text to show.
        return [""] * len(column)
