"""numpy arrays, and dictionaries of them."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from .._cells import Cells, can_borrow, from_array
from .._types import Array, Data, Floats
from .frame import Frame, Output


class Matrix(Frame):
    """A matrix, or a vector that is one column."""

    library = "numpy"
    names = None

    def __init__(self, array: Array) -> None:
        if not 1 <= array.ndim <= 2:
            raise ValueError(f"expected a table, but got an array of {array.ndim} dimensions")
        self.is_flat = array.ndim == 1
        self.array = np.asarray(array) if isinstance(array, np.matrix | np.memmap) else array
        self.rows, self.width = len(array), 1 if self.is_flat else array.shape[1]

    @staticmethod
    def build(columns: Mapping[Hashable, Output]) -> Array:
        arrays = [column.values for column in columns.values()]
        kinds = {array.dtype.kind for array in arrays}
        if kinds <= {"f", "i"}:
            return np.stack(arrays, dtype=np.float64).T
        return np.stack(arrays if len(kinds) == 1 else [each.astype(object) for each in arrays]).T

    def cells(self, column: int) -> Cells:
        return from_array(self.array if self.is_flat else self.array[:, column])

    def doubles(self) -> Floats | None:
        is_matrix = not self.is_flat and self.array.dtype == np.float64
        return self.array if is_matrix and can_borrow(self.array) else None

    def dtype(self, column: int) -> None:
        return None

    def beside(self, columns: Mapping[Hashable, Output], repeats: int = 1) -> dict[Hashable, Array]:
        return Columns.build(columns)

    def filled(self, fills: Mapping[int, tuple[Array, Output]]) -> Array:
        copy = _copy_to_hold(self.array, [fill for _, fill in fills.values()])
        for column, (gaps, fill) in fills.items():
            copy[gaps if self.is_flat else (gaps, column)] = fill.values
        return copy


class Columns(Frame):
    """A dictionary of columns."""

    library = "dict"

    def __init__(self, columns: Mapping[Any, Any]) -> None:
        self.keys = list(columns)
        self.arrays = [np.atleast_1d(as_array(values)) for values in columns.values()]
        if any(array.shape != (len(self.arrays[0]),) for array in self.arrays):
            raise ValueError("the columns must be vectors of one length")
        self.names, self.width = self.keys, len(columns)
        self.rows = len(self.arrays[0]) if columns else 0

    @staticmethod
    def build(columns: Mapping[Hashable, Output]) -> dict[Hashable, Array]:
        return {name: column.values for name, column in columns.items()}

    def cells(self, column: int) -> Cells:
        return from_array(self.arrays[column])

    def dtype(self, column: int) -> None:
        return None

    def beside(self, columns: Mapping[Hashable, Output], repeats: int = 1) -> dict[Hashable, Array]:
        return self.build(columns)

    def filled(self, fills: Mapping[int, tuple[Array, Output]]) -> dict[Hashable, Array]:
        return {
            name: Matrix(array).filled({0: fills[column]} if column in fills else {})
            for column, (name, array) in enumerate(zip(self.keys, self.arrays, strict=True))
        }


def as_array(data: Data) -> Array:
    array = np.asanyarray(data)
    # numpy would write the numbers and NaNs of a list as text, beside any label.
    is_coerced = array.dtype.kind in "US" and not isinstance(data, np.ndarray)
    return np.array(data, dtype=object) if is_coerced else array


def _copy_to_hold(array: Array, fills: list[Output]) -> Array:
    plain = np.ma.getdata(array)
    if plain.dtype.kind in "OMm":
        return np.array(plain)
    if any(fill.values.dtype.kind not in "fi" for fill in fills) or plain.dtype.kind in "UST":
        return plain.astype(object)
    return plain.astype(np.float64 if fills and plain.dtype.kind != "f" else plain.dtype)
