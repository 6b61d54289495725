"""polars and Arrow tables, through narwhals."""

from collections.abc import Hashable, Mapping
from typing import Any

import narwhals as nw
import numpy as np

from .._cells import Cells, from_array, from_labels, from_objects
from .._types import Array, Data
from .frame import Frame, Output, fits

_TEXT = (nw.String, nw.Categorical, nw.Enum)


class ArrowFrame(Frame):
    def __init__(self, data: nw.DataFrame[Any] | nw.Series[Any]) -> None:
        self.is_flat = isinstance(data, nw.Series)
        self.frame = data.to_frame() if isinstance(data, nw.Series) else data
        self.keys, self.library = self.frame.columns, str(data.implementation)
        self.names = None if self.is_flat and self.keys == [""] else self.keys
        self.rows, self.width = self.frame.shape

    @staticmethod
    def build(library: Any, columns: Mapping[Hashable, Output]) -> Data:
        first, *rest = (_typed(library, own).alias(str(name)) for name, own in columns.items())
        return first.to_frame().with_columns(rest).to_native()

    def cells(self, column: int) -> Cells:
        series = self.frame.get_column(self.keys[column])
        dtype = series.dtype
        if dtype.is_numeric():
            return from_array((series if dtype.is_float() else series.cast(nw.Float64)).to_numpy())
        if dtype in (nw.Date, nw.Datetime, nw.Duration):
            return from_array(series.to_numpy(), utc=bool(getattr(dtype, "time_zone", None)))
        if dtype == nw.Boolean:
            return from_labels(series.cast(nw.Float64).to_numpy(), [False, True])
        if dtype not in _TEXT or series.null_count() == self.rows:
            return from_objects(series.to_list())
        series = series.cast(nw.String)
        labels = series.drop_nulls().unique(maintain_order=True).to_list()
        codes = series.replace_strict(labels, list(range(len(labels))), return_dtype=nw.Float64)
        return from_labels(codes.to_numpy(), labels)._replace(is_categorical=dtype != nw.String)

    def dtype(self, column: int) -> Any:
        return self.frame.get_column(self.keys[column]).dtype

    def beside(self, columns: Mapping[Hashable, Output], repeats: int = 1) -> Data:
        return self.build(self.library, columns)

    def filled(self, fills: Mapping[int, tuple[Array, Output]]) -> Data:
        columns = []
        for column, (gaps, fill) in fills.items():
            series = self.frame.get_column(self.keys[column])
            new = _typed(self.library, fill._replace(dtype=series.dtype))
            plain = nw.String if new.dtype in _TEXT else new.dtype
            whole = series.cast(plain).scatter(np.flatnonzero(gaps).tolist(), new.cast(plain))
            columns.append(_cast(whole, new.dtype))
        frame = self.frame.with_columns(columns)
        return (frame.get_column(self.keys[0]) if self.is_flat else frame).to_native()


def _typed(library: Any, column: Output) -> nw.Series[Any]:
    """The values in the type that is asked for, or else in the nearest that holds them."""
    values, dtype, utc = column
    is_objects = values.dtype.kind == "O"
    series = nw.new_series("", values.tolist() if is_objects else values, backend=library)
    if isinstance(dtype, nw.Datetime):
        series = series.cast(nw.Datetime("us"))
        if dtype.time_zone:
            series = series.dt.replace_time_zone("UTC").dt.convert_time_zone(dtype.time_zone)
        return _cast_time(series, dtype)
    if utc:
        return series.dt.replace_time_zone("UTC")
    return _cast(series, dtype) if dtype is not None and _holds(dtype, series, values) else series


def _holds(dtype: Any, series: nw.Series[Any], values: Array) -> bool:
    if isinstance(dtype, nw.Enum):
        return set(values.tolist()) <= set(dtype.categories)
    if dtype.is_integer():
        return series.dtype.is_numeric() and fits(series.to_numpy(), np.dtype(str(dtype).lower()))
    is_alike = (dtype.is_numeric() and series.dtype.is_numeric()) or series.dtype == type(dtype)
    return bool(is_alike or dtype in _TEXT)


def _cast(series: nw.Series[Any], dtype: Any) -> nw.Series[Any]:
    if dtype in (nw.Datetime, nw.Duration):
        return _cast_time(series, dtype)
    return series if series.dtype == dtype else series.cast(dtype)


def _cast_time(series: nw.Series[Any], dtype: Any) -> nw.Series[Any]:
    """Arrow refuses to drop the fraction of a coarser unit, so then the finer one stays."""
    try:
        return series.cast(dtype)
    except ValueError:
        return series
