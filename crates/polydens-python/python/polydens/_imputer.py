"""Filling gaps, as a scikit-learn transformer."""

from typing import Any, Self

from sklearn.base import OneToOneFeatureMixin, TransformerMixin, clone

from ._density import DefaultMethod
from ._frames import wrap
from ._layout import Layout
from ._settings import whole_number
from ._types import Data


class Imputer(OneToOneFeatureMixin, TransformerMixin, DefaultMethod):  # type: ignore[misc]
    """Fills each gap with its median, or its likeliest label, given the rest of its row.

    Other cells, and columns that are not modelled, come out as they came in. The parameters are
    those of `Density`.

    Examples
    --------
    >>> import numpy as np
    >>> rows = np.random.default_rng(0).normal(size=(300, 2)) @ [[1, 1], [0, 0.1]]
    >>> Imputer().fit(rows).transform([[1.0, np.nan]]).round()
    array([[1., 1.]])
    """

    def fit(self, X: Data, y: object = None, sample_weight: Data = None) -> Self:
        """Fits the rows of `X`, gaps and all. The arguments are as for `Density.fit`."""
        training = self._training(X, None, sample_weight)
        # A column of weights is passed on as any other is.
        training.layout.features = Layout.of(wrap(X)).features
        return self._fit(training)

    def transform(self, X: Data) -> Data:
        """A copy of `X`, which has the fitted columns in their order, with its gaps filled."""
        layout, own = self._fitted.layout, Layout.of(wrap(X))
        if layout.is_named and own.is_named and own.features != layout.features:
            raise ValueError(
                "The feature names should match those that were passed during fit, in the same "
                f"order: {layout.features}"
            )
        return self._fitted.impute(X)

    def completions(self, X: Data, draws: int = 5, sample_weight: Data = None) -> list[Data]:
        """A multiple imputation of `X`: random completions to which Rubin's rules apply.

        Each comes from a new fit to `X` under Bayesian-bootstrap weights, so this estimator need
        not be fitted, and is not changed.
        """
        training, model, completed = self._training(X, None, sample_weight), clone(self), []
        for draw in range(1, 1 + whole_number(draws, "draws")):
            model._fit(training, replicate=draw)
            if draw == 1:
                model._announce()
            completed.append(model._fitted.impute(X, (training.settings["seed"], draw)))
        return completed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
