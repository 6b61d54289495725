"""Turns a table, or a list of moments, into a probability distribution.

>>> import numpy as np, polydens
>>> rows = np.random.default_rng(0).normal(size=(500, 2))
>>> model = polydens.Density().fit(rows)
>>> model.score_samples(rows).shape, model.sample(10).shape
((500,), (10, 2))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from . import dask as dask
    from . import polynomials as polynomials
    from ._bayes import BayesianConditionalDensity as BayesianConditionalDensity
    from ._conditional import ConditionalDensity as ConditionalDensity
    from ._density import Density as Density
    from ._imputer import Imputer as Imputer
    from ._loading import load as load
    from ._marginal import Marginal as Marginal
    from ._marginal import Univariate as Univariate
    from ._moments import MomentDensity as MomentDensity
    from ._sketch import Sketch as Sketch

__version__ = VERSION

# scikit-learn takes a second to import, which the command and the polynomials should not wait for.
_HOMES = {
    "BayesianConditionalDensity": "_bayes",
    "ConditionalDensity": "_conditional",
    "Density": "_density",
    "Imputer": "_imputer",
    "Marginal": "_marginal",
    "MomentDensity": "_moments",
    "Sketch": "_sketch",
    "Univariate": "_marginal",
    "load": "_loading",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name in ("dask", "polynomials"):
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(
            name, getattr(import_module(f".{_HOMES[name]}", __name__), name)
        )

    def __dir__() -> list[str]:
        return [*_HOMES, "polynomials"]
