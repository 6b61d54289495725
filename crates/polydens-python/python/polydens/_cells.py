"""One column's cells as the floats that Rust takes, and back."""

import datetime as dt
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._types import Array, Floats, Meaning

_EPOCH = np.datetime64(0, "D")
_SECOND = np.timedelta64(1, "s")
_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


class Cells(NamedTuple):
    """Floats, of which NaN is a gap."""

    values: Array
    meaning: Meaning = "number"
    #: The objects that labels stand for.
    originals: Sequence[Any] = ()
    #: Whether the numbers are seconds of a time span.
    is_duration: bool = False
    #: Whether the labels are the categories of a type, and not just text.
    is_categorical: bool = False

    def are_dates_as_text(self) -> bool:
        labels = self.meaning if isinstance(self.meaning, list) and not self.is_categorical else []
        return _native.are_iso_dates(labels)

    def as_weights(self) -> "Cells":
        """Booleans count as 0 and 1."""
        return Cells(self.values) if list(self.originals) == [False, True] else self


def can_borrow(array: Array) -> bool:
    """Whether Rust can read the array in place, as it can floats of any stride."""
    is_plain = type(array) is np.ndarray and array.dtype in _FLOATS
    # numpy calls an empty array aligned wherever it points.
    return is_plain and array.flags.aligned and array.size > 0


def from_array(array: Array, *, utc: bool = False) -> Cells:
    if can_borrow(array):
        return Cells(array)
    if isinstance(array, np.ma.MaskedArray):
        cells = from_array(array.data)
        return cells._replace(values=np.where(np.ma.getmaskarray(array), np.nan, cells.values))
    match array.dtype.kind:
        case "f" | "i" | "u":
            return Cells(array.astype(np.float32 if array.dtype.char == "f" else np.float64))
        case "b":
            return from_labels(array, [False, True])
        case "M" if np.datetime_data(array.dtype)[0] in "YMWD":
            return Cells((array - _EPOCH) / np.timedelta64(1, "D"), "date")
        case "M":
            return Cells((array - _EPOCH) / _SECOND, "instant" if utc else "date_time")
        case "m":
            return Cells(array / _SECOND, is_duration=True)
        case "c":
            raise ValueError("Complex data not supported")
    return from_objects(array.tolist())


def from_labels(codes: Array, originals: Sequence[Any]) -> Cells:
    """A negative code, or NaN, is a gap."""
    texts = [value.decode() if isinstance(value, bytes) else str(value) for value in originals]
    return Cells(np.where(codes >= 0, codes, np.nan).astype(np.float64), texts, originals)


def from_objects(objects: Iterable[Any]) -> Cells:
    seen: dict[Any, int] = {}
    try:
        codes = [-1 if _is_gap(cell) else seen.setdefault(cell, len(seen)) for cell in objects]
    except TypeError as cause:
        raise TypeError(f"an argument must be a string, a date or a number: {cause}") from None
    return from_distinct(np.array(codes, dtype=np.intp), list(seen))


def from_distinct(codes: Array, distinct: Sequence[Any]) -> Cells:
    """Objects of one kind, which the `codes` index."""
    examples = {_kind(value): value for value in distinct}
    if examples.keys() == {"date", "date_time"}:
        del examples["date"]
    if len(examples) > 1:
        first, second, *_ = examples.values()
        raise ValueError(f"it holds both {first!r} and {second!r}; convert it to one type")
    match next(iter(examples), "number"):
        case "label":
            return from_labels(codes, distinct)
        case "number":
            cells = Cells(np.array(distinct, dtype=np.float64))
        case "time":
            spans = [dt.datetime.combine(dt.date.min, time) - dt.datetime.min for time in distinct]
            cells = Cells(np.array([span.total_seconds() for span in spans]), "time")
        case "duration":
            cells = from_array(np.array(distinct, dtype="m8[us]"))
        case "instant":
            cells = Cells(np.array([moment.timestamp() for moment in distinct]), "instant")
        case kind:
            cells = from_array(np.array(distinct, dtype="M8[D]" if kind == "date" else "M8[us]"))
    return cells._replace(values=np.append(cells.values, np.nan)[codes])


def to_array(values: Floats, meaning: str) -> Array:
    """The numbers in numpy's own type for what they mean."""
    if meaning not in ("number", "integer"):
        values = np.where(np.isinf(values), np.nan, values)
    match meaning:
        case "integer" if np.all((np.abs(values) < 2.0**63) & (values == np.round(values))):
            return values.astype(np.int64)
        case "date":
            return np.round(values).astype("M8[D]")
        case "date_time" | "instant":
            return np.round(values * 1e6).astype("M8[us]")
        case "duration" if np.all(np.abs(values) < 1e-3):
            return np.round(values * 1e9).astype("m8[ns]")
        case "duration":
            return np.round(values * 1e6).astype("m8[us]")
        case "time":
            moments = to_array(np.minimum(values, 86_400 - 1e-6), "date_time").tolist()
            return np.array([moment and moment.time() for moment in moments], dtype=object)
    return values


def to_condition(value: Any) -> str | float:
    """One value as a number, a label, or a date or time in ISO 8601."""
    if type(value).__name__ == "Period":
        value = value.to_timestamp()
    cells = (
        from_array(np.array([value])) if isinstance(value, np.generic) else from_objects([value])
    )
    if isinstance(cells.meaning, list):
        return cells.meaning[0]
    if cells.meaning == "number":
        return float(str(cells.values[0]))
    return str(to_array(cells.values, cells.meaning)[0])


def _is_gap(cell: Any) -> bool:
    if isinstance(cell, float | np.generic | Decimal):
        return bool(cell != cell)  # noqa: PLR0124
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _kind(value: Any) -> str:
    match value:
        case bool() | np.bool_():
            return "label"
        case dt.timedelta() | np.timedelta64():
            return "duration"
        case Real() | Decimal():
            return "number"
        case dt.datetime(tzinfo=None) | np.datetime64():
            return "date_time"
        case dt.datetime():
            return "instant"
        case dt.date():
            return "date"
        case dt.time():
            return "time"
    return "label"
