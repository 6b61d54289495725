"""The default estimator."""

from collections.abc import Mapping
from typing import Any

from ._estimator import Model
from ._joint import Joint
from ._types import Names, Seed


class DefaultMethod(Model):
    """An estimator with the default method's parameters."""

    _method = "auto"

    def __init__(
        self,
        *,
        effort: str = "normal",
        columns: Names | None = None,
        drop: Names | None = None,
        kinds: Mapping[Any, str] | None = None,
        bounds: Mapping[Any, Any] | None = None,
        min_count: int | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.effort = effort
        self.columns = columns
        self.drop = drop
        self.kinds = kinds
        self.bounds = bounds
        self.min_count = min_count
        self.random_state = random_state
        self.n_jobs = n_jobs


class Density(Joint, DefaultMethod):
    """The joint distribution of a table's numbers, labels and dates, which may have gaps.

    Parameters
    ----------
    effort : {"quick", "normal", "thorough"}
        Time against accuracy.
    columns, drop : names or positions
        Which columns to model. By default these are all of an array's, and all of a frame's but
        row numbers, identifiers and free text.
    kinds : dict
        `"continuous"`, `"integer"`, `"category"` or `"date"` by column, in place of what is
        detected.
    bounds : dict
        `(low, high)` by column: its known range, ends included. `None` is no bound.
    min_count : int
        Labels seen fewer times are pooled as `"(other)"`, and not stored.
    random_state : int, numpy generator or None
        The seed of the fit, and by default of its draws.
    n_jobs : int
        The number of threads, which changes no result. By default it is one for each core.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> rng = np.random.default_rng(0)
    >>> shops = pd.DataFrame({"town": rng.choice(["Ayr", "Bath"], 600)})
    >>> shops["sales"] = rng.gamma(9.0, np.where(shops["town"] == "Ayr", 1.0, 3.0))
    >>> model = Density().fit(shops)
    >>> model.sample(100, given={"town": "Bath"}).columns.tolist()
    ['town', 'sales']
    >>> 24 < model.marginal("sales", given={"town": "Bath"}).mean() < 30
    True
    """
