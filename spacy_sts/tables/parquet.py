"""Reading and writing Parquet, which needs an extra."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, zip_longest
from typing import IO, Any

from more_itertools import chunked

from spacy_sts.errors import InputError, missing_extra
from spacy_sts.tables.rows import Row, as_text
from spacy_sts.tables.source import Source

_BATCH_ROWS = 10_000
_MAX_EXACT_INTEGER = 2**53


def arrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(str(missing_extra("Parquet", "parquet"))) from error
    return pyarrow


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    errors = (arrow().ArrowException, OSError)
    try:
        yield
    except errors as error:
        raise InputError(f"{source.name} is not a Parquet file, or is damaged ({error}).") from None


def read_parquet(source: Source) -> tuple[Any, Iterator[Row]]:
    """Arrow's schema, and the rows."""
    with _reporting_damage(source):
        file = arrow().parquet.ParquetFile(source.seekable_bytes())

    def rows() -> Iterator[Row]:
        numbers = count(1)
        with _reporting_damage(source):
            for batch in file.iter_batches(_BATCH_ROWS):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    present = [None if isinstance(x, float) and math.isnan(x) else x for x in cells]
                    yield Row(next(numbers), present)

    return file.schema_arrow, rows()


def write_parquet(
    file: IO[bytes],
    names: Sequence[str],
    rows: Callable[[], Iterable[Sequence[object]]],
    known_types: Sequence[Any],
) -> None:
    """The first columns have ``known_types``. The rows are read twice, first for the others'."""
    pa = arrow()

    def batches() -> Iterator[list[Sequence[object]]]:
        for batch in chunked(rows(), _BATCH_ROWS):
            yield [column[1:] for column in zip_longest(names, *batch)]

    types = [*known_types, *[pa.null()] * (len(names) - len(known_types))]
    has_long_integers = set()
    for columns in batches():
        for index in range(len(known_types), len(names)):
            types[index] = _widened(types[index], columns[index])
            if any(isinstance(x, int) and abs(x) > _MAX_EXACT_INTEGER for x in columns[index]):
                has_long_integers.add(index)
            if index in has_long_integers and types[index] == pa.float64():
                types[index] = pa.string()
    schema = pa.schema(zip(names, types, strict=True))
    with pa.parquet.ParquetWriter(file, schema) as writer:
        for columns in batches():
            arrays = [_array(*each) for each in zip(types, columns, strict=True)]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def _widened(kind: Any, cells: Sequence[object]) -> Any:
    """A type for these cells as well. Cells of mixed types, lists and objects become text."""
    pa = arrow()
    classes = set(map(type, cells)) - {type(None)}
    if classes == {int, float} or (len(classes) <= 1 and not classes & {list, dict}):
        with suppress(pa.ArrowException, OverflowError):
            schemas = [pa.schema([("cells", each)]) for each in (kind, pa.array(cells).type)]
            return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    return pa.string()


def _array(kind: Any, cells: Sequence[object]) -> Any:
    if kind == arrow().string():
        cells = [None if cell is None else as_text(cell) for cell in cells]
    return arrow().array(cells, kind)
