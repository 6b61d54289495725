"""The moment estimator's sums, which add across tables."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

from . import _native
from ._estimator import Estimator
from ._layout import Layout
from ._notices import warn
from ._settings import threads_of
from ._training import Training, weighted_rows
from ._types import Data, Names, Path, Seed
from ._views import Info


class Sketch(Estimator):
    """Sums over a table, from which `MomentDensity.from_sketch` makes a model. It holds no rows.

    Sketches add if their columns, references and orders agree, which `like` ensures. Weights must
    be on one scale in all of them. The parameters are those of `MomentDensity`.

    Examples
    --------
    >>> import numpy as np
    >>> north, south = np.random.default_rng(0).normal(size=(2, 400, 2))
    >>> first = Sketch().fit(north)
    >>> (first + first.like(south)).info()["rows"]
    800
    """

    _sums: _native.Sketch

    def __init__(
        self,
        *,
        order: int | Sequence[int] | None = None,
        degree: str | None = None,
        references: Mapping[Any, str] | None = None,
        columns: Names | None = None,
        drop: Names | None = None,
        kinds: Mapping[Any, str] | None = None,
        bounds: Mapping[Any, Any] | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.order = order
        self.degree = degree
        self.references = references
        self.columns = columns
        self.drop = drop
        self.kinds = kinds
        self.bounds = bounds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: object = None, sample_weight: Data = None) -> Self:
        """Sums the rows of `X`, and ignores `y`. `sample_weight` is as for `Density.fit`."""
        training = Training(X, self.get_params(), None, sample_weight)
        training.check_size()
        sums = _native.Sketch.of(training.rows, training.settings, threads_of(self.n_jobs))
        return self._adopt(sums, training.layout_for(sums))._announce()

    def partial_fit(self, X: Data, y: object = None, sample_weight: Data = None) -> Self:
        """Adds the rows of `X`. The first rows that a sketch sees fix its references."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y, sample_weight)
        self._sums = self._sums.merged(self.like(X, sample_weight)._sums)
        return self

    def like(self, X: Data, sample_weight: Data = None) -> Self:
        """A new sketch of `X` alone, with this one's columns, references and orders."""
        sums, layout = self._sums_and_layout()
        names = [name for name, _ in sums.meanings()]
        rows, weights = weighted_rows(layout, X, names, sample_weight, type(self).__name__)
        own = sums.like(rows, weights, threads_of(self.n_jobs))
        return copy(self)._adopt(own, layout)

    def merge(self, other: "Sketch") -> Self:
        """A new sketch of the rows of both, as `self + other` is."""
        if not isinstance(other, Sketch):
            raise TypeError(f"a sketch adds only to a sketch, and not to {type(other).__name__}")
        sums, layout = self._sums_and_layout()
        return copy(self)._adopt(sums.merged(other._sums_and_layout()[0]), layout)

    __add__ = merge

    def __radd__(self, zero: int) -> Self:
        """Lets `sum` add sketches."""
        return self if zero == 0 else NotImplemented

    def info(self) -> Info:
        """What was summed: a dictionary that prints as a summary."""
        return Info(*self._sums_and_layout()[0].info())

    def save(self, path: Path) -> None:
        """Writes the sketch's file, which `polydens.load` and the command line read."""
        self._sums_and_layout()[0].save(path)

    def _sums_and_layout(self) -> tuple[_native.Sketch, Layout]:
        self._check_fitted()
        return self._sums, self._layout

    def _adopt(self, sums: _native.Sketch, layout: Layout) -> Self:
        self._sums, self._layout = sums, layout
        self._adopt_features(layout)
        return self

    def _announce(self) -> Self:
        for notice in self._sums.notices():
            warn(notice)
        return self
