"""How the caller's columns map to a model's, and back."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Self

import numpy as np

from . import _native
from ._cells import Cells, to_array
from ._frames import Frame, Output, build
from ._types import Array, Data, Floats, Meaning, Names, Rows

POOLED_LABEL = "(other)"


@dataclass
class Layout:
    """What a model remembers of the table that it was fitted to. It holds no rows."""

    library: str
    #: The name of each column of `X`, in order.
    features: list[str]
    #: Whether those are the caller's own names, and do not just stand for positions.
    is_named: bool
    #: The names that are not text, under their text.
    keys: dict[str, Hashable] = field(default_factory=dict)
    dtypes: dict[str, Any] = field(default_factory=dict)
    #: For each column of labels, the objects that the model's labels stand for.
    originals: dict[str, Array] = field(default_factory=dict)
    durations: set[str] = field(default_factory=set)
    #: Whether the features may be only some of an array's columns, which their names then number.
    may_be_some: bool = False

    @classmethod
    def of(cls, frame: Frame) -> Self:
        if frame.names is None:
            return cls(frame.library, [f"x{j}" for j in range(frame.width)], is_named=False)
        keys = {str(name): name for name in frame.names if not isinstance(name, str)}
        return cls(frame.library, [str(name) for name in frame.names], is_named=True, keys=keys)

    def remember(
        self, model: _native.Model | _native.Sketch, read: Mapping[str, tuple[Cells, Any]]
    ) -> None:
        """Keeps the types of the modelled columns, of which `read` has the cells and the dtype."""
        for name, meaning in model.meanings():
            cells, dtype = read.get(name, (Cells(np.empty(0), []), None))
            if cells.is_duration:
                self.durations.add(name)
            if isinstance(meaning, list) and isinstance(model, _native.Model):
                self.originals[name] = spelt_as(cells, model, name, meaning)
            # A categorical type would keep the very labels that were pooled.
            if dtype is not None and not (isinstance(meaning, list) and POOLED_LABEL in meaning):
                self.dtypes[name] = dtype

    def name(self, key: Hashable) -> str:
        """A column's name, given that or its position."""
        if isinstance(key, Integral) and str(key) not in self.features:
            if self.may_be_some:
                raise ValueError(f"a position is ambiguous here; name one of {self.features}")
            if not -len(self.features) <= int(key) < len(self.features):
                raise ValueError(f"there is no column {key} among {len(self.features)}")
            return self.features[int(key)]
        return str(key)

    def names(self, keys: Names) -> list[str]:
        is_one = isinstance(keys, str) or (isinstance(keys, tuple) and str(keys) in self.features)
        if isinstance(keys, Iterable) and not is_one:
            return [self.name(key) for key in keys]
        return [self.name(keys)]  # type: ignore[arg-type]

    def key(self, name: str) -> Hashable:
        return self.keys.get(name, name)

    def find(self, frame: Frame, wanted: Sequence[str], owner: str) -> list[tuple[str, int]]:
        """Where those of the `wanted` columns are that the frame has: by name, or by position."""
        if frame.names is not None:
            found = [(name, j) for j, name in enumerate(map(str, frame.names)) if name in wanted]
            if found or (self.is_named and not (frame.is_flat and len(wanted) == 1)):
                return found
        if frame.width == len(self.features):
            return [(name, j) for j, name in enumerate(self.features) if name in wanted]
        if self.may_be_some and frame.width > max(int(name[1:]) for name in self.features):
            return [(name, int(name[1:])) for name in self.features if name in wanted]
        if len(wanted) <= frame.width == 1:
            return [(name, 0) for name in wanted]
        if frame.is_flat:
            raise ValueError("X is a vector. Reshape your data to (1, -1) if it is one row")
        raise ValueError(
            f"X has {frame.width} features, but {owner} is expecting {len(self.features)} "
            "features as input"
        )

    def read(self, frame: Frame, wanted: Sequence[str], owner: str) -> Rows:
        found = self.find(frame, wanted, owner)
        if (matrix := frame.doubles()) is not None:
            return frame.rows, [(name, matrix[:, j], "number") for name, j in found]
        return frame.rows, [(name, *cells_of(frame, j, name)[:2]) for name, j in found]

    def output(self, name: str, values: Floats, meaning: Meaning) -> Output:
        """A model's numbers as values of the column `name`."""
        if isinstance(meaning, list):
            codes = np.nan_to_num(values, nan=len(meaning)).astype(np.intp)
            array = np.append(self.originals[name], np.array([None]))[codes]
        else:
            array = to_array(values, "duration" if name in self.durations else meaning)
        return Output(array, self.dtypes.get(name), utc=meaning == "instant")

    def table(
        self, columns: Iterable[tuple[str, Floats, Meaning]], beside: Frame | None, repeats: int
    ) -> Data:
        """Rows of the model's columns: like the rows `beside` them, or else like the fitted ones."""
        outputs = {self.key(column[0]): self.output(*column) for column in columns}
        library = self.library if beside is None else beside.library
        if library != self.library:
            outputs = {key: output._replace(dtype=None) for key, output in outputs.items()}
        if beside is None or library == "numpy":
            return build(library, outputs)
        return beside.beside(outputs, repeats)


def cells_of(frame: Frame, column: int, name: str) -> Cells:
    """A column's cells, with any refusal under its name."""
    try:
        return frame.cells(column)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f'column "{name}": {error}') from None


def spelt_as(cells: Cells, model: _native.Model, name: str, labels: Iterable[Any]) -> Array:
    """The model's `labels` of the column `name`, as the objects that `cells` has for them."""
    if isinstance(cells.meaning, list):
        spellings, values = cells.meaning, cells.originals
    else:
        # Numbers or dates that were declared to be labels.
        numbers = np.unique(cells.values[~np.isnan(cells.values)])
        is_number = cells.meaning == "number"
        array = to_array(numbers, "integer" if is_number else cells.meaning)
        spellings, values = [str(value) for value in array], array.tolist()
    originals = np.fromiter((_typed_like(values[:1], label) for label in labels), object)
    for position, value in zip(model.positions(name, spellings)[::-1], values[::-1], strict=True):
        if position is not None:
            originals[position] = value
    return originals


def _typed_like(examples: Sequence[Any], label: Any) -> Any:
    """The text of a boolean or a number as one, if the column's other labels are."""
    match examples, label:
        case [bool()], "true" | "false":
            return label == "true"
        case [int() | float() as example], str() if not isinstance(example, bool):
            with suppress(ValueError):
                return type(example)(label)
    return label
