"""Sketching, fitting, scoring, filling and sampling over a Dask data frame or array.

It needs the extra `polydens[dask]`. Each task runs on one thread, and holds one partition.

>>> import dask.array, polydens
>>> rows = dask.array.random.default_rng(0).normal(size=(20_000, 2), chunks=(5_000, 2))
>>> model = fit(polydens.MomentDensity(), rows)
>>> model.info()["origin"]["rows"], round(score(model, rows), 1)
(20000, -2.8)
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import Any, TypeVar

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.base import compute
from dask.delayed import delayed

from . import _native
from ._estimator import Model
from ._moments import MomentDensity
from ._notices import warn
from ._question import Question
from ._settings import seed_of, whole_number
from ._sketch import Sketch
from ._training import Training
from ._types import Data, Given, Seed

__all__ = ["fit", "impute", "sample", "score", "score_samples", "sketch"]

_M = TypeVar("_M", bound=Model)

#: The first rows of a table, which tell its columns' kinds.
_HEAD_ROWS = 1000
#: The sketches that one task adds.
_FAN_IN = 8


def sketch(estimator: Sketch, data: Data, sample_weight: str | None = None) -> Sketch:
    """Fits the `estimator` to every row, and returns it. The sums are those of one machine.

    Bounds or references that are left open take two more passes. `sample_weight` names a column.
    """
    return _sketch(estimator, estimator.get_params(), data, sample_weight)


def _sketch(
    estimator: Sketch, parameters: dict[str, Any], data: Data, sample_weight: str | None
) -> Sketch:
    parts = _partitions(data)
    head = _head(parts)
    training = Training(head, parameters, None, sample_weight)
    # Every task must draw the same sample, whatever the random state was.
    seeded = parameters | {"random_state": training.settings["seed"]}
    template = _template(head, parts, seeded, sample_weight)
    estimator._adopt(template, training.layout_for(template))

    pattern = _shared(estimator)
    sums = [delayed(_sum)(pattern, part, sample_weight) for part in parts]
    while len(sums) > 1:
        sums = [delayed(_add)(sums[k : k + _FAN_IN]) for k in range(0, len(sums), _FAN_IN)]
    return estimator._adopt(template.merged(sums[0].compute()), training.layout)._announce()


def fit(
    estimator: _M,
    data: Data,
    y: str | None = None,
    sample_weight: str | None = None,
    *,
    max_rows: int = 250_000,
) -> _M:
    """Fits the `estimator`, and returns it. `y` and `sample_weight` name columns.

    A `MomentDensity` uses every row, through a `sketch`. The others are fitted on this machine
    to a random sample of `max_rows`, with a warning that says so.
    """
    parameters = estimator.get_params()
    if isinstance(estimator, MomentDensity):
        sums = _sketch(Sketch(), parameters, data, sample_weight)
        return estimator._fit_sketch(sums, {"signed": estimator.signed})

    parts, seed = _partitions(data), seed_of(estimator.random_state)
    lengths = compute(*map(delayed(len), parts))
    total, starts = sum(lengths), np.cumsum([0, *lengths])
    count = min(total, whole_number(max_rows, "max_rows"))
    chosen = np.sort(np.random.default_rng(seed).choice(total, count, replace=False))
    by_part = np.split(chosen, np.searchsorted(chosen, starts[1:-1]))
    takes = zip(parts, by_part, starts[:-1], strict=True)
    rows = compute(*(delayed(_take)(part, own - start) for part, own, start in takes))
    estimator.fit(_join(rows), y, sample_weight=sample_weight)
    if count < total:
        used = estimator.info()["sampled_rows"] or count
        warn(f"the model was fitted to a random sample of {used:,} of the {total:,} rows")
    return estimator


def score_samples(model: Model, data: Data, **query: Any) -> Data:
    """Each row's log density, as a lazy series or array. `query` may hold `of` and `given`."""
    meta = pd.Series(dtype=np.float64, name="logpdf") if _is_frame(data) else np.empty(0)
    return _map(_score, model, data, meta, query)


def score(model: Model, data: Data, **query: Any) -> float:
    """The mean log density of all rows."""
    return float(score_samples(model, data, **query).mean().compute())


def impute(model: Model, data: Data) -> Data:
    """`data`, lazily, with each gap's median or likeliest label given the rest of its row."""
    if _is_frame(data):
        # Every partition must have one type, whether or not it gets fractions.
        fitted = model._fitted
        fractional = [fitted.layout.key(n) for n, own in fitted.meanings.items() if own == "number"]
        types = data.dtypes.reindex(fractional).dropna()
        whole = [
            n for n, own in types.items() if own.kind in "iu" and not isinstance(own, np.dtype)
        ]
        data = data.astype(dict.fromkeys(whole, "Float64"))
    return _map(_impute, model, data, data._meta, {})


