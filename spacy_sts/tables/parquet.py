"""Reading and writing Parquet, which needs an extra."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, count
from operator import eq
from typing import IO, Any, NamedTuple

from spacy_sts.errors import InputError, missing_extra
from spacy_sts.tables.rows import Row, WrittenNumber, as_text
from spacy_sts.tables.source import Source

BATCH_ROWS = 10_000
INDEX_COLUMN = "__index_level_0__"
_MAX_EXACT_INTEGER = 2**53
# These programs' own lists of the columns would hide the added ones from them.
_OUTDATED = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema", b"avro.schema")


class ArrowCell(NamedTuple):
    """A value that is copied by Arrow, and never becomes one of Python's."""

    column: Any
    position: int


def arrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(str(missing_extra("Parquet", "parquet"))) from error
    return pyarrow


def read_parquet(source: Source) -> tuple[Any, Iterator[Row]]:
    """Arrow's schema, and the rows."""
    damage = (arrow().ArrowException, OSError), "is not a Parquet file, or is damaged"
    with source.reporting(*damage):
        file = arrow().parquet.ParquetFile(source.seekable_bytes())

    def rows() -> Iterator[Row]:
        numbers = count(1)
        with source.reporting(*damage):
            for batch in file.iter_batches(BATCH_ROWS):
                columns = batch.columns
                for position, cells in enumerate(zip(*map(_cells, columns), strict=True)):
                    yield Row(next(numbers), cells, (columns, position))

    return file.schema_arrow, rows()


def _cells(column: Any) -> list[object]:
    if column.type == "float32":  # Or else 0.1 would be written as 0.10000000149011612.
        column = column.cast("string").cast("float64")
    return [None if isinstance(x, float) and math.isnan(x) else x for x in map(_cell, column)]


def _cell(scalar: Any) -> object:
    """Times that Python cannot hold, with nanoseconds or past the year 9999, become text."""
    try:
        return scalar.as_py()
    except (ValueError, OverflowError):
        if arrow().types.is_struct(scalar.type):
            return {name: _cell(each) for name, each in scalar.items()}
        if hasattr(scalar, "values"):
            return list(map(_cell, scalar.values))
        return scalar.cast("string").as_py().replace(" ", "T")


def gathered(cells: Sequence[Any]) -> Any:
    """One of Arrow's arrays if the cells are Arrow's; else the cells."""
    columns = {id(cell.column): cell.column for cell in cells if isinstance(cell, ArrowCell)}
    if not columns:
        return cells
    starts = dict(zip(columns, accumulate(map(len, columns.values()), initial=0), strict=False))
    positions = [cell and starts[id(cell.column)] + cell.position for cell in cells]
    joined = arrow().concat_arrays(columns.values())
    try:
        return joined.take(positions)
    except NotImplementedError:  # For string_view, say.
        gap = arrow().nulls(1, joined.type)
        return arrow().concat_arrays([gap if i is None else joined[i : i + 1] for i in positions])


def pandas_index(metadata: Any, rows: Sequence[int]) -> tuple[range | None, Any]:
    """pandas notes an index such as 1000, 1001, ... as a range, which fits only the whole table.

    For other ``rows``, gives that range, and metadata that expects it in ``INDEX_COLUMN``.
    """
    notes = json.loads((metadata or {}).get(b"pandas", "{}"))
    match notes.get("index_columns"):
        case [{"kind": "range", "name": name, "start": start, "stop": stop, "step": step}]:
            index = range(start, stop, step)
            is_whole = len(rows) == len(index) and all(map(eq, rows, count(1)))
            if (name, start, step) != (None, 0, 1) and not is_whole:
                column = {"name": name, "field_name": INDEX_COLUMN, "metadata": None}
                notes["columns"].append(column | {"pandas_type": "int64", "numpy_type": "int64"})
                notes["index_columns"] = [INDEX_COLUMN]
                return index, metadata | {b"pandas": json.dumps(notes)}
    return None, metadata


def write_parquet(
    file: IO[bytes],
    names: Sequence[str],
    batches: Callable[[], Iterable[Sequence[Any]]],
    known: Mapping[int, Any],
    metadata: Any,
) -> None:
    """Some columns have ``known`` fields. The batches are read twice, first for the others."""
    pa = arrow()
    types = {index: pa.null() for index in range(len(names)) if index not in known}
    too_long_for_floats = set()
    for columns in batches():
        for index in types:
            types[index] = _widened(types[index], columns[index])
            if not all(map(_fits_a_float, columns[index])):
                too_long_for_floats.add(index)
            if index in too_long_for_floats and types[index] == pa.float64():
                types[index] = pa.string()
    fields = {index: pa.field("", kind) for index, kind in types.items()} | dict(known)
    metadata = {key: value for key, value in (metadata or {}).items() if key not in _OUTDATED}
    schema = pa.schema([fields[i].with_name(name) for i, name in enumerate(names)], metadata)
    with pa.parquet.ParquetWriter(file, schema) as writer:
        for columns in batches():
            arrays = [_array(*each) for each in zip(schema.types, columns, strict=True)]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def _fits_a_float(cell: object) -> bool:
    if isinstance(cell, WrittenNumber):
        return cell.fits_a_float
    return not isinstance(cell, int) or abs(cell) <= _MAX_EXACT_INTEGER


def _widened(kind: Any, cells: Sequence[object]) -> Any:
    """A type for these cells as well. Cells of mixed types, lists and objects become text."""
    pa = arrow()
    classes = {float if isinstance(x, float) else type(x) for x in cells if x is not None}
    if classes == {int, float} or (len(classes) <= 1 and not classes & {list, dict}):
        with suppress(pa.ArrowException, OverflowError):
            schemas = [pa.schema([("cells", each)]) for each in (kind, pa.array(cells).type)]
            return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    return pa.string()


def _array(kind: Any, cells: Any) -> Any:
    if isinstance(cells, arrow().Array):
        return cells
    if all(cell is None for cell in cells):
        return arrow().nulls(len(cells), kind)
    if kind == arrow().string():
        cells = [None if cell is None else as_text(cell) for cell in cells]
    return arrow().array(cells, kind)
