"""Estimators' parameters as the settings that Rust takes."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from ._cells import to_condition
from ._layout import Layout
from ._types import Seed


def settings_of(parameters: Mapping[str, Any], layout: Layout) -> dict[str, Any]:
    """Columns go by their names, and what the command line takes as text becomes that text."""
    settings = {name: value for name, value in parameters.items() if value is not None}
    for name in settings.keys() & {"columns", "drop"}:
        settings[name] = layout.names(settings[name])
    for name, spell in (("kinds", str), ("bounds", _bounds), ("references", str)):
        by_column = settings.get(name, {})
        if not isinstance(by_column, Mapping):
            raise TypeError(f"{name} must be a dictionary by column, but is {by_column!r}")
        settings[name] = [(layout.name(key), spell(value)) for key, value in by_column.items()]
    if isinstance(settings.get("order"), Integral):
        settings["order"] = [settings["order"]]
    return settings | {"seed": seed_of(parameters.get("random_state", 0))}


def seed_of(random_state: Seed) -> int:
    """An integer is the seed. A generator gives one, as numpy's global generator does for None."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int.from_bytes((random_state or np.random).bytes(8))
    return whole_number(random_state, "random_state")


def threads_of(n_jobs: int | None) -> int:
    """As in scikit-learn, except that None is 0, which asks for one thread for each core."""
    if n_jobs is None:
        return 0
    return int(effective_n_jobs(n_jobs)) if n_jobs <= 0 else whole_number(n_jobs, "n_jobs")


def whole_number(value: Any, name: str) -> int:
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, but is {value!r}")
    if not 0 <= int(value) < 2**64:
        raise ValueError(f"{name} is {value}, but must be from 0 to 2**64 - 1")
    return int(value)


def _bounds(bounds: Any) -> str:
    if isinstance(bounds, str):
        return bounds
    if np.shape(bounds) != (2,):
        raise TypeError(f"bounds are a pair (low, high), with None for no bound, not {bounds!r}")
    ends = map(to_condition, bounds)
    return "/".join("" if isinstance(end, float) and math.isnan(end) else str(end) for end in ends)
