"""pandas frames and series."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._cells import Cells, from_array, from_distinct, from_labels, from_objects
from .._types import Array, Data, Floats
from .frame import Frame, Output, fits

#: pandas takes longer to hand out so many columns than to copy so few rows.
_MANY_COLUMNS, _FEW_ROWS = 4, 1000


class PandasFrame(Frame):
    library = "pandas"

    def __init__(self, data: Data) -> None:
        self.data = data.to_series() if isinstance(data, pd.Index) else data
        self.is_flat = data.ndim == 1
        self.keys = [data.name] if self.is_flat else data.columns.tolist()
        self.names = None if self.is_flat and data.name is None else self.keys
        self.rows, self.width = len(data), len(self.keys)

    @staticmethod
    def build(columns: Mapping[Hashable, Output], index: Any = None) -> Data:
        typed = {name: _typed(column) for name, column in columns.items()}
        frame = pd.DataFrame(typed, copy=False)
        return frame if index is None else frame.set_axis(index)

    def cells(self, column: int) -> Cells:
        series = self._series(column)
        dtype = series.dtype
        if isinstance(dtype, np.dtype) and dtype.kind != "O":
            return from_array(series.to_numpy())
        if isinstance(dtype, pd.CategoricalDtype):
            return from_labels(series.array.codes, dtype.categories.tolist())._replace(
                is_categorical=True
            )
        if isinstance(dtype, pd.DatetimeTZDtype):
            return from_array(series.array.tz_convert(None).to_numpy(), utc=True)
        if isinstance(dtype, pd.PeriodDtype):
            return from_array(series.dt.to_timestamp().to_numpy())
        if dtype.kind in "fiu":
            floats = np.float32 if dtype.type is np.float32 else np.float64
            return from_array(series.to_numpy(floats, na_value=np.nan))
        try:
            codes, distinct = series.factorize()
        except (TypeError, NotImplementedError):
            return from_objects(series)
        return from_distinct(codes, distinct.tolist())

    def doubles(self) -> Floats | None:
        is_small = not self.is_flat and self.width >= _MANY_COLUMNS and 0 < self.rows <= _FEW_ROWS
        if is_small and all(dtype == np.float64 for dtype in self.data.dtypes.tolist()):
            return np.array(self.data.to_numpy())
        return None

    def dtype(self, column: int) -> Any:
        return self._series(column).dtype

    def beside(self, columns: Mapping[Hashable, Output], repeats: int = 1) -> Data:
        index = self.data.index
        return self.build(columns, index if repeats == 1 else index.repeat(repeats))

    def filled(self, fills: Mapping[int, tuple[Array, Output]]) -> Data:
        copy = self.data.copy()
        for column, (gaps, fill) in fills.items():
            series = self._series(column)
            new = _typed(fill._replace(dtype=series.dtype))
            whole = series.astype(new.dtype).array.copy()
            whole[gaps] = new.array
            series = pd.Series(whole, index=series.index, name=series.name, dtype=new.dtype)
            if self.is_flat:
                return series
            copy.isetitem(column, series)
        return copy

    def _series(self, column: int) -> Data:
        if self.is_flat:
            return self.data
        is_unique = self.data.columns.is_unique
        return self.data[self.keys[column]] if is_unique else self.data.iloc[:, column]


def _typed(column: Output) -> Data:
    """The values in the type that is asked for, or else in the nearest that holds them."""
    values, dtype, _ = column
    series = pd.Series(values, copy=False)
    if isinstance(dtype, pd.CategoricalDtype):
        new = [value for value in series.dropna().unique() if value not in dtype.categories]
        categories = [*dtype.categories, *new] if new else dtype.categories
        return series.astype(pd.CategoricalDtype(categories, dtype.ordered))
    if values.dtype.kind == "M":
        return _typed_times(series, column)
    if dtype is None:
        return series
    if dtype.kind in "iu" and values.dtype.kind in "fi":
        if not fits(values, getattr(dtype, "numpy_dtype", dtype)):
            return series if isinstance(dtype, np.dtype) else series.convert_dtypes()
    elif dtype.kind not in "OU" and _family(series.infer_objects().dtype) != _family(dtype):
        return series
    return series.astype(dtype)


def _typed_times(series: Data, column: Output) -> Data:
    values, dtype, utc = column
    if isinstance(dtype, pd.PeriodDtype):
        return series.dt.to_period(dtype.freq)
    if dtype is not None and dtype.kind == "O" and not utc:
        return pd.Series(values.astype(object), dtype=dtype)
    if utc or getattr(dtype, "tz", None):
        series = series.dt.tz_localize("UTC")
    return series.astype(dtype) if dtype is not None and dtype.kind in "MO" else series


def _family(dtype: Any) -> str:
    return "f" if dtype.kind in "fiu" else str(dtype.kind)
