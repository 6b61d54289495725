"""One column's distribution given the rest."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.metaestimators import available_if

from . import _native, _plots
from ._density import DefaultMethod
from ._joint import mean_score
from ._layout import Layout
from ._marginal import Univariate
from ._question import Question
from ._types import Array, Data, Floats, Given, Names, Seed


class ConditionalDensity(DefaultMethod):
    """The distribution of a response `y`, of numbers, dates or labels, given the columns of `X`.

    `score` is the mean log density of `y`, so a grid search picks the best density. Where a query
    needs `y`, it may instead be among the columns of `X`. A gap in `X` is integrated out.

    Parameters
    ----------
    response_kind : {"continuous", "integer", "category", "date"}
        The kind of `y`, in place of what is detected. `"category"` makes this a classifier
        before it is fitted, as classes that are numbers need, and stratified folds.
    effort, columns, drop, kinds, bounds, min_count, random_state, n_jobs
        As for `Density`. In `bounds` the response goes by its own name, or else by `"y"`.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(0, 3, size=(2000, 1))
    >>> model = ConditionalDensity().fit(X, rng.normal(10 * X[:, 0], 1 + X[:, 0]))
    >>> model.predict_quantiles([[1.0]], [0.16, 0.5, 0.84]).round()
    array([[ 8., 10., 12.]])
    """

    def __init__(
        self,
        *,
        response_kind: str | None = None,
        effort: str = "normal",
        columns: Names | None = None,
        drop: Names | None = None,
        kinds: Mapping[Any, str] | None = None,
        bounds: Mapping[Any, Any] | None = None,
        min_count: int | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            effort=effort,
            columns=columns,
            drop=drop,
            kinds=kinds,
            bounds=bounds,
            min_count=min_count,
            random_state=random_state,
            n_jobs=n_jobs,
        )
        self.response_kind = response_kind

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Fits `y` given `X`. `y` and the relative `sample_weight` may each name a column of `X`."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        training = self._training(X, y, sample_weight)
        if self.response_kind is not None:
            kinds = dict(training.settings["kinds"]) | {training.response: self.response_kind}
            training.settings["kinds"] = list(kinds.items())
        return self._fit(training)

    def predict(self, X: Data) -> Array:
        """Each row's mean, or its likeliest label."""
        if self._has_labels():
            likeliest = self.predict_proba(X).argmax(axis=1)
            return self.classes_[likeliest]  # type: ignore[no-any-return]
        question = Question(self._fitted, X)
        return question.values(question.answer("summary")[0], exact=False).values

    def predict_quantiles(self, X: Data, quantiles: Any = (0.05, 0.5, 0.95)) -> Array:
        """One row of quantiles for each row of `X`."""
        return Question(self._fitted, X).quantiles(quantiles)

    def predict_interval(self, X: Data, level: float = 0.9) -> Array:
        """For each row, the ends of the central interval that holds `y` with this probability."""
        if not 0 < level < 1:
            raise ValueError(f"the level is {level}, but must lie strictly between 0 and 1")
        return self.predict_quantiles(X, [(1 - level) / 2, (1 + level) / 2])

    @available_if(lambda self: self._has_labels())  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Data) -> Floats:
        """Each row's probability of each of the `classes_`, given that it is one of them."""
        question = Question(self._fitted, X)
        masses = np.stack([question.at_label(code).answer("pdf")[0] for code in self._codes], 1)
        return masses / masses.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

    def score_samples(self, X: Data, y: Data = None) -> Floats:
        """The log density of each row's `y`."""
        return self._about(X, y).answer("logpdf")[0]

    logpdf = score_samples

    def score(self, X: Data, y: Data = None, sample_weight: Data = None) -> float:
        """The mean log density of `y`."""
        return mean_score(self.score_samples(X, y), X, sample_weight)

    def pdf(self, X: Data, y: Data = None) -> Floats:
        """The density of each row's `y`, or its label's probability."""
        return self._about(X, y).answer("pdf")[0]

    def cdf(self, X: Data, y: Data = None) -> Floats:
        """The probability of a response at or below each row's `y`."""
        return self._about(X, y).answer("cdf")[0]

    def summary(self, X: Data) -> Data:
        """Each row's `mean`, `sd`, `median`, `mode` and 90% highest-density `region`."""
        return Question(self._fitted, X).summary()

    def unusual(self, X: Data, y: Data = None, *, random_state: Seed = None) -> Data:
        """For each row, the share `p` of responses that are no likelier, and the `expected` one."""
        return self._about(X, y).unusual(self._seed(random_state))

    def sample(
        self,
        n_samples: int = 1,
        X: Data = None,
        *,
        given: Given | None = None,
        random_state: Seed = None,
    ) -> Data:
        """Rows of covariates and a new response: so many for each row of `X`, or at `given` values."""
        return Question(self._fitted, X, given=given).sample(n_samples, self._seed(random_state))

    def sample_y(self, X: Data, n_samples: int = 1, *, random_state: Seed = None) -> Array:
        """New responses alone, as an array with one row of `n_samples` for each row of `X`."""
        question = Question(self._fitted, X, of=self._fitted.response)
        [(_, draws, _)] = question.draws(n_samples, self._seed(random_state))
        return question.values(draws.reshape(question.rows[0], n_samples)).values

    def conditional(self, given: Mapping[Any, Any]) -> Univariate:
        """The response's distribution at fixed covariates; those not `given` are integrated out."""
        return Univariate(self._fitted, [str(self._fitted.response)], given)

    def plot(self, against: Any = None, given: Given | None = None, **style: Any) -> Any:
        """Draws the response's quantiles `against` one covariate, and returns the axes.

        The others are `given`, or else integrated out. `style` takes `ax`, `color`, the `values`
        of the covariate to draw at, and for a posterior the level of the median's `band`.
        """
        return _plots.fan(self._fitted, against, given, **style)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        # `score` is a log density, and not the accuracy or R² that scikit-learn would check.
        if self._has_labels():
            tags.estimator_type, tags.classifier_tags = (
                "classifier",
                ClassifierTags(poor_score=True),
            )
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags(poor_score=True)
        return tags

    def _has_labels(self) -> bool:
        if self.__sklearn_is_fitted__():
            return hasattr(self, "classes_")
        return isinstance(self.response_kind, str) and self.response_kind == "category"

    def _about(self, X: Data, y: Data) -> Question:
        is_in_x = isinstance(y, str) and y == self._fitted.response
        return Question(self._fitted, X, y=None if is_in_x else y, reads_subject=True)

    def _adopt(self, model: _native.Model, layout: Layout) -> Self:
        self.__dict__.pop("classes_", None)
        if (labels := layout.originals.get(str(model.response))) is not None:
            is_mixed = len(set(map(type, labels))) > 1
            typed = labels if is_mixed or isinstance(labels[0], str) else np.array(labels.tolist())
            self._codes = np.argsort(typed.astype(str) if is_mixed else typed)
            self.classes_ = typed[self._codes]
        return super()._adopt(model, layout)
