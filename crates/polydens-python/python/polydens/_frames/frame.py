"""What the package needs of a table."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._cells import Cells
from .._types import Array, Data, Floats


class Output(NamedTuple):
    """A column on its way to the caller."""

    values: Array
    #: The library's type to give it, if that can hold the values.
    dtype: Any = None
    utc: bool = False


class Frame(ABC):
    """The caller's table, which is never changed."""

    library: str
    #: The columns' names, unless they have only positions.
    names: Sequence[Hashable] | None
    rows: int
    width: int
    #: Whether it is a series or a vector, and not a table of one column.
    is_flat: bool = False

    @abstractmethod
    def cells(self, column: int) -> Cells: ...

    def doubles(self) -> Floats | None:
        """The whole table as a matrix, if it holds only doubles and that is quicker than `cells`."""
        return None

    @abstractmethod
    def dtype(self, column: int) -> Any: ...

    @abstractmethod
    def beside(self, columns: Mapping[Hashable, Output], repeats: int = 1) -> Data:
        """A table of the same library, with `repeats` rows for each of these."""

    @abstractmethod
    def filled(self, fills: Mapping[int, tuple[Array, Output]]) -> Data:
        """A copy, with the rows that each column's mask marks replaced."""


def fits(values: Array, integers: np.dtype[Any]) -> bool:
    """Whether an integer type holds the values exactly."""
    limits = np.iinfo(integers)
    is_within = (values >= limits.min) & (values < float(limits.max) + 1)
    return bool(np.all(is_within & (values == np.round(values))))
