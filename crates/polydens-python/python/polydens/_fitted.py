"""A native model, with the layout of the caller's columns."""

import numpy as np

from . import _native
from ._frames import wrap
from ._layout import Layout
from ._notices import warn
from ._types import Data


class Fitted:
    def __init__(self, model: _native.Model, layout: Layout, owner: str, threads: int = 0) -> None:
        self.model, self.layout, self.owner, self.threads = model, layout, owner, threads
        self.meanings, self.response = dict(model.meanings()), model.response

    def impute(self, X: Data, random: tuple[int, int] | None = None) -> Data:
        """`X` with its gaps filled: at `random`, given a seed and a completion's number."""
        frame = wrap(X)
        found = dict(self.layout.find(frame, list(self.meanings), self.owner))
        rows = self.layout.read(frame, list(self.meanings), self.owner)
        columns, notice = self.model.fills(rows, random, self.threads)
        warn(notice)
        before = {name: values for name, values, _ in rows[1]}
        return frame.filled(
            {
                found[name]: (np.isnan(before[name]), self.layout.output(name, fills, meaning))
                for name, fills, meaning in columns
                if len(fills)
            }
        )