def sample(
    model: Model,
    n_samples: int,
    *,
    given: Given | None = None,
    random_state: Seed = None,
    partition_rows: int = 1 << 20,
) -> Data:
    """New rows, as a lazy data frame, or as an array if the model was fitted to one.

    They are those of `model.sample` if `partition_rows` is a multiple of 131,072.
    """
    seed, total = model._seed(random_state), whole_number(n_samples, "n_samples")
    if partition_rows < 1:
        raise ValueError(f"partition_rows is {partition_rows}, but must be positive")
    starts, shared = range(0, max(total, 1), partition_rows), _shared(model)
    sizes = [min(partition_rows, total - start) for start in starts]
    spans = zip(starts, sizes, strict=True)
    parts = [delayed(_sample)(shared, given, seed, start, size) for start, size in spans]
    example = _sample(model, given, seed, 0, 1)
    if isinstance(example, np.ndarray):
        shapes = [(size, example.shape[1]) for size in sizes]
        blocks = zip(parts, shapes, strict=True)
        return da.concatenate([da.from_delayed(*block, meta=example[:0]) for block in blocks])
    divisions = (*starts, max(total - 1, 0))
    return dd.from_delayed(parts, example.iloc[:0], divisions, verify_meta=False)


def _template(
    head: Data, parts: list[Any], parameters: dict[str, Any], weights: str | None
) -> _native.Sketch:
    """A sketch of no rows, with the references that all the rows call for."""
    plan = _plan(head, parameters, weights)
    if not plan.needs_looks():
        return plan.template([])
    shared = delayed((head, parameters, weights), traverse=False)
    counts = compute(*(delayed(_look)(shared, part, [])[0] for part in parts))
    wanted = zip(parts, plan.positions(list(counts)), strict=True)
    looks = compute(*(delayed(_look)(shared, part, np.array(own)) for part, own in wanted))
    return plan.template(list(looks))


def _plan(head: Data, parameters: dict[str, Any], weights: str | None) -> _native.Parts:
    """Each task converts the head itself, since arrays can come off the network unaligned."""
    training = Training(head, parameters, None, weights)
    return _native.Parts(training.rows, training.settings)


def _look(shared: Any, part: Data, wanted: Any) -> Any:
    head, parameters, weights = shared
    rows = Training(part, parameters, None, weights).rows
    return _plan(head, parameters, weights).look(rows, list(wanted))


def _sum(pattern: Sketch, part: Data, weights: str | None) -> _native.Sketch:
    own: Sketch = pattern.like(part, weights)
    return own._sums


def _add(sums: list[_native.Sketch]) -> _native.Sketch:
    return reduce(_native.Sketch.merged, sums)


def _score(part: Data, model: Any, query: dict[str, Any]) -> Data:
    scores = model.score_samples(part, **query)
    return (
        pd.Series(scores, part.index, name="logpdf") if isinstance(part, pd.DataFrame) else scores
    )


def _impute(part: Data, model: Model, _: object) -> Data:
    return model._fitted.impute(part)


def _sample(model: Model, given: Given | None, seed: int, start: int, size: int) -> Data:
    layout = model._fitted.layout
    columns = Question(model._fitted, given=given).draws(size, seed, start)
    if layout.library not in ("numpy", "pandas"):
        layout = replace(layout, library="pandas", dtypes={})
    rows = layout.table(columns, None, size)
    return rows if isinstance(rows, np.ndarray) else rows.set_axis(range(start, start + size))


def _map(task: Callable[..., Data], model: Model, data: Data, meta: Data, query: Any) -> Data:
    model._check_fitted()
    shared, extra = _shared(model), delayed(query, traverse=False)
    parts = [delayed(task)(part, shared, extra) for part in _partitions(data)]
    if _is_frame(data):
        divisions = data.divisions if data.known_divisions else None
        return dd.from_delayed(parts, meta, divisions, verify_meta=False)
    shapes = [(rows, *data.shape[1 : meta.ndim]) for rows in data.chunks[0]]
    blocks = zip(parts, shapes, strict=True)
    return da.concatenate([da.from_delayed(*block, meta=meta) for block in blocks])


def _shared(estimator: Any) -> Any:
    """The estimator as one node of the graph, set to leave the threads to Dask."""
    return delayed(copy(estimator).set_params(n_jobs=1), traverse=False)


def _is_frame(data: Data) -> bool:
    return isinstance(data, dd.DataFrame)


def _partitions(data: Data) -> list[Any]:
    if _is_frame(data):
        return list(data.to_delayed())
    if not isinstance(data, da.Array) or data.ndim != 2:
        raise TypeError(f"expected a Dask data frame or matrix, but got {type(data).__name__}")
    return list(data.rechunk({1: -1}).to_delayed().ravel())


def _head(parts: list[Any]) -> Data:
    """The first rows that have each column's values, from as many partitions as that takes."""
    pieces = []
    for part in parts:
        pieces.append(delayed(_first_rows)(part).compute())
        head = _join(pieces)
        if len(head) >= _HEAD_ROWS and np.all(pd.notna(head).any(axis=0)):
            break
    return head


def _first_rows(part: Data) -> Data:
    present = np.asarray(pd.notna(part))
    firsts = present.argmax(axis=0) if len(part) else []
    return _take(part, np.union1d(np.arange(min(len(part), _HEAD_ROWS)), firsts).astype(np.intp))


def _take(part: Data, rows: Any) -> Data:
    return part.take(rows, axis=0)


def _join(pieces: Any) -> Data:
    return pd.concat(pieces) if isinstance(pieces[0], pd.DataFrame) else np.concatenate(pieces)
