"""What all estimators share: scikit-learn's conventions, descriptions and files."""

import html
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from . import _native
from ._fitted import Fitted
from ._layout import Layout
from ._notices import warn
from ._settings import seed_of, threads_of
from ._training import Training, weighted_rows
from ._types import Data, Path, Seed
from ._views import Info, Page


class Estimator(BaseEstimator):  # type: ignore[misc]
    """An estimator of a table's columns, which may have gaps."""

    random_state: Seed
    n_jobs: int | None

    def info(self) -> Info:
        """What was fitted and how: a dictionary that prints as a summary."""
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")

    def _adopt_features(self, layout: Layout) -> None:
        self.n_features_in_ = len(layout.features)
        self.__dict__.pop("feature_names_in_", None)
        if layout.is_named and layout.keys.keys().isdisjoint(layout.features):
            self.feature_names_in_ = np.array(layout.features, dtype=object)

    def _repr_html_(self) -> str:
        heading = f"<p><code>{html.escape(repr(self))}</code></p>"
        return heading + (self.info()._repr_html_() if self.__sklearn_is_fitted__() else "")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


class Model(Estimator):
    """An estimator that fits a distribution."""

    _method: ClassVar[str]

    def info(self) -> Info:
        """What was fitted and how: a dictionary that prints as a summary."""
        return Info(*self._fitted.model.info())

    def save(self, path: Path) -> None:
        """Writes the model's file, which `polydens.load` and the command line read."""
        self._fitted.model.save(path)

    def report(
        self,
        X: Data = None,
        path: Path | None = None,
        *,
        sample_weight: Data = None,
        title: str | None = None,
    ) -> Page:
        """A self-contained HTML page of plots, which is also written to any `path`.

        With the rows `X`, best held out, it shows how well they agree with the model. For a
        conditional model they include the response. Without them the page holds no rows.
        """
        fitted, rows, weights = self._fitted, None, None
        if X is not None:
            # In an array the response stands last, as it does in the model.
            names = list(fitted.meanings)
            layout = (
                fitted.layout if fitted.response is None else replace(fitted.layout, features=names)
            )
            rows, weights = weighted_rows(layout, X, names, sample_weight, fitted.owner)
        page = Page(fitted.model.report(rows, weights, title, self._seed(), fitted.threads))
        if path is not None:
            page.save(path)
        return page

    @property
    def _fitted(self) -> Fitted:
        self._check_fitted()
        self._state.threads = threads_of(self.n_jobs)
        return self._state

    def _seed(self, random_state: Seed = None) -> int:
        return seed_of(self.random_state if random_state is None else random_state)

    def _training(self, X: Data, y: Data, sample_weight: Data) -> Training:
        return Training(X, self.get_params() | {"method": self._method}, y, sample_weight)

    def _fit(self, training: Training, replicate: int | None = None) -> Self:
        training.check_size()
        model = _native.fit(training.rows, training.settings, threads_of(self.n_jobs), replicate)
        self._adopt(model, training.layout_for(model))
        return self._announce() if replicate is None else self

    def _adopt(self, model: _native.Model, layout: Layout) -> Self:
        self._state = Fitted(model, layout, type(self).__name__)
        self._adopt_features(layout)
        return self

    def _announce(self) -> Self:
        for notice in self._state.model.notices():
            warn(notice, ConvergenceWarning if notice == _native.NOT_CONVERGED else UserWarning)
        return self
