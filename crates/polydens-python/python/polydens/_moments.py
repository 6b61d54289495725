"""The moment estimator."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import _native
from ._joint import Joint
from ._layout import Layout
from ._settings import settings_of, threads_of, whole_number
from ._types import Names, Seed

if TYPE_CHECKING:
    from ._sketch import Sketch


class MomentDensity(Joint):
    """One series over all columns, whose coefficients are the means of its polynomials.

    It suits a few smooth columns and very many rows. It leaves out labels, and rows with gaps.

    Parameters
    ----------
    order : int or sequence of int
        One order for all columns, or one for each. By default they are chosen from the data.
    degree : {"tensor", "total", "euclidean", "hyperbolic"}
        Which products of polynomials an order admits.
    references : dict
        `"uniform"`, `"beta:P,Q"`, `"gamma:SHAPE,SCALE"` or `"normal:MEAN,SD"` by column.
        Parameters that are left out are fitted. Two bounds imply `"uniform"`.
    signed : bool
        Keep the plain series, whose density may be negative in places.
    splits : int
        Choose the order on so many random halvings of the rows, with standard errors.
    columns, drop, kinds, bounds, random_state, n_jobs
        As for `Density`.

    Examples
    --------
    >>> beta = MomentDensity.from_moments([1, "3/8", "1/6", "1/12", "1/22"], bounds={"x": (0, 1)})
    >>> round(beta.marginal("x").mean(), 6)
    0.375
    """

    _method = "moments"

    def __init__(
        self,
        *,
        order: int | Sequence[int] | None = None,
        degree: str | None = None,
        references: Mapping[Any, str] | None = None,
        signed: bool = False,
        splits: int | None = None,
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
        self.signed = signed
        self.splits = splits
        self.columns = columns
        self.drop = drop
        self.kinds = kinds
        self.bounds = bounds
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_moments(
        cls,
        moments: Sequence[Any] | Mapping[Any, Any],
        names: Sequence[str] | None = None,
        **parameters: Any,
    ) -> Self:
        """The density that has these raw moments.

        They are one column's in order from the zeroth, which is 1, or a dictionary from each
        column's powers, such as `(2, 1)`, to a value. Fractions and text such as `"3/8"` are
        exact; a float is taken as rounded to the digits that it prints with. The columns are
        `x`, or `x0`, `x1` and so on, unless they have `names`.
        """
        pairs = moments.items() if isinstance(moments, Mapping) else enumerate(moments)
        rows = [
            ([whole_number(power, "a power") for power in np.atleast_1d(powers)], str(value))
            for powers, value in pairs
        ]
        width = len(rows[0][0]) if rows else 1
        if names is None:
            names = ["x"] if width == 1 else [f"x{j}" for j in range(width)]
        estimator, layout = cls(**parameters), Layout("numpy", list(names), is_named=True)
        settings = settings_of(estimator.get_params(), layout)
        model = _native.fit_moments(layout.features, rows, settings, threads_of(estimator.n_jobs))
        return estimator._adopt(model, layout)._announce()

    @classmethod
    def from_sketch(cls, sketch: "Sketch", **parameters: Any) -> Self:
        """The density of the rows that were sketched. `order`, `degree` and `signed` apply."""
        estimator = cls(**parameters)
        return estimator._fit_sketch(sketch, estimator.get_params())

    def _fit_sketch(self, sketch: "Sketch", parameters: Mapping[str, Any]) -> Self:
        sums, layout = sketch._sums_and_layout()
        model = sums.fit(settings_of(parameters, layout), threads_of(self.n_jobs))
        return self._adopt(model, deepcopy(layout))
