"""Each library's tables behind one interface."""

import sys
from collections.abc import Hashable, Mapping

import narwhals as nw
import numpy as np
from scipy.sparse import issparse

from .._types import Data
from .arrays import Columns, Matrix, as_array
from .arrow import ArrowFrame
from .frame import Frame, Output

__all__ = ["Frame", "Output", "build", "wrap"]


def wrap(data: Data) -> Frame:
    if isinstance(data, np.ndarray):
        fields = data.dtype.names
        return Columns({name: data[name] for name in fields}) if fields else Matrix(data)
    if isinstance(data, list | tuple):
        return Matrix(as_array(data))
    if (pd := sys.modules.get("pandas")) and isinstance(data, pd.DataFrame | pd.Series | pd.Index):
        from .pandas import PandasFrame

        return PandasFrame(data)
    if issparse(data):
        raise TypeError("Sparse data is not supported; convert it with .toarray()")
    if isinstance(data, Mapping):
        return Columns(data)
    frame = nw.from_native(data, allow_series=True, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("a lazy frame holds no rows yet; collect it first, or use polydens.dask")
    if isinstance(frame, nw.DataFrame | nw.Series):
        return ArrowFrame(frame)
    if hasattr(data, "__arrow_c_stream__"):
        return ArrowFrame(nw.from_arrow(data, backend="pyarrow"))
    return Matrix(as_array(data))


def build(library: str, columns: Mapping[Hashable, Output]) -> Data:
    """A new table of the `library`: numpy, dict, pandas, polars or pyarrow."""
    match library:
        case "numpy":
            return Matrix.build(columns)
        case "dict":
            return Columns.build(columns)
        case "pandas":
            from .pandas import PandasFrame

            return PandasFrame.build(columns)
    return ArrowFrame.build(library, columns)
