"""A query to a model, from the caller's tables and back to them."""

from collections.abc import Hashable, Mapping
from copy import copy
from typing import Any, Self

import numpy as np

from . import _native
from ._cells import to_condition
from ._fitted import Fitted
from ._frames import Frame, Output, build, wrap
from ._layout import Layout, cells_of
from ._notices import warn
from ._settings import whole_number
from ._training import one_column
from ._types import Array, Data, Floats, Given, Meaning, Names, Rows


class Question:
    """A query, with the rows that it is put to."""

    def __init__(
        self,
        fitted: Fitted,
        X: Data = None,
        *,
        y: Data = None,
        of: Names | None = None,
        given: Given | None = None,
        reads_subject: bool = False,
    ) -> None:
        """Unless it `reads_subject`, it is by default given the other columns that `X` has."""
        self.fitted, layout = fitted, fitted.layout
        self.frame: Frame | None = None if X is None else wrap(X)
        subject = None if of is None else layout.names(of)
        by_row, fixed = ([], []) if given is None else _conditions(layout, given)
        if given is None and self.frame and not reads_subject and fitted.response is None:
            others = [name for name in fitted.meanings if name not in (subject or ())]
            by_row = [name for name, _ in layout.find(self.frame, others, fitted.owner)]
            if others and not by_row:
                raise ValueError(f"X has none of the columns {others} to condition on")
        self.subject = subject
        self.query = _native.Query(fitted.model, subject, by_row, fixed)

        wanted = self.query.point_columns()
        if reads_subject and y is None:
            wanted += self.query.target_columns()
        self.rows: Rows = (1, [])
        if self.frame:
            self.rows = layout.read(self.frame, wanted, fitted.owner)
        if y is not None and fitted.response is not None:
            column = one_column(y, "y", self.rows[0]) if self.frame else wrap(np.atleast_1d(y))
            cells = cells_of(column, 0, fitted.response)
            self.rows = (column.rows, [*self.rows[1], (fitted.response, *cells[:2])])

    @classmethod
    def at(cls, fitted: Fitted, of: list[str], given: Mapping[Any, Any]) -> Self:
        """The query at fixed values, in which any covariate that is left has a gap."""
        return cls(fitted, of=of, given=given).on((1, []))

    def on(self, rows: Rows) -> Self:
        """The same query of other rows. The conditions that they lack are gaps."""
        other, (length, columns) = copy(self), rows
        present = [name for name, _, _ in columns]
        absent = [name for name in self.query.point_columns() if name not in present]
        other.rows = length, [*columns, *((n, np.full(length, np.nan), "number") for n in absent)]
        return other

    def at_label(self, code: int) -> Self:
        """The same rows, with this label in the one column asked about."""
        name, (length, columns) = self.query.target_columns()[0], self.rows
        other, codes = copy(self), np.full(length, float(code))
        other.rows = length, [*columns, (name, codes, self.fitted.meanings[name])]
        return other

    def answer(self, figures: str | list[float], spread: str | float | None = None) -> list[Floats]:
        answers = self.query.answer(figures, self.rows, spread, self.fitted.threads)
        warn(self.query.notice())
        return answers

    def quantiles(self, p: Any, spread: str | float | None = None) -> Array:
        """Of the shape (rows, *p.shape), after a first axis for any `spread`."""
        levels = np.asarray(p, dtype=np.float64)
        if levels.size == 0:
            raise ValueError("no probability is given")
        figures = np.array(self.answer(levels.ravel().tolist(), spread))
        stacked = figures.reshape(len(figures) // levels.size, levels.size, self.rows[0])
        values = self.values(stacked.transpose(0, 2, 1)).values
        shaped = values.reshape(len(stacked), self.rows[0], *levels.shape)
        return shaped if spread is not None else shaped[0]

    def summary(self) -> Data:
        (mean, sd, median, mode), regions = self.query.summaries(self.rows, self.fitted.threads)
        warn(self.query.notice())
        region = np.empty(len(regions), dtype=object)
        for row, pieces in enumerate(regions):
            region[row] = self.values(np.array(pieces).reshape(-1, 2)).values.tolist()
        return self._beside(
            mean=self.values(mean, exact=False),
            sd=Output(sd),
            median=self.values(median),
            mode=self.values(mode),
            region=Output(region),
        )

    def unusual(self, seed: int) -> Data:
        p, columns, expected = self.query.unusual(self.rows, seed, self.fitted.threads)
        warn(self.query.notice())
        layout, names, values = self.fitted.layout, *np.full((2, len(p)), None)
        for j, (name, meaning) in enumerate(self.fitted.meanings.items()):
            rows = columns == j
            names[rows] = name
            values[rows] = layout.output(name, expected[rows], meaning).values.astype(object)
        # A column of polars or Arrow holds one type.
        if self.frame and self.frame.library in ("polars", "pyarrow"):
            values = np.array([None if cell is None else str(cell) for cell in values], object)
        return self._beside(p=Output(p), column=Output(names), expected=Output(values))

    def draws(self, count: int, seed: int, drawn: int = 0) -> list[tuple[str, Floats, Meaning]]:
        count = whole_number(count, "the number of rows")
        columns = self.query.sample(self.rows, count, seed, drawn, self.fitted.threads)
        warn(self.query.notice())
        order = self.subject or list(self.fitted.meanings)
        return sorted(columns, key=lambda column: order.index(column[0]))

    def sample(self, count: int, seed: int) -> Data:
        return self.fitted.layout.table(self.draws(count, seed), self.frame, count)

    def values(self, numbers: Floats, *, exact: bool = True) -> Output:
        """Numbers in the terms of the one column asked about. Unless `exact`, of any fraction."""
        name = self.query.target_columns()[0]
        meaning = self.fitted.meanings[name]
        meaning = "number" if meaning == "integer" and not exact else meaning
        output = self.fitted.layout.output(name, numbers.ravel(), meaning)
        return Output(output.values.reshape(numbers.shape), utc=output.utc)

    def _beside(self, **columns: Output) -> Data:
        named: dict[Hashable, Output] = dict(columns.items())
        if self.frame:
            return self.frame.beside(named)
        library = self.fitted.layout.library
        return build("dict" if library == "numpy" else library, named)


def _conditions(layout: Layout, given: Given) -> tuple[list[str], list[tuple[str, str | float]]]:
    if not isinstance(given, Mapping):
        return layout.names(given), []
    named = [(layout.name(key), value) for key, value in given.items()]
    fixed = [(name, to_condition(value)) for name, value in named if value is not ...]
    return [name for name, value in named if value is ...], fixed
