"""The arguments of `fit`, as rows and settings for Rust."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from sklearn.exceptions import DataConversionWarning

from . import _native
from ._cells import Cells
from ._frames import Frame, wrap
from ._layout import Layout, cells_of
from ._notices import warn
from ._settings import settings_of
from ._types import Data, Rows


class Training:
    """The columns of `X` that the parameters admit, and any response and weights."""

    def __init__(
        self, X: Data, parameters: Mapping[str, Any], y: Data = None, sample_weight: Data = None
    ) -> None:
        frame = wrap(X)
        _check_shape(frame)
        self.length, self.layout = frame.rows, Layout.of(frame)
        self.settings = settings_of(parameters, self.layout)
        self.read: list[tuple[str, Cells, Any]] = []

        names, dropped = list(self.layout.features), self.settings.pop("drop", [])
        asked = self.settings.get("columns")
        for name in dropped + (asked or []):
            _native.check_column(name, names)
        self.response = self._name(y, "y", names)
        self.weights = self._name(sample_weight, "sample_weight", [*names, self.response])
        apart = {self.response, self.weights}
        self.layout.features = [name for name in names if name not in apart]

        chosen = [name for name in asked or names if name not in dropped]
        if not self.layout.is_named:
            chosen = self._in_array_order(chosen, names)
        for j, name in enumerate(names):
            if name in chosen or name in apart:
                self.read.append((name, cells_of(frame, j, name), frame.dtype(j)))
        for name, column in ((self.response, y), (self.weights, sample_weight)):
            if name is not None and name not in names:
                self._add(name, column)
        # An array's columns are known only by position, so none may be set aside.
        if asked is not None or not self.layout.is_named:
            self.settings["columns"] = [name for name in chosen if name != self.weights]
        self.settings |= {"response": self.response, "weights": self.weights}
        stated = dict(self.settings["kinds"])
        for name, cells, _ in self.read:
            if name not in stated and cells.are_dates_as_text():
                self.settings["kinds"].append((name, "date"))

    @property
    def rows(self) -> Rows:
        return self.length, [(name, cells.values, cells.meaning) for name, cells, _ in self.read]

    def check_size(self) -> None:
        """Refuses too little data in the words that scikit-learn's users know."""
        if self.length == 1:
            raise ValueError("1 sample is too few: a fit needs 2")
        if any(name == self.weights and not cells.values.any() for name, cells, _ in self.read):
            raise ValueError("every sample weight is zero")

    def layout_for(self, model: _native.Model | _native.Sketch) -> Layout:
        self.layout.remember(model, {name: (cells, dtype) for name, cells, dtype in self.read})
        return self.layout

    def _in_array_order(self, chosen: list[str], names: list[str]) -> list[str]:
        """Sorts the columns, and any orders of each, so that a position means one thing."""
        places = sorted(range(len(chosen)), key=lambda k: names.index(chosen[k]))
        orders = self.settings.get("order")
        if isinstance(orders, Sequence) and len(orders) >= len(chosen):
            self.settings["order"] = [*(orders[k] for k in places), *orders[len(chosen) :]]
        return [chosen[k] for k in places]

    def _name(self, column: Data, default: str, taken: list[Any]) -> str | None:
        """The name of a column that is named in `X`, or a free one for a column of its own."""
        if column is None:
            return None
        if isinstance(column, str):
            _native.check_column(column, self.layout.features)
            return column
        names = wrap(column).names
        key: Hashable = names[0] if names and default == "y" else default
        name = str(key)
        while name in taken:
            name += "_"
        if name == str(key) != key:
            self.layout.keys[name] = key
        return name

    def _add(self, name: str, column: Data) -> None:
        frame = one_column(column, name, self.length)
        if name == self.response and frame.library == "numpy" and not frame.is_flat:
            message = "A column-vector y was passed when a 1d array was expected"
            warn(message, DataConversionWarning)
        is_alike = frame.library == self.layout.library
        cells = cells_of(frame, 0, name)
        cells = cells.as_weights() if name == self.weights else cells
        self.read.append((name, cells, frame.dtype(0) if is_alike else None))


def weighted_rows(
    layout: Layout, X: Data, names: list[str], sample_weight: Data, owner: str
) -> tuple[Rows, str | None]:
    """The columns `names` of `X` with any weights, and the name of the weights among them."""
    if isinstance(sample_weight, str):
        return layout.read(wrap(X), [*names, sample_weight], owner), sample_weight
    length, columns = layout.read(wrap(X), names, owner)
    if sample_weight is None:
        return (length, columns), None
    name = "sample_weight"
    while name in names:
        name += "_"
    cells = cells_of(one_column(sample_weight, name, length), 0, name).as_weights()
    return (length, [*columns, (name, cells.values, cells.meaning)]), name


def one_column(column: Data, name: str, rows: int) -> Frame:
    frame = wrap(column)
    if (frame.rows, frame.width) != (rows, 1):
        raise ValueError(
            f"{name} must be one column of {rows} rows, but has the shape {frame.rows, frame.width}"
        )
    return frame


def _check_shape(frame: Frame) -> None:
    if frame.is_flat and frame.library == "numpy":
        raise ValueError("X is a vector. Reshape your data to (-1, 1) if it is one column")
    if frame.width == 0:
        raise ValueError(
            f"X has 0 feature(s) (shape={frame.rows, 0}) while a minimum of 1 is required."
        )
