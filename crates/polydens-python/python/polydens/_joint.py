"""The queries of a joint distribution."""

from typing import Any, Self, overload

import numpy as np

from . import _native
from ._estimator import Model
from ._frames import wrap
from ._marginal import Marginal, Univariate, marginal
from ._question import Question
from ._settings import whole_number
from ._types import Array, Data, Floats, Given, Names, Seed


class Joint(Model):
    """A distribution of all columns together.

    Every query takes `of`, the columns that it is about, and `given`, its conditions. The rest
    are integrated out, as any gap is. `given` lists columns whose values come from each row of
    `X`, or is a dictionary of fixed values, among which `...` takes a column from each row.
    """

    def fit(self, X: Data, y: object = None, sample_weight: Data = None) -> Self:
        """Fits the rows of `X`, and ignores `y`.

        `sample_weight` holds relative weights, or names the column of `X` that does.
        """
        return self._fit(self._training(X, None, sample_weight))

    def score_samples(
        self, X: Data, *, of: Names | None = None, given: Given | None = None
    ) -> Floats:
        """Each row's log density."""
        return self._pointwise("logpdf", X, of, given)

    logpdf = score_samples

    def score(
        self,
        X: Data,
        y: object = None,
        sample_weight: Data = None,
        *,
        of: Names | None = None,
        given: Given | None = None,
    ) -> float:
        """The mean log density of the rows. `y` is ignored."""
        return mean_score(self.score_samples(X, of=of, given=given), X, sample_weight)

    def pdf(self, X: Data, *, of: Names | None = None, given: Given | None = None) -> Floats:
        """Each row's density, which for labels is their probability."""
        return self._pointwise("pdf", X, of, given)

    def cdf(self, X: Data, *, of: Names | None = None, given: Given | None = None) -> Floats:
        """For each row, the probability that every column asked about is at or below its value."""
        return self._pointwise("cdf", X, of, given)

    def quantile(
        self, p: Any, X: Data = None, *, of: Names | None = None, given: Given | None = None
    ) -> Array:
        """One column's quantiles at `p`, by default given the other columns that `X` has.

        The answer has the shape of `p`; with `X`, that shape for each row.
        """
        quantiles = Question(self._fitted, X, of=of, given=given).quantiles(p)
        return quantiles[0] if X is None else quantiles

    def summary(
        self, X: Data = None, *, of: Names | None = None, given: Given | None = None
    ) -> Data:
        """One column's `mean`, `sd`, `median`, `mode` and 90% highest-density `region`.

        It is by default given the other columns that `X` has, and has one row for each of its.
        """
        return Question(self._fitted, X, of=of, given=given).summary()

    def unusual(
        self,
        X: Data,
        *,
        of: Names | None = None,
        given: Given | None = None,
        random_state: Seed = None,
    ) -> Data:
        """How rare each row is, and why.

        `p` is the share of the model's own rows that are no likelier, `column` has the most
        surprising cell, and `expected` is that cell's median or likeliest label given the rest.
        Above a `p` of 0.02 no cell stands out: both are then rough, and may give the cell itself.
        """
        question = Question(self._fitted, X, of=of, given=given, reads_subject=True)
        return question.unusual(self._seed(random_state))

    def sample(
        self,
        n_samples: int = 1,
        X: Data = None,
        *,
        of: Names | None = None,
        given: Given | None = None,
        random_state: Seed = None,
    ) -> Data:
        """New rows, in the form of the fitted ones; with `X`, so many given each of its rows.

        `random_state` is by default the estimator's, so that the same call gives the same rows.
        """
        question = Question(self._fitted, X, of=of, given=given)
        return question.sample(n_samples, self._seed(random_state))

    def impute(self, X: Data, *, draws: int | None = None, random_state: Seed = None) -> Data:
        """A copy of `X`, with each gap's median or likeliest label given the rest of its row.

        With `draws`, it is a list of so many random completions. They take the model as true;
        for Rubin's rules, use `Imputer.completions`.
        """
        if draws is None:
            return self._fitted.impute(X)
        seed, count = self._seed(random_state), whole_number(draws, "draws")
        return [self._fitted.impute(X, (seed, 1 + draw)) for draw in range(count)]

    @overload
    def marginal(self, of: str | int, given: Given | None = None) -> Univariate: ...
    @overload
    def marginal(self, of: Names | None = None, given: Given | None = None) -> Marginal: ...
    def marginal(self, of: Names | None = None, given: Given | None = None) -> Marginal:
        """The distribution of some columns, `given` fixed values of any others.

        That of one column is a `Univariate`, which works as a frozen scipy distribution does.
        """
        return marginal(self._fitted, of, given)

    conditional = marginal

    def plot(self, of: Names | None = None, given: Given | None = None, **style: Any) -> Any:
        """Draws the density of one or two columns: see `Marginal.plot`."""
        return self.marginal(of, given).plot(**style)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "density_estimator"
        return tags

    def _pointwise(self, figure: str, X: Data, of: Names | None, given: Given | None) -> Floats:
        return Question(self._fitted, X, of=of, given=given, reads_subject=True).answer(figure)[0]


def mean_score(scores: Floats, X: Data, sample_weight: Data) -> float:
    if len(scores) == 0:
        raise ValueError("there are no rows to score")
    if sample_weight is None:
        return float(scores.mean())
    if isinstance(sample_weight, str):
        frame = wrap(X)
        names = [str(name) for name in frame.names or ()]
        _native.check_column(sample_weight, names)
        sample_weight = frame.cells(names.index(sample_weight)).values
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != scores.shape or not (np.all(weights >= 0) and 0 < weights.sum() < np.inf):
        raise ValueError("sample_weight needs a finite weight for each row, and none negative")
    return float(np.average(scores[weights > 0], weights=weights[weights > 0]))
