"""Names for the types that the package's signatures share."""

from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Path: TypeAlias = str | PathLike[str]
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None

#: A numpy array, a dictionary of columns, or a pandas, polars or Arrow frame or series.
Data: TypeAlias = Any
#: One column or several, each by its name or its position.
Names: TypeAlias = Hashable | Iterable[Hashable]
#: Columns whose values come from each row, or fixed values, among which `...` means the same.
Given: TypeAlias = Names | Mapping[Any, Any]

#: The name of what a column's numbers stand for, or the labels that they index.
Meaning: TypeAlias = str | list[str]
Rows: TypeAlias = tuple[int, list[tuple[str, Array, Meaning]]]
