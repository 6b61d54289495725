"""The posterior of one column's distribution given the rest."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from ._conditional import ConditionalDensity
from ._question import Question
from ._types import Array, Data, Names, Seed

Figure: TypeAlias = Literal["logpdf", "pdf", "cdf", "quantile", "mean", "sd", "median", "mode"]

_SUMMARY = ("mean", "sd", "median", "mode")


class Band(NamedTuple):
    """Pointwise credible limits."""

    lower: Array
    upper: Array


class BayesianConditionalDensity(ConditionalDensity):
    """A `ConditionalDensity` that says how sure it is. Its queries give the posterior predictive.

    Chains that have not converged raise a `ConvergenceWarning`; `info()` has the diagnostics.

    Parameters
    ----------
    chains, warmup, draws : int
        By default 4 chains are each tuned for 300 sweeps. They then keep 500 draws, doubled
        until they converge, within a limit.
    prior : {"decay", "unit"}
        `"unit"` puts standard normals on a bare series, with no warp, location or floor.
    pool, term_penalty
        The highest total degree of the terms that come and go, and what each costs in log prior.
    order, degree, references
        Fixed terms, and references for a bare series, as for `MomentDensity`.
    effort : {"quick", "normal", "thorough"}
        How many rows of a large table are used.
    response_kind, columns, drop, kinds, bounds, min_count, random_state, n_jobs
        As for `ConditionalDensity`. The response cannot hold labels.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(0, 3, size=(200, 1))
    >>> model = BayesianConditionalDensity().fit(X, rng.normal(10 * X[:, 0], 1))
    >>> lower, upper = model.band("mean", [[1.0]], level=0.99)
    >>> bool(9 < lower[0] < 10 < upper[0] < 11)
    True
    """

    _method = "bayes"

    def __init__(
        self,
        *,
        chains: int | None = None,
        warmup: int | None = None,
        draws: int | None = None,
        prior: str = "decay",
        pool: int | None = None,
        term_penalty: float | None = None,
        order: int | Sequence[int] | None = None,
        degree: str | None = None,
        references: Mapping[Any, str] | None = None,
        effort: str = "normal",
        response_kind: str | None = None,
        columns: Names | None = None,
        drop: Names | None = None,
        kinds: Mapping[Any, str] | None = None,
        bounds: Mapping[Any, Any] | None = None,
        min_count: int | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            response_kind=response_kind,
            effort=effort,
            columns=columns,
            drop=drop,
            kinds=kinds,
            bounds=bounds,
            min_count=min_count,
            random_state=random_state,
            n_jobs=n_jobs,
        )
        self.chains = chains
        self.warmup = warmup
        self.draws = draws
        self.prior = prior
        self.pool = pool
        self.term_penalty = term_penalty
        self.order = order
        self.degree = degree
        self.references = references

    def band(
        self, figure: Figure, X: Data, y: Data = None, *, p: Any = None, level: float = 0.9
    ) -> Band:
        """Each row's central credible limits of a `figure`.

        `"logpdf"`, `"pdf"` and `"cdf"` need `y`, and `"quantile"` needs its probabilities `p`.
        The others are `"mean"`, `"sd"`, `"median"` and `"mode"`.
        """
        return Band(*self._spread(figure, X, y, p, float(level)))

    def per_draw(self, figure: Figure, X: Data, y: Data = None, *, p: Any = None) -> Array:
        """A `figure`, as for `band`, of each saved draw (the first axis) and each row."""
        return self._spread(figure, X, y, p, "draws")

    def draw_models(self) -> list[ConditionalDensity]:
        """Each saved draw as a model of its own, to sample from or to put any query to."""
        fitted = self._fitted
        return [
            ConditionalDensity(random_state=seed, n_jobs=self.n_jobs)._adopt(draw, fitted.layout)
            for seed, draw in enumerate(fitted.model.draws(), self._seed())
        ]

    def to_arviz(self, X: Data, y: Data = None) -> Any:
        """The saved draws by chain, as ArviZ data.

        Its `posterior` has each row's `mean`, `sd`, `median` and `mode`; the coefficients come
        and go, and so have no traces. With `y` it has a `log_likelihood` too, for `arviz.loo`.
        """
        import arviz
        import xarray

        chains, name = self._fitted.posterior["chains"], str(self._fitted.response)

        def by_chain(figures: Array) -> tuple[tuple[str, ...], Array]:
            pieces = np.array_split(figures, chains)
            return ("chain", "draw", "row"), np.stack([own[: len(pieces[-1])] for own in pieces])

        summaries = np.array(Question(self._fitted, X).answer("summary", "draws"))
        groups = {"posterior": {f: by_chain(summaries[k::4]) for k, f in enumerate(_SUMMARY)}}
        if y is not None:
            groups["log_likelihood"] = {name: by_chain(self.per_draw("logpdf", X, y))}
            groups["observed_data"] = {name: (("row",), np.ravel(y))}
        datasets = {group: xarray.Dataset(variables) for group, variables in groups.items()}
        tree = xarray.DataTree.from_dict(
            {
                group: data.assign_coords({axis: range(size) for axis, size in data.sizes.items()})
                for group, data in datasets.items()
            }
        )
        # Python 3.11 has only the releases of ArviZ that keep a class of their own.
        return arviz.from_datatree(tree) if hasattr(arviz, "from_datatree") else tree

    def _spread(self, figure: str, X: Data, y: Data, p: Any, spread: str | float) -> Array:
        if (figure == "quantile") != (p is not None):
            raise ValueError('the figure "quantile", and no other, takes probabilities p')
        if figure in ("logpdf", "pdf", "cdf"):
            return np.array(self._about(X, y).answer(figure, spread))
        question = Question(self._fitted, X)
        if figure == "quantile":
            return question.quantiles(p, spread)
        if figure not in _SUMMARY:
            raise ValueError(f"the figure is {figure!r}, but must be one of {get_args(Figure)}")
        numbers = np.array(question.answer("summary", spread)[_SUMMARY.index(figure) :: 4])
        return (
            numbers if figure == "sd" else question.values(numbers, exact=figure != "mean").values
        )
