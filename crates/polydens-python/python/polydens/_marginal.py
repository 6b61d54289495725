"""The distribution of some of a model's columns, given fixed values of others."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _plots
from ._fitted import Fitted
from ._frames import wrap
from ._frames.arrays import as_array
from ._layout import Layout, cells_of
from ._question import Question
from ._settings import seed_of
from ._types import Data, Floats, Given, Names, Seed


def marginal(fitted: Fitted, of: Names | None, given: Given | None) -> "Marginal":
    names = Question(fitted, of=of, given=given).query.target_columns()
    names = names if of is None else fitted.layout.names(of)
    return (Univariate if len(names) == 1 else Marginal)(fitted, names, given)


class Marginal:
    """Some columns of a model. In an array they stand in the order in which they were named."""

    def __init__(self, fitted: Fitted, names: list[str], given: Given | None) -> None:
        if not isinstance(given, Mapping | None) or any(v is ... for v in (given or {}).values()):
            raise TypeError("given must be a dictionary of fixed values")
        self._fitted, self._names, self._given = fitted, names, dict(given or {})
        self._ask()

    def logpdf(self, X: Data) -> Any:
        """Each row's log density."""
        return self._pointwise("logpdf", X)

    def pdf(self, X: Data) -> Any:
        """Each row's density, which for labels is their probability."""
        return self._pointwise("pdf", X)

    def cdf(self, X: Data) -> Any:
        """For each row, the probability that every column is at or below its value."""
        return self._pointwise("cdf", X)

    def sample(self, n_samples: int = 1, *, random_state: Seed = None) -> Data:
        """New rows. Without a `random_state` they differ from call to call, as scipy's do."""
        return self._ask().sample(n_samples, seed_of(random_state))

    def plot(self, ax: Any = None, *, band: float | None = 0.9, **style: Any) -> Any:
        """Draws one column's density or two columns' contours, and returns the matplotlib axes.

        The contours hold 50%, 80% and 95% of the model's draws. A posterior also has a credible `band`.
        `style` goes to matplotlib.
        """
        return _plots.density(self._fitted, self._names, self._given, ax, band, style)

    def __repr__(self) -> str:
        given = f" given {self._given}" if self._given else ""
        return f"<the distribution of {', '.join(self._names)}{given}>"

    def _ask(self) -> Question:
        return Question.at(self._fitted, self._names, self._given)

    def _pointwise(self, figure: str, X: Data) -> Any:
        own = Layout("numpy", self._names, self._fitted.layout.is_named)
        is_one_row = isinstance(X, list | tuple | np.ndarray) and np.ndim(X) == 1
        frame = wrap(as_array(X)[None] if is_one_row else X)
        answers = self._ask().on(own.read(frame, self._names, "the marginal")).answer(figure)[0]
        return answers[0] if is_one_row else answers


class Univariate(Marginal):
    """One column of a model, with the methods of a frozen scipy distribution.

    They take a value or an array of any shape, and answer NaN for NaN.

    >>> import numpy as np, polydens
    >>> heights = np.random.default_rng(0).normal(170, 10, size=(5000, 1))
    >>> height = polydens.Density().fit(heights).marginal(0)
    >>> np.round(height.interval(0.68), -1), round(float(height.sf(170)), 1)
    (array([160., 180.]), 0.5)
    """

    def sf(self, x: Any) -> Any:
        """The probability above `x`. As `1 - cdf(x)`, it cannot be told from 0 below 1e-16."""
        return 1 - self.cdf(x)

    def ppf(self, q: Any) -> Any:
        """The quantiles at the probabilities `q`."""
        levels = np.asarray(q, dtype=np.float64)
        inside, (low, high) = (levels > 0) & (levels < 1), self._fitted.model.bounds(self._names[0])
        numbers = np.select([levels == 0, levels == 1], [low, high], np.nan)
        question = self._ask()
        numbers[inside] = np.concatenate(question.answer([*levels[inside], 0.5]))[:-1]
        return question.values(numbers).values[()]

    def isf(self, q: Any) -> Any:
        """The values that are exceeded with the probabilities `q`."""
        return self.ppf(1 - np.asarray(q, dtype=np.float64))

    def interval(self, confidence: Any) -> tuple[Any, Any]:
        """The ends of the central interval that has this probability."""
        share = np.asarray(confidence, dtype=np.float64)
        if np.any((share < 0) | (share > 1)):
            raise ValueError(f"the confidence is {confidence}, but must be between 0 and 1")
        return self.ppf((1 - share) / 2), self.ppf((1 + share) / 2)

    def support(self) -> tuple[Any, Any]:
        """The declared bounds."""
        return self.interval(1)

    def rvs(self, size: int | tuple[int, ...] | None = None, random_state: Seed = None) -> Any:
        """Random values: one, or an array of this `size`."""
        shape, question = () if size is None else size, self._ask()
        [(_, draws, _)] = question.draws(int(np.prod(shape)), seed_of(random_state))
        return question.values(draws.reshape(shape)).values[()]

    def mean(self) -> Any:
        """The mean."""
        mean = self._ask().values(self._summary()[0], exact=False).values[0]
        return float(mean) if isinstance(mean, float) else mean

    def std(self) -> float:
        """The standard deviation; of dates, in days, or in seconds if they have times."""
        return float(self._summary()[1][0])

    def var(self) -> float:
        """The variance."""
        return self.std() ** 2

    def median(self) -> Any:
        """The median."""
        return self.ppf(0.5)

    def _summary(self) -> list[Floats]:
        return self._ask().answer("summary")

    def _pointwise(self, figure: str, X: Data) -> Any:
        name, is_plain = self._names[0], isinstance(X, list | tuple | np.ndarray)
        if is_plain or np.isscalar(X) or not hasattr(X, "__len__"):
            array = as_array(X)
            frame, shape = wrap(array.reshape(-1)), array.shape
        else:
            frame = wrap(X)
            shape = (frame.rows,)
        if frame.is_flat:
            rows = frame.rows, [(name, *cells_of(frame, 0, name)[:2])]
        else:
            rows = Layout("numpy", [name], is_named=True).read(frame, [name], "the marginal")
        answers = self._ask().on(rows).answer(figure)[0]
        return np.where(np.isnan(rows[1][0][1]), np.nan, answers).reshape(shape)[()]
