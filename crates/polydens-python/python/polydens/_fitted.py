"""A native model, with the layout of the caller's columns."""

import json
from functools import cached_property
from typing import Any

import numpy as np

from . import _native
from ._cells import Cells, to_array
from ._frames import Output, wrap
from ._layout import Layout, cells_of, spelt_as
from ._notices import warn
from ._types import Data, Floats


class Fitted:
    def __init__(self, model: _native.Model, layout: Layout, owner: str, threads: int = 0) -> None:
        self.model, self.layout, self.owner, self.threads = model, layout, owner, threads
        self.meanings, self.response = dict(model.meanings()), model.response

    @cached_property
    def described(self) -> dict[str, Any]:
        """What `info` says of each column, which takes a mixture many draws to find."""
        return {column["name"]: column for column in json.loads(self.model.info()[1])["columns"]}

    @property
    def posterior(self) -> Any:
        """The chains' diagnostics, or None if the model is not Bayesian."""
        return json.loads(self.model.findings()).get("posterior")

    def impute(self, X: Data, random: tuple[int, int] | None = None) -> Data:
        """`X` with its gaps filled: at `random`, given a seed and a completion's number."""
        frame = wrap(X)
        found = self.layout.find(frame, list(self.meanings), self.owner)
        read = [(name, cells_of(frame, j, name)) for name, j in found]
        rows = frame.rows, [(name, cells.values, cells.meaning) for name, cells in read]
        columns, notice = self.model.fills(rows, random, self.threads)
        warn(notice)
        positions, before = dict(found), dict(read)
        return frame.filled(
            {
                positions[name]: (
                    np.isnan(before[name].values),
                    self._like(before[name], name, fills),
                )
                for name, fills, _ in columns
                if len(fills)
            }
        )

    def _like(self, cells: Cells, name: str, fills: Floats) -> Output:
        """The `fills` as values of the kind that are beside them, which the fit may not have seen."""
        meaning = self.meanings[name]
        output = self.layout.output(name, fills, meaning)
        if np.isnan(cells.values).all() and not cells.is_categorical:
            return output
        if isinstance(meaning, list):
            labels = spelt_as(cells, self.model, name, self.layout.originals[name])
            return output._replace(values=labels[fills.astype(np.intp)])
        values = to_array(fills, "duration" if cells.is_duration else meaning)
        if any(isinstance(label, str) for label in cells.originals[:1]):
            return Output(values.astype(str).astype(object) + ("Z" if output.utc else ""))
        return output._replace(values=values)
